package lexicon

import (
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Done is the date on which what was due came about, or nil.
func (t *Table) Done() *Field {
	return t.Find(english.Done, func(f *Field) bool { return f.Use == Time && f != t.Time && !english.Due.In(f.Words) })
}

// addStates names what the dates and flags of a table say of a row: late, on time, active.
func (ix *index) addStates(t *Table) {
	state := func(c english.Concept, test query.Expr, format string, args ...any) {
		f := &Field{Expr: test, Yes: test, Name: c.Words()[0], Table: t.Name, Use: Flag, Kind: catalog.KindBoolean}
		f.Expr.Label = f.Name
		ix.addPhrases(c.Words(), vagueCost, nil, Meaning{Field: f, Note: fmt.Sprintf(format, args...)})
	}
	isTime := func(f *Field) bool { return f.Use == Time && f != t.Time }
	if due, done := t.Find(english.Due, isTime), t.Done(); due != nil && done != nil && due != done {
		const note = "A row is late when %s is after %s."
		state(english.Late, query.Call(query.Greater, done.Date, due.Date), note, done.Expr.Column, due.Expr.Column)
		state(english.Punctual, query.Call(query.LessOrEqual, done.Date, due.Date), note, done.Expr.Column, due.Expr.Column)
	}
	if slices.ContainsFunc(t.Fields, func(f *Field) bool {
		return english.Active.In(f.Words) || f.Use == Category && slices.Contains(f.Words, "status") && !slices.Contains(f.Words, "marital")
	}) {
		return
	}
	if ended := t.Find(english.Ended, func(f *Field) bool { return isTime(f) && f.Profile.Nulls > 0 }); ended != nil {
		state(english.Active, query.Call(query.IsNull, ended.Expr), "A row is active when it has no %s.", ended.Expr.Column)
	} else if ended := t.Find(english.Ended, func(f *Field) bool { return f.Use == Flag }); ended != nil {
		state(english.Active, query.Call(query.Not, ended.Yes), "A row is active when %s is not set.", ended.Expr.Column)
	}
}
