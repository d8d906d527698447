package lexicon

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// memberships lists the plain key of each two tables that refer to each other: an employee's department, as against a department's manager.
func (l *Lexicon) memberships() (keys []string) {
	for _, t := range l.Tables {
		steps := l.Graph.Steps(t.Name)
		for _, up := range steps {
			if !up.Down && slices.ContainsFunc(steps, func(back query.Step) bool {
				return back.Down && back.End().Table == up.End().Table && l.Special(back) && !l.Special(up)
			}) {
				keys = append(keys, up.Key())
			}
		}
	}
	return keys
}

// Sidetracks reports whether a step is by a special key, such as a department's manager, between tables that a plain key joins too.
func (l *Lexicon) Sidetracks(s query.Step) bool {
	return l.Special(s) && slices.ContainsFunc(l.Graph.Steps(s.Relation.ToTable), func(other query.Step) bool {
		return !other.Down && other.End().Table == s.Relation.FromTable && !l.Special(other)
	})
}

// Relation says how one table joins another: same, up, down, across or apart.
func (l *Lexicon) Relation(from, to string) string {
	if from == to {
		return "same"
	}
	relation, known := l.relations[[2]string{from, to}]
	if known {
		return relation
	}
	switch path, joined := l.Graph.Path(from, to); {
	case !joined:
		relation = "apart"
	case path.Up():
		relation = "up"
	case !slices.ContainsFunc(path.Steps, func(s query.Step) bool { return !s.Down }):
		relation = "down"
	default:
		relation = "across"
	}
	l.relations[[2]string{from, to}] = relation
	return relation
}

// Apart reports whether two tables have no join, and are not one table in two forms.
func (l *Lexicon) Apart(from, to string) bool {
	a, b := l.tables[from], l.tables[to]
	return a != nil && b != nil && l.Relation(from, to) == "apart" && a.source.LongViewOf == "" && b.source.LongViewOf == ""
}

// Up reports whether each row of one table leads to one row at most of another, or they are the same.
func (l *Lexicon) Up(from, to string) bool { return from == to || l.Relation(from, to) == "up" }

// Distance counts the joins between two tables.
func (l *Lexicon) Distance(from, to string) (int, bool) {
	path, ok := l.Graph.Path(from, to)
	return len(path.Steps), ok
}

// Crosses reports whether the way from one table to another leads through a third.
func (l *Lexicon) Crosses(from, to, through string) bool {
	path, _ := l.Graph.Path(from, to)
	return slices.ContainsFunc(path.Steps, func(s query.Step) bool { return s.End().Table == through })
}

// MayLack reports whether some rows of one table may have no key that leads to another.
func (l *Lexicon) MayLack(from, to string) bool {
	path, _ := l.Graph.Path(from, to)
	return slices.ContainsFunc(path.Steps, func(s query.Step) bool {
		key := l.KeyOf(s.Key())
		return key == nil || key.Lacking || s.Relation.Unmatched.Value > 0 && !l.KnownByKey(l.tables[s.Relation.ToTable].Rows)
	})
}

// KnownByKey reports whether a thing's key is its name too, so that a row which refers to it can show it unjoined.
func (l *Lexicon) KnownByKey(t *Thing) bool { return len(t.Labels) == 0 || t.Labels[0] == t.Key }

// KeyOf gives the field of a foreign key that is written table.column, or nil.
func (l *Lexicon) KeyOf(role string) *Field {
	table, column, _ := strings.Cut(role, ".")
	return l.Field(table, column)
}

// twofold reports whether a foreign key leads to its own table, or to one that another key of its table leads to.
func (l *Lexicon) twofold(key *Field) bool {
	return key.Refers != nil && (key.Refers.Table == key.Table ||
		slices.ContainsFunc(l.tables[key.Table].Fields, func(f *Field) bool { return f != key && f.Refers != nil && f.Refers.Table == key.Refers.Table }))
}

// Special reports whether a foreign key's name says more than which table it leads to, as manager_id does.
func (l *Lexicon) Special(s query.Step) bool {
	key, to := l.KeyOf(s.Key()), l.tables[s.Relation.ToTable]
	return key != nil && slices.ContainsFunc(key.Words, func(w string) bool { return !slices.Contains(to.Words, w) && !english.Is(w, english.Identifier) })
}
