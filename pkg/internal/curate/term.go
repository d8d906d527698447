package curate

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/expression"
)

// FindTerm fails with a *catalog.NotFoundError.
func FindTerm(cat *catalog.Catalog, name string) (*catalog.Term, error) {
	if t := cat.Term(name); t != nil {
		return t, nil
	}
	missing := &catalog.NotFoundError{Kind: "term", Name: name}
	for _, t := range cat.Terms {
		missing.Known = append(missing.Known, t.Name)
	}
	return nil, missing
}

// AddTerm stores a term, or changes the parts of it that are given.
func AddTerm(cat *catalog.Catalog, t catalog.Term, table string) (catalog.Edit, error) {
	t.Name = strings.TrimSpace(t.Name)
	edit := catalog.Edit{Kind: catalog.OfTerm, Name: t.Name, Action: catalog.Added}
	stored := cat.Term(t.Name)
	known := stored != nil
	if !known {
		cat.Terms = append(cat.Terms, catalog.Term{Name: t.Name})
		stored = cat.Term(t.Name)
	}
	old := *stored
	if t.Means == "" && t.Filter == "" {
		t.Means, t.Filter = old.Means, old.Filter
	}
	t.Name, t.Definition, t.Synonyms = old.Name, cmp.Or(t.Definition, old.Definition), orElse(t.Synonyms, old.Synonyms)
	*stored = t
	if err := SettleTerm(cat, stored, table); err != nil {
		return edit, err
	}
	edit.Name, edit.Detail = stored.Name, gist(*stored)
	if edit.Changed = !reflect.DeepEqual(old, *stored); edit.Changed && known {
		edit.Action, edit.Detail = catalog.Updated, replaced(gist(old), gist(*stored))
	}
	return edit, nil
}

func gist(t catalog.Term) string { return cmp.Or(t.Filter, t.Means, t.Definition) }

// SettleTerm checks one of the catalog's terms, and spells what it names as the catalog does.
func SettleTerm(cat *catalog.Catalog, t *catalog.Term, table string) error {
	if err := checkWords(cat, termLabel(*t), t.Name, t.Synonyms); err != nil {
		return err
	}
	if gist(*t) == "" {
		return about(catalog.OfTerm, t.Name, errors.New("it needs a definition, something that it means, or a filter"))
	}
	var err error
	if t.Means != "" {
		t.Means, err = resolveMeans(cat, t.Means, table)
	}
	if err == nil && t.Filter != "" {
		if cat.Table(t.Means) != nil {
			table = cmp.Or(table, t.Means)
		}
		// No metric can be part of a condition on rows, so a name that is both is the column.
		t.Filter, err = expression.Qualify(strings.TrimSpace(t.Filter), &catalog.Catalog{Tables: cat.Tables}, table)
	}
	if err == nil && t.Filter != "" {
		_, err = condition(cat, *t)
	}
	return about(catalog.OfTerm, t.Name, err)
}

func resolveMeans(cat *catalog.Catalog, name, table string) (string, error) {
	if m := cat.Metric(name); m != nil {
		return m.Name, nil
	}
	if t := cat.Table(name); t != nil {
		return t.Name, nil
	}
	var found []string
	missing := &catalog.NotFoundError{Kind: "table, table.column or metric", Name: name, Known: cat.TableNames()}
	for _, t := range cat.Tables {
		if c := t.ColumnCalled(name); c != nil && (table == "" || strings.EqualFold(table, t.Name)) {
			found = append(found, t.Name+"."+c.Name)
		}
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		missing.Known = found
	case strings.Contains(name, "."):
		t, c, err := cat.FindColumn(name)
		if err != nil {
			return "", err
		}
		return t.Name + "." + c.Name, nil
	}
	return "", missing
}

func condition(cat *catalog.Catalog, t catalog.Term) (query.Expr, error) {
	e, err := expression.Parse(t.Filter, cat)
	_, readsColumn := outsideAggregates(e)
	switch {
	case err != nil:
		return e, err
	case e.Aggregated():
		return e, errors.New("a filter is a condition on single rows, so it cannot hold an aggregate")
	case !readsColumn || query.KindOf(e, cat) != catalog.KindBoolean:
		return e, errors.New("a filter is a condition on a column, such as status = 'active'")
	default:
		return e, nil
	}
}

// PublishTerm lets questions use a draft.
func PublishTerm(cat *catalog.Catalog, name string) (catalog.Edit, error) {
	t, err := FindTerm(cat, name)
	if err != nil {
		return catalog.Edit{}, err
	}
	return publish(&t.Draft, catalog.Edit{Kind: catalog.OfTerm, Name: t.Name, Action: catalog.Published}), nil
}

// RemoveTerm forgets a term.
func RemoveTerm(cat *catalog.Catalog, name string) (catalog.Edit, error) {
	t, err := FindTerm(cat, name)
	if err != nil {
		return catalog.Edit{}, err
	}
	edit := catalog.Edit{Kind: catalog.OfTerm, Name: t.Name, Action: catalog.Removed, Changed: true, Detail: gist(*t)}
	cat.Terms = slices.DeleteFunc(cat.Terms, func(other catalog.Term) bool { return other.Name == edit.Name })
	return edit, nil
}
