package read

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/text"
)

// wholeDocument is the LoadOptions.Records that makes one row of a document.
const wholeDocument = "."

func (r *Reader) json(ctx context.Context, f *File, o catalog.LoadOptions) ([]*Part, error) {
	doc, err := outlineJSON(ctx, f.content, r.Limits)
	if err != nil {
		return nil, err
	}
	lists, findings, err := doc.records(o.Records)
	if err != nil {
		return nil, err
	}
	var parts []*Part
	for _, list := range lists {
		path := f.content
		if list.start > 0 || list.end < f.size {
			if path, err = r.section(ctx, f.content, list.start, list.end); err != nil {
				return nil, err
			}
		}
		p, err := r.jsonPart(ctx, f, path, list)
		if err != nil {
			return nil, err
		}
		if len(doc.lists) > 1 && list.path != "" && (len(lists) > 1 || o.Records != "") {
			p.Section = list.path
		}
		p.findings, findings = findings, nil
		parts = append(parts, p)
	}
	return parts, nil
}

// records chooses the parts of a document that are tables.
func (d outline) records(wanted string) ([]span, []finding.Finding, error) {
	var paths []string
	for _, list := range d.lists {
		paths = append(paths, list.path)
	}
	switch i := slices.Index(paths, wanted); {
	case wanted == "" && len(d.lists) == 0 && len(d.others) > 1:
		return []span{d.whole}, []finding.Finding{finding.Note("one_record", "it is one object with no list of records, so it was read as one row")}, nil
	case wanted == wholeDocument || wanted == "" && len(d.lists) == 0:
		return []span{d.whole}, nil, nil
	case wanted != "" && i < 0:
		return nil, nil, &catalog.NotFoundError{Kind: "list of records", Name: wanted, Known: append(paths, wholeDocument)}
	case wanted != "":
		return d.lists[i : i+1], nil, nil
	case len(d.others) == 0:
		return d.lists, nil, nil
	}
	return d.lists, []finding.Finding{finding.Note("keys_left_out", "read the records under %s, and left out %s; --records . reads the document as one row",
		finding.List(paths), finding.List(d.others))}, nil
}

// leaf is a value within a record that becomes a column.
type leaf struct {
	header, pointer string
	*shape
}

// jsonRows are the records of a JSON file, whose syntax has not been checked.
type jsonRows struct {
	file        *File
	sql, source string
}

func (j jsonRows) query() string { return j.sql }

// mend has nothing to mend, but names the line of a fault.
func (j jsonRows) mend(ctx context.Context, r *Reader) ([]finding.Finding, error) {
	err := r.Engine.Scan(ctx, "SELECT count(json) FROM "+j.source, new(int64))
	if isDataFault(err) {
		err = jsonFault(j.file.content, r.Limits.MaxRowMB, err)
	}
	return nil, err
}

func (r *Reader) jsonPart(ctx context.Context, f *File, path string, records span) (*Part, error) {
	format := map[bool]string{true: "array", false: "unstructured"}[records.array]
	rows := jsonRows{file: f, source: fmt.Sprintf("read_json_objects(%s, format = '%s', maximum_object_size = %d, compression = 'uncompressed', hive_partitioning = false)",
		literalPath(path), format, min(int64(r.Limits.MaxRowMB)<<20, records.end-records.start+16))}
	var fault error
	switch s := records.shape; {
	case s.values == 0:
		fault = fmt.Errorf("%w of records", ErrEmpty)
	case s.objects > 0 && s.objects+s.nulls < s.values:
		fault = fmt.Errorf("%d of its %d records are not objects, so they have no columns; remove them", s.values-s.objects-s.nulls, s.values)
	case s.crowded:
		fault = fmt.Errorf("its records have more than %d keys, and the limit is %d columns; FLYQUERY_MAX_COLUMNS raises it", len(s.keys), r.Limits.MaxColumns)
	}
	if fault != nil {
		_, err := rows.mend(ctx, r) // bad syntax is the likelier cause
		return nil, cmp.Or(err, fault)
	}
	leaves := r.flatten(leaf{shape: records.shape})
	p := &Part{mayHoldNUL: true}
	for _, l := range leaves {
		p.Columns = append(p.Columns, l.column())
	}
	pointers := joinEach(len(leaves), func(i int) string { return text.QuoteString(leaves[i].pointer) })
	cells := joinEach(len(leaves), func(i int) string { return leaves[i].cell(fmt.Sprintf("cells[%d]", i+1)) + " AS " + cellName(i) })
	rows.sql = fmt.Sprintf("SELECT %s FROM (SELECT json_extract_string(json, [%s]) AS cells FROM %s)", cells, pointers, rows.source)
	p.rows = rows
	return p, nil
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// flatten lists the leaves at and below a place in the records.
func (r *Reader) flatten(at leaf) []leaf {
	if at.kinds != kindObject || len(at.keys) == 0 || at.pointer != "" && len(at.keys) > r.Limits.MaxJSONKeys {
		if at.pointer == "" {
			at.header, at.pointer = "value", "$"
		}
		return []leaf{at}
	}
	var leaves []leaf
	for _, key := range at.keys {
		child := leaf{header: key, pointer: at.pointer + "/" + pointerEscapes.Replace(key), shape: at.members[key]}
		if at.pointer != "" {
			child.header = at.header + "." + key
		}
		leaves = append(leaves, r.flatten(child)...)
	}
	return leaves
}

func (l leaf) column() Column {
	c := Column{Header: l.header, sqlType: l.nestedType()}
	switch {
	case l.kinds == kindString:
		c.stored = infer.AsString
	case l.kinds == 0 || l.kinds == kindBoolean || c.typed():
	case l.kinds&^kindNumbers == 0:
		c.stored = infer.AsNumber
	default:
		c.stored = infer.AsEither
	}
	return c
}

func (l leaf) cell(extracted string) string {
	if nested := l.nestedType(); nested != "" {
		return extracted + "::JSON::" + nested
	}
	return extracted
}
