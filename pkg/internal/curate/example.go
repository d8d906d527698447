package curate

import (
	"errors"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// FindExample fails with a *catalog.NotFoundError.
func FindExample(cat *catalog.Catalog, id int) (*catalog.Example, error) {
	return byID(cat.Examples, "example", id, func(e catalog.Example) int { return e.ID })
}

// QuestionKey is equal for two spellings of one question. It keeps signs such as < and >.
func QuestionKey(question string) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(question), " ")), "?. ")
}

// ExampleFor returns the example of a question, or nil.
func ExampleFor(cat *catalog.Catalog, question string) *catalog.Example {
	key := QuestionKey(question)
	if i := slices.IndexFunc(cat.Examples, func(e catalog.Example) bool { return QuestionKey(e.Question) == key }); i >= 0 {
		return &cat.Examples[i]
	}
	return nil
}

// AddExample stores an example, in place of any with the same question.
func AddExample(cat *catalog.Catalog, e catalog.Example) (catalog.Edit, error) {
	e.Question, e.SQL = strings.TrimSpace(e.Question), strings.TrimSpace(e.SQL)
	edit := catalog.Edit{Kind: catalog.OfExample, Name: e.Question, Action: catalog.Added, Changed: true}
	if QuestionKey(e.Question) == "" || e.SQL == "" {
		return edit, errors.New("an example needs a question and its SQL")
	}
	if e.Outdates() {
		edit.Warnings = []catalog.Warning{{
			Code:    "example_fixed_dates",
			Message: "the question counts from today but its SQL has fixed dates, so it will answer nothing; name the period, or use current_date",
		}}
	}
	stored := ExampleFor(cat, e.Question)
	if stored == nil {
		cat.Examples = append(cat.Examples, e)
		return edit, nil
	}
	e.ID, e.Question, edit.ID = stored.ID, stored.Question, stored.ID
	if edit.Changed = e != *stored; edit.Changed {
		edit.Action, edit.Detail = catalog.Updated, replaced(stored.SQL, e.SQL)
	}
	*stored = e
	return edit, nil
}

// ApproveExample lets a draft answer its question.
func ApproveExample(cat *catalog.Catalog, id int) (catalog.Edit, error) {
	e, err := FindExample(cat, id)
	if err != nil {
		return catalog.Edit{}, err
	}
	return publish(&e.Draft, catalog.Edit{Kind: catalog.OfExample, ID: id, Name: e.Question, Action: catalog.Approved}), nil
}

// RemoveExample forgets an example.
func RemoveExample(cat *catalog.Catalog, id int) (catalog.Edit, error) {
	e, err := FindExample(cat, id)
	if err != nil {
		return catalog.Edit{}, err
	}
	edit := catalog.Edit{Kind: catalog.OfExample, ID: id, Name: e.Question, Action: catalog.Removed, Changed: true, Detail: e.SQL}
	cat.Examples = slices.DeleteFunc(cat.Examples, func(other catalog.Example) bool { return other.ID == id })
	return edit, nil
}
