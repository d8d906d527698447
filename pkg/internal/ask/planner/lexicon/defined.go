package lexicon

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/expression"
	"flyquery/pkg/internal/text"
)

// addDefinitions adds the user's published metrics and terms.
func (l *Lexicon) addDefinitions(ix *index) {
	metrics := map[string]*Field{}
	for _, m := range l.Catalog.Metrics {
		if !m.Draft {
			f := l.defined(m.Name, m.Expression)
			f.DatedBy = l.KeyOf(m.Date)
			f.Metric, metrics[strings.ToLower(m.Name)] = m.Name, f
			ix.addPhrases(append([]string{m.Name}, m.Synonyms...), Defined, nil, Meaning{Field: f})
		}
	}
	for _, term := range l.Catalog.Terms {
		if m := l.meaning(term, metrics, ix); !term.Draft && (m.Thing != nil || m.Field != nil) {
			ix.addPhrases(append([]string{term.Name}, term.Synonyms...), Defined, nil, m)
		}
	}
}

func (l *Lexicon) defined(name, sql string) *Field {
	f := &Field{Name: strings.Join(text.NameWords(name), " "), Use: Amount, Kind: catalog.KindFloat}
	f.Words = english.Lemmas(f.Name)
	f.Expr, f.Broken = expression.Parse(sql, l.Catalog)
	f.Expr = f.Expr.Rewrite(func(node query.Expr) query.Expr {
		node.Plain = node.Op.Aggregate()
		return node
	})
	return l.Define(f)
}

// Define completes a field that is worked out by an expression.
func (l *Lexicon) Define(f *Field) *Field {
	f.Expr.Label, f.Aggregated = f.Name, f.Expr.Aggregated()
	for node := range f.Expr.Walk() {
		if node.Table != "" && (f.Table == "" || l.Up(node.Table, f.Table)) {
			f.Table = node.Table
		}
	}
	if f.Table == "" && len(l.Tables) > 0 {
		f.Table = l.Tables[0].Name
	}
	if e := f.Expr; e.Op == query.Sum && e.Filter == nil && f.Summand == nil {
		f.Summand = derived(l.tables[f.Table], f.Name, e.Args[0])
	}
	return f
}

func (l *Lexicon) meaning(term catalog.Term, metrics map[string]*Field, ix *index) Meaning {
	if term.Filter != "" {
		f := l.defined(term.Name, term.Filter)
		f.Use, f.Yes = Flag, f.Expr
		f.Yes.Label = ""
		f.No = query.Call(query.Not, f.Yes)
		return Meaning{Field: f, Thing: ix.thingNamed(f.Words), Term: term.Name}
	}
	if t, c, err := l.Catalog.FindColumn(term.Means); err == nil {
		return Meaning{Field: l.Field(t.Name, c.Name), Term: term.Name}
	}
	if f := metrics[strings.ToLower(term.Means)]; f != nil {
		return Meaning{Field: f, Term: term.Name}
	}
	if t := l.Catalog.Table(term.Means); t != nil {
		return Meaning{Thing: l.tables[t.Name].Rows, Term: term.Name}
	}
	return Meaning{}
}

// thingNamed finds the thing whose name ends a phrase, as customer ends "active customer".
func (ix *index) thingNamed(words []string) *Thing {
	var best *entry
	for _, e := range ix.entries {
		if e.Field == nil && len(e.words) < len(words) && slices.Equal(e.words, words[len(words)-len(e.words):]) &&
			(best == nil || e.marks < best.marks) {
			best = e
		}
	}
	if best == nil {
		return nil
	}
	return best.Thing
}
