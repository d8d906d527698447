package audit

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// additivity finds a sum or an average that goes against the way that a column adds.
func (a *auditor) additivity(total aggregate) {
	if !total.sums() && !total.averages() || total.Distinct || total.value.Node == nil {
		return
	}
	_, bare := total.value.bare()
	amounts := total.value.amounts(false)
	for _, f := range amounts {
		var wrong bool
		switch f.Meaning.Adds.Value.Rule {
		case catalog.AddsLast:
			wrong = total.sums() && !total.block.thinned[f.use] && total.spansDates(f.use)
		case catalog.AddsRatio:
			wrong = bare
		case catalog.AddsOnce:
			wrong = !total.block.thinned[f.use] && total.repeatsParent(f, amounts)
		case catalog.AddsNever:
			wrong = bare && total.sums()
		}
		if wrong && !total.singleRow(f.use) {
			a.report(query.NotAdditive(f.use.Name, f.Column))
		}
	}
}

// spansDates reports whether an aggregate takes the rows of several dates together.
func (a aggregate) spansDates(u *use) bool {
	date := u.field(query.DateOf(u.Table))
	if date.Column == nil || date.Profile.Distinct == 1 {
		return false
	}
	apart := spacing(date.Column) * 1.15 // months differ in length
	for _, e := range a.fixed() {
		for _, f := range e.fields() {
			if f == date && periodDays(e) <= apart || f != date && f.use == u && query.TellsTime(f.Column) && f.Profile.Distinct >= date.Profile.Distinct {
				return false
			}
		}
	}
	if days, ok := rangeOf(a.conditions(), date); ok && days.within(date.Column).length() <= apart {
		return false
	}
	// A sum that is divided by the number of dates is an average.
	return !slices.ContainsFunc(a.block.aggregates, func(other aggregate) bool { return other.Distinct && other.counts() && other.value.reads(date) })
}

// repeatsParent reports whether an aggregate takes a parent's value from several of its rows.
func (a aggregate) repeatsParent(f field, amounts []field) bool {
	per := f.Meaning.Adds.Value.Per
	_, filledOnce := query.FilledOnce(f.use.Table, f.Column)
	sharedOut := slices.ContainsFunc(amounts, func(other field) bool { return other.Meaning.Adds.Value.Rule != catalog.AddsOnce }) || a.value.ranks()
	if filledOnce || sharedOut || len(per) == 0 || a.averages() && a.fixes(f.use.field(per[0])) {
		return false
	}
	// A line's own column, such as its product or its number, leaves one line of each parent.
	for _, entity := range f.use.Meaning.Entities.Value {
		ofLine := func(other field) bool {
			return other.use == f.use && other.Name != entity.Key && other.Name != entity.Label && !slices.Contains(entity.Columns, other.Name)
		}
		if entity.Key == per[0] && slices.ContainsFunc(a.fixed(), func(e expr) bool { return slices.ContainsFunc(e.fields(), ofLine) }) {
			return false
		}
	}
	return !slices.ContainsFunc(a.own, expr.ranks)
}

// currencies finds amounts in several currencies that are added up.
func (a *auditor) currencies(total aggregate) {
	if !total.sums() && !total.averages() && total.function() != "median" || total.value.Node == nil {
		return
	}
	for _, f := range total.value.amounts(true) {
		currency := f.use.field(f.Meaning.Unit.Value.Column)
		if currency.Column == nil || currency.Profile.Distinct == 1 || total.singleRow(f.use) || total.fixes(currency) {
			continue
		}
		converts := func(other field) bool { return other == currency || query.ExchangeRate.MatchString(other.Name) }
		lookedUp := len(total.value.amounts(true)) > 1 && slices.ContainsFunc(total.block.conditions, func(c expr) bool { return c.reads(currency) && len(c.fields()) > 1 })
		if !lookedUp && !slices.ContainsFunc(total.value.fields(), converts) && !total.value.holdsQuery() {
			a.report(query.MixedCurrencies(f.Column))
		}
	}
}

// holdsQuery reports whether a value comes in part from a subquery, such as one for a rate.
func (e expr) holdsQuery() bool {
	return !e.walk(func(part expr) bool { return part.Class != "SUBQUERY" })
}
