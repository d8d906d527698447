package read

import (
	"context"
	"encoding/json"
	"errors"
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
		p, err := r.jsonPart(ctx, path, list)
		if isDataFault(err) {
			err = jsonFault(f.content, r.Limits.MaxRowMB, err)
		}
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
	shape           string // the engine's name for its type
}

func (r *Reader) jsonPart(ctx context.Context, path string, records span) (*Part, error) {
	format := map[bool]string{true: "array", false: "unstructured"}[records.array]
	source := fmt.Sprintf("read_json_objects(%s, format = '%s', maximum_object_size = %d, compression = 'uncompressed', hive_partitioning = false)",
		literalPath(path), format, min(int64(r.Limits.MaxRowMB)<<20, records.end-records.start+16))
	var structure string
	var count, objects int64
	err := r.Engine.Scan(ctx, "SELECT coalesce(json_group_structure(json)::VARCHAR, 'null'), count(*), count(*) FILTER (json LIKE '{%' OR json = 'null') FROM "+source, &structure, &count, &objects)
	switch {
	case err != nil:
		return nil, err
	case count == 0:
		return nil, fmt.Errorf("%w of records", ErrEmpty)
	case objects > 0 && objects < count:
		return nil, fmt.Errorf("%d of its %d records are not objects, so they have no columns; remove them", count-objects, count)
	}
	leaves, err := r.flatten(json.RawMessage(structure), leaf{})
	p := &Part{mayHoldNUL: true}
	for _, l := range leaves {
		p.Columns = append(p.Columns, l.column())
	}
	pointers := joinEach(len(leaves), func(i int) string { return text.QuoteString(leaves[i].pointer) })
	cells := joinEach(len(leaves), func(i int) string { return leaves[i].cell(fmt.Sprintf("cells[%d]", i+1)) + " AS " + cellName(i) })
	p.rows = sound(fmt.Sprintf("SELECT %s FROM (SELECT json_extract_string(json, [%s]) AS cells FROM %s)", cells, pointers, source))
	return p, err
}

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// flatten lists the leaves of the structure that the engine found in all the records.
func (r *Reader) flatten(structure json.RawMessage, at leaf) ([]leaf, error) {
	keys, values, err := members(structure)
	if err != nil {
		return nil, err
	}
	if len(keys) == 0 || at.pointer != "" && len(keys) > r.Limits.MaxJSONKeys {
		if at.pointer == "" {
			at.header, at.pointer = "value", "$"
		}
		at.shape = strings.ReplaceAll(string(structure), `"`, "")
		return []leaf{at}, nil
	}
	var leaves []leaf
	for i, key := range keys {
		child := leaf{header: key, pointer: at.pointer + "/" + pointerEscapes.Replace(key)}
		if at.pointer != "" {
			child.header = at.header + "." + key
		}
		below, err := r.flatten(values[i], child)
		if err != nil {
			return nil, err
		}
		leaves = append(leaves, below...)
	}
	return leaves, nil
}

// members lists an object's keys in order. Any other value has none.
func members(value json.RawMessage) (keys []string, values []json.RawMessage, _ error) {
	decoder := json.NewDecoder(strings.NewReader(string(value)))
	if opening, err := decoder.Token(); opening != json.Delim('{') {
		return nil, nil, err
	}
	for decoder.More() {
		key, err := decoder.Token()
		var member json.RawMessage
		if err := errors.Join(err, decoder.Decode(&member)); err != nil {
			return nil, nil, err
		}
		keys, values = append(keys, fmt.Sprint(key)), append(values, member)
	}
	return keys, values, nil
}

func (l leaf) column() Column {
	c := Column{Header: l.header, sqlType: l.nestedType()}
	switch l.shape {
	case "VARCHAR":
		c.stored = infer.AsString
	case "UBIGINT", "BIGINT", "HUGEINT", "DOUBLE":
		c.stored = infer.AsNumber
	case "JSON":
		c.stored = infer.AsEither
	}
	return c
}

// nestedType is a list for plain values of one type, JSON for anything deeper, and "" for a plain value.
func (l leaf) nestedType() string {
	switch l.shape {
	case "[VARCHAR]", "[BIGINT]", "[DOUBLE]", "[BOOLEAN]", "[UBIGINT]", "[HUGEINT]":
		return strings.Trim(l.shape, "[]") + "[]"
	}
	if strings.ContainsAny(l.shape, "[{") {
		return "JSON"
	}
	return ""
}

func (l leaf) cell(extracted string) string {
	if nested := l.nestedType(); nested != "" {
		return extracted + "::JSON::" + nested
	}
	return extracted
}
