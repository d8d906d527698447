package lexicon

import (
	"slices"

	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// memberships lists the plain key of each two tables that refer to each other: an employee's department, as against a department's manager.
func (l *Lexicon) memberships() (keys []string) {
	for _, t := range l.Tables {
		steps := l.Graph.Steps(t.Name)
		for _, up := range steps {
			if !up.Down && slices.ContainsFunc(steps, func(back query.Step) bool {
				return back.Down && back.End().Table == up.End().Table && l.Roles(back) > l.Roles(up)
			}) {
				keys = append(keys, up.Key())
			}
		}
	}
	return keys
}

// Up reports whether each row of one table leads to one row at most of another, or they are the same.
func (l *Lexicon) Up(from, to string) bool {
	path, ok := l.Graph.Path(from, to)
	return ok && path.Up()
}

// Down is Up from the other end, for a caller that asks about many tables from one.
func (l *Lexicon) Down(from, to string) bool {
	path, ok := l.Graph.Path(from, to)
	return ok && !slices.ContainsFunc(path.Steps, func(s query.Step) bool { return !s.Down })
}

// Single is Up, but also crosses a relation downward where no key repeats.
func (l *Lexicon) Single(from, to string) bool {
	path, ok := l.Graph.Path(from, to)
	return ok && !slices.ContainsFunc(path.Steps, func(s query.Step) bool {
		key := l.Field(s.End().Table, s.End().Column)
		return s.Down && (key == nil || !key.Profile.Unique)
	})
}

// Distance counts the joins between two tables.
func (l *Lexicon) Distance(from, to string) (int, bool) {
	path, ok := l.Graph.Path(from, to)
	return len(path.Steps), ok
}

// Roles scores how far a foreign key is from being the plain way to its table. A key that is
// named for its own table, as followed_id is in follows, is the object of its rows rather than their subject.
func (l *Lexicon) Roles(s query.Step) int {
	from, to := l.tables[s.Relation.FromTable], l.tables[s.Relation.ToTable]
	key := l.Field(from.Name, s.Relation.FromColumn)
	if key == nil {
		return 0
	}
	score := 0
	for _, word := range key.Words {
		switch {
		case slices.Contains(to.Words, word) || english.Is(word, english.Identifier):
		case slices.ContainsFunc(from.Words, func(w string) bool { return english.Stem(w) == english.Stem(word) }):
			score = max(score, 2)
		default:
			score = max(score, 1)
		}
	}
	return score
}

// Bridges reports whether a table is named for two that it refers to, as book_authors is.
func (l *Lexicon) Bridges(table string) bool {
	t, named := l.tables[table], 0
	for _, f := range t.Fields {
		if f.Refers != nil && len(f.Refers.Words) > 0 && slices.Contains(t.Words, f.Refers.Words[len(f.Refers.Words)-1]) {
			named++
		}
	}
	return named == 2
}

// Leads reports whether the name of a foreign key has a word of a concept, as start_station_id has of an origin.
func (l *Lexicon) Leads(s query.Step, c english.Concept) bool {
	key := l.Field(s.Relation.FromTable, s.Relation.FromColumn)
	return key != nil && c.In(key.Words)
}
