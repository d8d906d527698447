package contextfile

import (
	"errors"
	"maps"
	"slices"

	"go.yaml.in/yaml/v3"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/meaning"
)

// facts are a user's statements, by the name of each fact. What the data shows is not written.
type facts map[string]values

// values are written as a list, or bare when there is one.
type values []string

func (v values) MarshalYAML() (any, error) {
	if len(v) == 1 {
		return v[0], nil
	}
	list := &yaml.Node{}
	err := list.Encode([]string(v))
	list.Style = yaml.FlowStyle
	return list, err
}

func (v *values) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*v = values{node.Value}
		return nil
	}
	return node.Decode((*[]string)(v))
}

// factsOf is nil for no statements.
func factsOf(statements []catalog.Statement) (stated facts) {
	for _, s := range statements {
		if s.Proposed {
			continue
		}
		if stated == nil {
			stated = facts{}
		}
		stated[s.Fact] = s.Values
	}
	return stated
}

func (f facts) statements() []catalog.Statement {
	var all []catalog.Statement
	for _, name := range slices.Sorted(maps.Keys(f)) {
		all = append(all, catalog.Statement{Fact: name, Values: f[name]})
	}
	return all
}

// proposals keeps what a model proposed, which a file neither holds nor removes.
func proposals(statements []catalog.Statement) []catalog.Statement {
	return slices.DeleteFunc(slices.Clone(statements), func(s catalog.Statement) bool { return !s.Proposed })
}

func (a *Applied) calendar() error {
	for _, s := range meaning.CalendarStatements(a.cat.Calendar) {
		_ = meaning.StateCalendar(&a.cat.Calendar, catalog.Statement{Fact: s.Fact}) // withdrawing cannot fail
	}
	for _, s := range a.file.Calendar.statements() {
		if err := meaning.StateCalendar(&a.cat.Calendar, s); err != nil {
			return a.file.fault(err, "calendar", s.Fact)
		}
	}
	return nil
}

// state stores the facts of a column, or of the table when that is nil. A fact may name a value or a column
// that today's data lacks, if the workspace had that fact already, or the file is partial.
func (a *Applied) state(t *catalog.Table, c *catalog.Column, stated, before facts) error {
	_, err := meaning.State(t, c, stated.statements()...)
	missing, lacking := errors.AsType[*catalog.NotFoundError](err)
	if unchanged := maps.EqualFunc(stated, before, slices.Equal); err == nil || !unchanged && !(lacking && a.file.Partial && missing.Kind != "fact") {
		return err
	}
	if c != nil {
		c.Stated = stated.statements()
	} else {
		t.Stated = stated.statements()
	}
	meaning.Apply(t)
	return nil
}
