package contextfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate"
)

// Applied is what a file changed in a catalog.
type Applied struct {
	Edits []catalog.Edit
	// LeftOut names the entries of a partial file that need what the workspace lacks.
	LeftOut []string

	file   *File
	cat    *catalog.Catalog
	before document
	paths  map[subject][]string
}

type subject struct {
	kind catalog.Subject
	name string
}

// Fault places an error at the entry that brought an edit.
func (a *Applied) Fault(edit catalog.Edit, err error) error {
	return a.file.fault(err, a.paths[subject{edit.Kind, edit.Name}]...)
}

// Apply makes the catalog match the file. An entry that the catalog already
// has is not checked again, so a workspace can always apply its own export.
// After an error, which is an *Error, the catalog must be thrown away.
func (f *File) Apply(cat *catalog.Catalog) (*Applied, error) {
	a := &Applied{file: f, cat: cat, paths: map[subject][]string{}}
	a.before = documentOf(cat)
	for _, part := range []func() error{a.calendar, a.tables, a.relations, a.definitions, a.examples} {
		if err := part(); err != nil {
			return nil, err
		}
	}
	a.Edits = diff(a.before, documentOf(cat))
	return a, nil
}

// excused reports whether an error can be ignored: a partial file names a table that was not loaded, or a metric of such a table.
func (a *Applied) excused(err error) bool {
	missing, ok := errors.AsType[*catalog.NotFoundError](err)
	if !ok || !a.file.Partial {
		return false
	}
	_, isMetric := a.file.Metrics[missing.Name]
	return strings.HasPrefix(missing.Kind, "table") || isMetric
}

func (a *Applied) tables() error {
	for i := range a.cat.Tables {
		t := &a.cat.Tables[i]
		t.Description, t.Synonyms, t.Load, t.Stated = "", nil, catalog.LoadOptions{}, proposals(t.Stated)
		for j := range t.Columns {
			column{}.write(&t.Columns[j].Notes)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(a.file.Tables)) {
		t, err := a.cat.FindTable(name)
		switch {
		case err == nil:
			err = a.table(t, name)
		case a.file.Partial:
			continue
		default:
			err = a.file.fault(fmt.Errorf("%w (ingest it first)", err), "tables", name)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Applied) table(t *catalog.Table, name string) error {
	entry := a.file.Tables[name]
	t.Description, t.Synonyms, t.Load = entry.Description, entry.Synonyms, entry.Load
	for _, columnName := range slices.Sorted(maps.Keys(entry.Columns)) {
		notes, path := entry.Columns[columnName], []string{"tables", name, "columns", columnName}
		_, c, err := a.cat.FindColumn(t.Name + "." + columnName)
		switch {
		case err != nil && a.file.Partial:
			a.LeftOut = append(a.LeftOut, "column "+t.Name+"."+columnName)
		case err != nil:
			return a.file.fault(err, path...)
		case !slices.Contains([]catalog.Author{"", catalog.AuthorUser, catalog.AuthorModel}, notes.DescribedBy):
			return a.file.fault(fmt.Errorf("described_by is user or model, not %q", notes.DescribedBy), append(path, "described_by")...)
		default:
			notes.write(&c.Notes)
			if err := a.state(t, c, notes.Facts, a.before.Tables[t.Name].Columns[c.Name].Facts); err != nil {
				return a.file.fault(err, append(path, "facts")...)
			}
		}
	}
	if err := a.state(t, nil, entry.Facts, a.before.Tables[t.Name].Facts); err != nil {
		return a.file.fault(err, "tables", name, "facts")
	}
	return nil
}

func (c column) write(notes *catalog.Notes) {
	notes.Synonyms, notes.Personal, notes.Stated = c.Synonyms, c.Personal, proposals(notes.Stated)
	switch {
	case c.Description != "":
		notes.Description, notes.DescribedBy = c.Description, cmp.Or(c.DescribedBy, catalog.AuthorUser)
	case notes.DescribedBy != catalog.AuthorSource:
		notes.Description, notes.DescribedBy = "", ""
	}
}

func (a *Applied) relations() error {
	listed := map[[2]string]bool{}
	for i, entry := range a.file.Relations {
		path := []string{"relations", strconv.Itoa(i)}
		r, err := a.relation(entry)
		switch {
		case a.excused(err):
			continue
		case err != nil:
			return a.file.fault(err, path...)
		case listed[r.Ends()]:
			return a.file.fault(fmt.Errorf("%s is listed twice", r), path...)
		}
		listed[r.Ends()], a.paths[subject{catalog.OfRelation, r.String()}] = true, path
		if j := slices.IndexFunc(a.cat.Relations, func(known catalog.Relation) bool { return known.Ends() == r.Ends() }); j >= 0 {
			r.ID = a.cat.Relations[j].ID
			a.cat.Relations[j] = r
		} else {
			a.cat.Relations = append(a.cat.Relations, r)
		}
	}
	a.cat.Relations = slices.DeleteFunc(a.cat.Relations, func(r catalog.Relation) bool { return statuses[r.Status] != "" && !listed[r.Ends()] })
	return nil
}

func (a *Applied) relation(entry relation) (catalog.Relation, error) {
	status := strings.ToLower(cmp.Or(entry.Status, approved))
	if status != approved && status != rejected {
		return catalog.Relation{}, fmt.Errorf("status is %s or %s, not %q", approved, rejected, entry.Status)
	}
	for _, known := range a.cat.Relations {
		if known.From() == entry.From && known.To() == entry.To && statuses[known.Status] == status {
			return known, nil
		}
	}
	r, err := curate.NewRelation(a.cat, entry.From, entry.To)
	if status == rejected {
		r.Status = catalog.RelationRejected
	}
	return r, err
}

func (a *Applied) examples() error {
	known := &catalog.Catalog{Examples: a.cat.Examples}
	a.cat.Examples = nil
	for i, entry := range a.file.Examples {
		path := []string{"examples", strconv.Itoa(i)}
		e := catalog.Example{Question: entry.Question, SQL: entry.SQL, Draft: entry.Draft}
		if old := curate.ExampleFor(known, e.Question); old != nil {
			e.ID = old.ID
		}
		if curate.ExampleFor(a.cat, e.Question) != nil {
			return a.file.fault(fmt.Errorf("the question %q is listed twice", e.Question), path...)
		}
		edit, err := curate.AddExample(a.cat, e)
		if err != nil {
			return a.file.fault(err, path...)
		}
		a.paths[subject{catalog.OfExample, edit.Name}] = append(path, "sql")
	}
	return nil
}
