package lexicon

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
)

// groupLabel finds the column that names a group: by its own name, or by having as many values as the group's key.
func (t *Table) groupLabel(g *Thing) (label *Field) {
	for _, f := range t.Fields {
		if f.Kind != catalog.KindText || f == g.Key || len(f.Words) < len(g.Words) || !slices.Equal(f.Words[:len(g.Words)], g.Words) {
			continue
		}
		switch rest := f.Words[len(g.Words):]; {
		case len(rest) == 0 || slices.Equal(rest, []string{"name"}):
			return f
		case label == nil && !g.Key.Profile.Unique && f.Use == Category && !strings.HasPrefix(rest[0], "id") &&
			f.Profile.Distinct*10 >= g.Key.Profile.Distinct*9 && f.Profile.Distinct <= g.Key.Profile.Distinct:
			label = f
		}
	}
	return label
}

// labels finds the columns by which a person knows a row.
func (t *Table) labels() []*Field {
	isName := func(f *Field) bool {
		return f.Kind == catalog.KindText && (f.last() == "name" || len(f.Words) == 1 && strings.HasSuffix(f.last(), "name"))
	}
	given, family := t.Find(english.GivenName, isName), t.Find(english.FamilyName, isName)
	named := slices.ContainsFunc(t.Fields, func(f *Field) bool { return isName(f) && slices.Equal(t.own(f), []string{"name"}) })
	if given != nil && family != nil && !(named && len(t.own(given)) > 2) {
		return []*Field{given, family}
	}
	var best *Field
	bestScore := 0
	for _, f := range t.Fields {
		if score := t.labelScore(f); score > bestScore {
			best, bestScore = f, score
		}
	}
	if best == nil {
		return nil
	}
	return []*Field{best}
}

// repeats reports whether a field is a bare "name" that many rows share, and so the name of what they are about.
func (t *Table) repeats(f *Field) bool {
	const often = 10
	return slices.Equal(f.Words, []string{"name"}) && t.Rows.Key == nil && f.Profile.Distinct*often < t.Size
}

func (t *Table) labelScore(f *Field) int {
	own := t.own(f)
	varied := f.Profile.Distinct*10 >= t.Size*9
	switch {
	case f.Kind != catalog.KindText || f.Use != Category && f != t.Rows.Key || f.identifies(),
		slices.ContainsFunc(t.Groups, func(g *Thing) bool { return slices.Contains(g.Labels, f) }):
		return 0
	case t.repeats(f):
		return 0
	case slices.Equal(own, []string{"name"}):
		return 6
	case slices.Equal(own, []string{"title"}), len(own) == 0:
		return 5
	case f.last() == "name" && varied && !english.Person.In(own) && !english.Sequel.In(own):
		return 4
	case len(own) == 1 && english.Is(own[0], english.Label) && varied:
		return 3
	case len(own) == 1 && own[0] == "number" && f.Profile.Unique && f != t.Rows.Key:
		return 1
	case len(t.Fields) == 2 && t.Rows.Key != nil && f != t.Rows.Key:
		return 2
	case (f.Profile.Unique || varied && t.Size > 100) && f.Profile.Nulls == 0 && !f.Profile.Personal && len(t.Fields) > 1 &&
		(f == t.Fields[0] || f == t.Fields[1]) && f != t.Rows.Key && !english.Identifier.In(own):
		return 1
	}
	return 0
}

// Known gives the fields by which a row is best told from others beside a figure: its name, or else that of whom it is about.
func (t *Table) Known() []*Field {
	if i := slices.IndexFunc(t.Groups, (*Thing).Person); t.Rows.Labels == nil && i >= 0 {
		return t.Groups[i].Labels
	}
	return t.Rows.Labels
}
