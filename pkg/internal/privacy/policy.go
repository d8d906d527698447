// Package privacy is the one place that decides what a model may see of the data.
//
// A value can reach a prompt as a sample or a range, as a stored spelling, as a
// literal in SQL, in an engine's error, or in a result. Each has its method on Policy.
package privacy

import (
	"slices"
	"strings"
	"sync"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

// Policy serves one question or one ingest, and is safe for concurrent use.
type Policy struct {
	catalog      *catalog.Catalog
	sharesValues bool
	sharesRows   bool
	shownValues  int

	mu     sync.Mutex
	seen   []string // texts that the model gets anyway, or wrote itself
	hidden []secret // secret i goes by placeholder i+1
}

// New returns the policy for a catalog. Typed is what the user typed for the
// model to read, such as a question and its hint: a value in it needs no hiding.
func New(s settings.Settings, cat *catalog.Catalog, typed ...string) *Policy {
	sharesValues := s.Share == "values"
	return &Policy{
		catalog: cat, sharesValues: sharesValues, sharesRows: sharesValues && s.Display != "user",
		shownValues: s.ShownValues, seen: slices.Clone(typed),
	}
}

// Shows reports whether a model may see values of the column.
func (p *Policy) Shows(c catalog.Column) bool { return p.sharesValues && !personal(c) }

func personal(c catalog.Column) bool { return c.Personal || c.Profile.Personal }

// ShowsResult reports whether a model may see the rows that a query gives.
func (p *Policy) ShowsResult(sql string) bool { return p.sharesRows && !p.readsPersonal(sql) }

// Table returns a copy of t that holds only what a model may see.
func (p *Policy) Table(t catalog.Table) catalog.Table {
	whole := t
	// Some facts quote another column than their own.
	masked := func(column string, values ...string) []string {
		if c := whole.Column(column); c != nil && p.Shows(*c) {
			return values
		}
		return p.hide(values)
	}
	t.Columns = slices.Clone(t.Columns)
	for i, c := range whole.Columns {
		t.Columns[i] = p.Column(c)
		if event := c.Meaning.Event.Value; len(event.Values) > 0 {
			t.Columns[i].Meaning.Event.Value.Values = masked(event.Status, event.Values...)
		}
	}
	t.Meaning.Totals.Value = slices.Clone(t.Meaning.Totals.Value)
	for i, total := range t.Meaning.Totals.Value {
		t.Meaning.Totals.Value[i].Label = masked(total.Column, total.Label)[0]
	}
	return t
}

// Column returns c with only what a model may see.
func (p *Policy) Column(c catalog.Column) catalog.Column {
	c.Meaning.Event.Value.Values = nil // these values come from another column, whose privacy only Table can check
	if p.Shows(c) {
		return c
	}
	// A model that once saw the values may have quoted them.
	if c.DescribedBy == catalog.AuthorModel {
		c.Description = ""
	}
	samples := append([]string{c.Profile.Min, c.Profile.Max}, c.Profile.Values...)
	c.Synonyms = slices.DeleteFunc(slices.Clone(c.Synonyms), func(synonym string) bool {
		return slices.ContainsFunc(samples, func(value string) bool { return holdsWords(synonym, value) })
	})
	if strings.Contains(strings.ToUpper(c.Type), "ENUM(") { // such a type lists its values
		c.Type = "VARCHAR"
	}
	m := &c.Meaning
	m.Missing.Value, m.Flag.Value.Yes, m.Flag.Value.No = p.hide(m.Missing.Value), p.hide(m.Flag.Value.Yes), nil
	if m.Unit.Value.Kind == catalog.UnitMoney {
		m.Unit.Value.Name = ""
	}
	c.Profile.Min, c.Profile.Max, c.Profile.Values, c.Profile.Complete = "", "", nil, false
	return c
}

// hide puts placeholders for the stored values that a fact quotes, so that a model can still filter on them.
func (p *Policy) hide(values []string) []string {
	p.mu.Lock()
	defer p.mu.Unlock()
	shown := slices.Clone(values)
	for i, value := range values {
		if structural.MatchString(value) {
			continue
		}
		s := secret{sqllex.String, value}
		if !slices.Contains(p.hidden, s) {
			p.hidden = append(p.hidden, s)
		}
		shown[i] = placeholderOf(slices.Index(p.hidden, s))
	}
	return shown
}

// Successors returns the added columns of a snapshot, tagged as personal where
// they could be a removed personal column under another name.
func Successors(removed, added []catalog.Column) []catalog.Column {
	added = slices.Clone(added)
	for i := range added {
		added[i].Personal = added[i].Personal || slices.ContainsFunc(removed, personal)
	}
	return added
}

// holdsWords reports whether the words of part are a run of those of whole, however they are spelled.
func holdsWords(whole, part string) bool {
	part = text.Fold(part)
	return part != "" && strings.Contains(" "+text.Fold(whole)+" ", " "+part+" ")
}
