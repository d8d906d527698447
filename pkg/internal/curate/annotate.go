package curate

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/meaning"
)

// Annotation is what a user says of a table or a table.column. What is nil stays as it is.
type Annotation struct {
	Name                   string
	Description            *string
	Synonyms, DropSynonyms []string
	Personal               *bool
	Facts                  []catalog.Statement
	Unset                  []string
}

// Annotate stores an annotation. An empty description lets a model write one again.
func Annotate(cat *catalog.Catalog, a Annotation) (catalog.Edit, error) {
	if !strings.Contains(a.Name, ".") {
		return annotateTable(cat, a)
	}
	t, c, err := cat.FindColumn(a.Name)
	if err != nil {
		return catalog.Edit{}, err
	}
	edit := catalog.Edit{Kind: catalog.OfColumn, Name: t.Name + "." + c.Name, Action: catalog.Updated}
	edit.Changed = a.apply(&c.Description, &c.Synonyms)
	if a.Description != nil {
		if c.DescribedBy = catalog.AuthorUser; c.Description == "" {
			c.DescribedBy = ""
		}
	}
	if a.Personal != nil && *a.Personal != c.Personal {
		c.Personal, edit.Changed = *a.Personal, true
	}
	if a.Personal != nil && !c.Personal && c.Profile.Personal {
		edit.Warnings = []catalog.Warning{{Code: "still_personal", Message: "the values of " + edit.Name + " look personal, so no model sees them even without the tag"}}
	}
	return edit, a.state(t, c, &edit)
}

func annotateTable(cat *catalog.Catalog, a Annotation) (catalog.Edit, error) {
	t, err := cat.FindTable(a.Name)
	if err != nil {
		return catalog.Edit{}, err
	}
	if a.Personal != nil {
		return catalog.Edit{}, fmt.Errorf("only a column can be personal; name it as %s.COLUMN", t.Name)
	}
	edit := catalog.Edit{Kind: catalog.OfTable, Name: t.Name, Action: catalog.Updated, Changed: a.apply(&t.Description, &t.Synonyms)}
	return edit, a.state(t, nil, &edit)
}

// state stores the annotation's facts about a column, or about the table when that is nil.
func (a Annotation) state(t *catalog.Table, c *catalog.Column, edit *catalog.Edit) error {
	for _, fact := range a.Unset {
		changed, err := meaning.Withdraw(t, c, fact)
		if edit.Changed = edit.Changed || changed; err != nil {
			return err
		}
	}
	changed, err := meaning.State(t, c, a.Facts...)
	edit.Changed = edit.Changed || changed
	return err
}

// SetCalendar states facts of the calendar. A statement with no values withdraws one.
func SetCalendar(cat *catalog.Catalog, statements []catalog.Statement) (catalog.Edit, error) {
	before := cat.Calendar
	for _, s := range statements {
		if err := meaning.StateCalendar(&cat.Calendar, s); err != nil {
			return catalog.Edit{}, err
		}
	}
	return catalog.Edit{Kind: catalog.OfCalendar, Action: catalog.Updated, Changed: cat.Calendar != before}, nil
}

func (a Annotation) apply(description *string, synonyms *[]string) (changed bool) {
	next := without(union(*synonyms, a.Synonyms), a.DropSynonyms)
	changed = !slices.Equal(next, *synonyms) || a.Description != nil && *a.Description != *description
	*synonyms = next
	if a.Description != nil {
		*description = *a.Description
	}
	return changed
}
