package catalog

import "slices"

// WithLongViews returns a copy of the catalog that also has the LongView of each table that has one.
func (c *Catalog) WithLongViews() *Catalog {
	wider := *c
	wider.Tables = slices.Clip(c.Tables)
	for i := range c.Tables {
		if view, ok := c.Tables[i].LongView(); ok && wider.Table(view.Name) == nil {
			wider.Tables = append(wider.Tables, view)
		}
	}
	return &wider
}

// LongView describes the table with a row for each of its period columns: the
// columns that are no measures, then the period, then its value. It reports false when there are no period columns.
func (t *Table) LongView() (Table, bool) {
	periods := t.Meaning.Periods.Value
	if len(periods.Columns) == 0 {
		return Table{}, false
	}
	view := Table{Name: t.Name + "_long", LongViewOf: t.Name, Snapshot: t.Snapshot, Rows: t.Rows * int64(len(periods.Columns))}
	for _, c := range t.Columns {
		if !slices.Contains(periods.Columns, c.Name) && c.Meaning.Role.Value != RoleMeasure {
			c.Profile.Unique, c.Profile.Nulls = false, c.Profile.Nulls*int64(len(periods.Columns))
			view.Columns = append(view.Columns, c)
		}
	}
	basis := t.Meaning.Periods.Basis
	period := periods.column(basis)
	view.Columns = append(view.Columns, period, t.periodValues(basis))
	view.Meaning.Totals = t.Meaning.Totals
	if periods.Kind != KindText {
		view.Meaning.Date = Fact[string]{Value: period.Name, Basis: basis}
	}
	return view, true
}

func (p Periods) column(basis Basis) Column {
	c := Column{Name: p.Period, Type: "VARCHAR", Kind: p.Kind, Meaning: ColumnMeaning{Role: Fact[Role]{Value: RoleCategory, Basis: basis}}}
	c.Profile = Profile{Distinct: int64(len(p.Labels)), Values: p.Labels, Complete: true, Min: slices.Min(p.Labels), Max: slices.Max(p.Labels)}
	switch p.Kind {
	case KindInteger:
		c.Type, c.Meaning.Role.Value = "INTEGER", RoleYear
	case KindDate:
		c.Type, c.Meaning.Role.Value = "DATE", RoleDate
	}
	return c
}

// periodValues describes the long view's column of values, which is as personal as any that it is made of.
func (t *Table) periodValues(basis Basis) Column {
	periods := t.Meaning.Periods.Value
	values := Column{Name: periods.Measure}
	for _, c := range t.Columns {
		if !slices.Contains(periods.Columns, c.Name) {
			continue
		}
		if values.Kind == KindNull || values.Kind == KindInteger {
			values.Type, values.Kind, values.Meaning.Unit = c.Type, c.Kind, c.Meaning.Unit
		}
		values.Personal = values.Personal || c.Personal || c.Profile.Personal
		values.Profile.Nulls += c.Profile.Nulls
		values.Profile.Distinct += c.Profile.Distinct
	}
	values.Meaning.Role = Fact[Role]{Value: RoleMeasure, Basis: basis}
	return values
}
