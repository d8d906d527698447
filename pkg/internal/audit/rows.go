package audit

import (
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// totalRows finds an aggregate that takes total rows together with the rows that they add up.
func (a *auditor) totalRows(total aggregate) {
	for _, u := range total.block.uses {
		takes := total.value.Node == nil && !total.block.thinned[u]
		if total.value.Node != nil && total.function() != "min" {
			takes = slices.ContainsFunc(total.value.amounts(true), func(f field) bool { return f.use == u && (total.counts() || f.Kind.Numeric()) })
		}
		if f, ok := total.bareCount(); ok && f.Profile.Nulls > 0 { // the total rows may be those that it skips
			continue
		}
		apart := slices.ContainsFunc(total.block.keys, func(key expr) bool { return setsTotalsApart(key, u) })
		if takes && !apart && !total.singleRow(u) {
			a.withTotals(u, total.conditions())
		}
	}
}

func (a aggregate) bareCount() (field, bool) {
	if !a.counts() || a.value.Node == nil {
		return field{}, false
	}
	return a.value.bare()
}

// totalAtTop finds a ranking that a total row would lead.
func (a *auditor) totalAtTop(b *block) {
	for _, modifier := range b.in("modifiers") {
		orders := modifier.in("orders")
		if len(orders) == 0 || orders[0].Type != "DESCENDING" || !b.has("LIMIT_MODIFIER") {
			continue
		}
		for _, f := range b.positional(orders[0].arguments()[0]).amounts(true) {
			if f.Kind.Numeric() && !query.TellsTime(f.Column) {
				conditions := b.conditions
				for _, total := range b.aggregates {
					conditions = slices.Concat(conditions, total.own)
				}
				a.withTotals(f.use, conditions)
			}
		}
	}
}

func (a *auditor) withTotals(u *use, conditions []expr) {
	totals := u.Meaning.Totals.Value
	if len(totals) > 0 && !slices.ContainsFunc(conditions, func(c expr) bool { return setsTotalsApart(c, u) }) {
		a.report(catalog.Warning{Code: CodeTotalRows, Message: fmt.Sprintf(
			"%s has rows that are totals of its other rows, and they are taken with those; leave them out by their label in %s", u.Name, totals[0].Column)})
	}
}

// setsTotalsApart reports whether an expression reads a column that labels total rows, or text that they may lack.
func setsTotalsApart(e expr, u *use) bool {
	return slices.ContainsFunc(e.fields(), func(f field) bool {
		labels := func(total catalog.TotalRow) bool { return u.Column(total.Column) == f.Column }
		return f.use == u && (slices.ContainsFunc(u.Meaning.Totals.Value, labels) || f.Kind == catalog.KindText && f.Profile.Nulls > 0)
	})
}

// notes finds text that is read as numbers or dates, though some of it is neither. A condition that tests the text shows that the writer knows.
func (a *auditor) notes(b *block) {
	tested := func(f field) bool {
		return slices.ContainsFunc(b.conditions, func(c expr) bool { return c.reads(f) && (len(c.parsed()) == 0 || c.Class == "OPERATOR") })
	}
	for _, e := range b.exprs() {
		for _, f := range e.parsed() {
			counted := slices.ContainsFunc(b.aggregates, func(total aggregate) bool { return total.counts() && total.reads(f) })
			if f.Meaning.Holds.Value.Notes > 0 && !tested(f) && !counted {
				a.report(query.Unreadable(f.use.Name, f.Column))
			}
		}
	}
}

// parsed lists the stored columns that the expression turns into another type.
func (e expr) parsed() []field {
	var found []field
	for part := range e.parts() {
		toText := part.Class == "CAST" && part.Child("type_expr") != nil && slices.Contains([]string{"varchar", "text"}, part.Child("type_expr").Last())
		if part.Class == "CAST" && !toText || slices.Contains([]string{"try_strptime", "date_parse", "str_to_date"}, part.function()) {
			found = append(found, part.amounts(false)...)
		}
	}
	return found
}

// unmatched finds an inner join that drops the rows with no partner.
func (a *auditor) unmatched(b *block) {
	for _, r := range a.cat.Relations {
		for _, pair := range b.joined {
			is := func(f field, table, column string) bool { return f.use.Name == table && f.Name == column }
			if is(pair[0], r.ToTable, r.ToColumn) {
				pair[0], pair[1] = pair[1], pair[0]
			}
			named := func(c expr) bool { return len(c.fields()) == 1 && (c.reads(pair[0]) || c.reads(pair[1])) }
			if r.Usable && r.Unmatched.Value > 0 && is(pair[0], r.FromTable, r.FromColumn) && is(pair[1], r.ToTable, r.ToColumn) && !slices.ContainsFunc(b.conditions, named) {
				a.report(query.Unmatched(r))
			}
		}
	}
}

// linesLeftOut finds a sum of an entity's rows that goes by a column which only one of those rows has.
func (a *auditor) linesLeftOut(total aggregate) {
	if !total.sums() || total.value.Node == nil {
		return
	}
	for _, e := range slices.Concat(total.conditions(), total.block.keys) {
		for _, f := range fieldsOf(e.traced(func(parent, _ expr) bool { return !parent.isAggregate() && parent.Class != "WINDOW" })) {
			entity, filledOnce := query.FilledOnce(f.use.Table, f.Column)
			ofLine := func(amount field) bool { return amount.use == f.use && !slices.Contains(entity.Columns, amount.Name) }
			if filledOnce && slices.ContainsFunc(total.value.amounts(false), ofLine) {
				a.report(catalog.Warning{Code: query.CodeRowsLeftOut, Message: fmt.Sprintf(
					"%s is filled in on only one row of each %s, so going by it misses the other rows; look it up by %s", f.Name, entity.Name, entity.Key)})
			}
		}
	}
}
