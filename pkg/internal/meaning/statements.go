package meaning

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// State records what a user says of a table, or of its column when that is not nil, and applies it.
// It reports whether any of that is new.
func State(t *catalog.Table, c *catalog.Column, statements ...catalog.Statement) (changed bool, err error) {
	place := func(s catalog.Statement) int {
		return slices.IndexFunc(columnFacts, func(f statable) bool { return f.name == s.Fact })
	}
	for _, s := range slices.SortedStableFunc(slices.Values(statements), func(a, b catalog.Statement) int { return place(a) - place(b) }) {
		fresh, err := state(t, c, s)
		if changed = changed || fresh; err != nil {
			return changed, err
		}
	}
	return changed, nil
}

func state(t *catalog.Table, c *catalog.Column, statement catalog.Statement) (changed bool, err error) {
	fact, err := findFact(statement.Fact, c != nil)
	if err != nil {
		return false, err
	}
	statement.Fact = fact.name
	if statement.Values, err = fact.parse(t, c, where(statement.Values, func(v string) bool { return v != "" })); err != nil {
		return false, err
	}
	stated := statementsOf(t, c)
	if i := slices.IndexFunc(*stated, func(s catalog.Statement) bool { return s.Fact == fact.name }); i >= 0 {
		if old := (*stated)[i]; reflect.DeepEqual(old, statement) || statement.Proposed && !old.Proposed {
			return false, nil
		}
	}
	*stated = append(where(*stated, func(s catalog.Statement) bool { return s.Fact != fact.name && !fact.overrules(statement, s) }), statement)
	Apply(t)
	return true, nil
}

// Withdraw forgets a statement, and reports whether there was one. The fact stays until the table is studied again.
func Withdraw(t *catalog.Table, c *catalog.Column, name string) (changed bool, err error) {
	fact, err := findFact(name, c != nil)
	if err != nil {
		return false, err
	}
	stated := statementsOf(t, c)
	before := len(*stated)
	*stated = where(*stated, func(s catalog.Statement) bool { return s.Fact != fact.name })
	return len(*stated) < before, nil
}

// Accepted lists the codes of the findings that a user has accepted of a column, or of the table when that is nil.
func Accepted(t *catalog.Table, c *catalog.Column) []string {
	for _, s := range *statementsOf(t, c) {
		if s.Fact == factAccept {
			return slices.Clone(s.Values)
		}
	}
	return nil
}

func statementsOf(t *catalog.Table, c *catalog.Column) *[]catalog.Statement {
	if c != nil {
		return &c.Stated
	}
	return &t.Stated
}

// Apply sets the facts that have been stated about a table and its columns.
// A statement that names a column which is gone waits for it to come back.
func Apply(t *catalog.Table) {
	apply := func(c *catalog.Column, facts []statable) {
		for _, fact := range facts {
			for _, s := range *statementsOf(t, c) {
				if values, ok := current(t, s); s.Fact == fact.name && ok {
					fact.set(subject{t, c, values, basisOf(s)})
				}
			}
		}
	}
	for i := range t.Columns {
		apply(&t.Columns[i], columnFacts)
	}
	apply(nil, tableFacts)
}

// current gives a statement's values, with each column under the name that it has now.
func current(t *catalog.Table, s catalog.Statement) (values []string, ok bool) {
	if !NamesColumns(s) {
		return s.Values, true
	}
	for _, name := range s.Values {
		c := t.Column(name)
		if c == nil {
			return nil, false
		}
		values = append(values, c.Name)
	}
	return values, true
}

func basisOf(s catalog.Statement) catalog.Basis {
	if s.Proposed {
		return catalog.Proposed
	}
	return catalog.Stated
}

// NamesColumns reports whether a statement's values are columns of its table, which a rename must follow.
func NamesColumns(s catalog.Statement) bool {
	named := func(fact statable) bool { return fact.name == s.Fact && fact.columns }
	return slices.ContainsFunc(tableFacts, named) || slices.ContainsFunc(columnFacts, named)
}

func states(stated []catalog.Statement, fact string) bool {
	return slices.ContainsFunc(stated, func(s catalog.Statement) bool { return s.Fact == fact })
}

func findFact(name string, ofColumn bool) (statable, error) {
	name = strings.ReplaceAll(name, "-", "_")
	facts, others, elsewhere := tableFacts, columnFacts, "of a column; name one as TABLE.COLUMN"
	if ofColumn {
		facts, others, elsewhere = columnFacts, tableFacts, "of a table; name the table alone"
	}
	missing := &catalog.NotFoundError{Kind: "fact", Name: name}
	for _, fact := range facts {
		if fact.name == name {
			return fact, nil
		}
		missing.Known = append(missing.Known, fact.name)
	}
	if slices.ContainsFunc(others, func(fact statable) bool { return fact.name == name }) {
		return statable{}, fmt.Errorf("%s is a fact %s", name, elsewhere)
	}
	return statable{}, missing
}

// parse checks a statement's values, and gives them as they are stored.
func (fact statable) parse(t *catalog.Table, c *catalog.Column, values []string) ([]string, error) {
	if len(values) == 0 {
		return nil, nil
	}
	if fact.count > 0 && len(values) != fact.count {
		return nil, fmt.Errorf("%s takes %s, not %d", fact.name, []string{"one value", "two columns"}[fact.count-1], len(values))
	}
	for i, v := range values {
		switch {
		case fact.choices != nil:
			if values[i] = strings.ReplaceAll(strings.ToLower(v), "-", "_"); !slices.Contains(fact.choices, values[i]) {
				return nil, fmt.Errorf("%s cannot be %q; choose from %s", fact.name, v, strings.Join(fact.choices, ", "))
			}
		case fact.columns:
			named := t.ColumnCalled(strings.TrimPrefix(strings.TrimSpace(v), t.Name+"."))
			if named == nil {
				return nil, &catalog.NotFoundError{Kind: "column", Name: t.Name + "." + v, Known: t.ColumnNames()}
			}
			values[i] = named.Name
		}
	}
	if fact.check == nil {
		return values, nil
	}
	return values, fact.check(subject{table: t, column: c, values: values})
}

// overrules reports whether a new statement of this fact leaves an earlier one of another fact with no meaning.
func (fact statable) overrules(now, earlier catalog.Statement) bool {
	switch rule := catalog.AddRule(strings.Join(now.Values, "")); {
	case now.Proposed:
		return false
	case fact.name == factRatio:
		return earlier.Fact == factAdds || earlier.Fact == factPer
	case fact.name == factAdds:
		return earlier.Fact == factRatio && rule != catalog.AddsRatio || earlier.Fact == factPer && rule != catalog.AddsLast && rule != catalog.AddsOnce
	default:
		return false
	}
}
