package fit

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/text"
)

// The codes of slips.
const (
	CodeHiddenGroup  = "hidden_group"
	CodeInventedYear = "invented_year"
)

// Slips lists the faults of a query that are sure enough to tell the user of, unlike its Misfits.
func Slips(question, sql string, cat *catalog.Catalog) []catalog.Warning {
	p := pair{Outline: outline.Of(sql, cat), question: question, catalog: cat}
	if len(p.Selects) == 0 {
		return nil
	}
	return slices.Compact(slices.Concat(p.hiddenGroups(), p.inventedYears()))
}

// hiddenGroups finds a key of GROUP BY that the result does not show, so that its rows cannot be told apart.
func (p pair) hiddenGroups() (slips []catalog.Warning) {
	main := p.main()
	outputs := p.Split(main.Outputs, ",")
	aggregates := p.aggregates(main.Outputs)
	// A query with no aggregate is only a list, and a single row cannot be confused with another.
	if aggregates == 0 || p.Text(main.Limit) == "1" || !main.Plain() {
		return nil
	}
	shown := map[*catalog.Column]bool{}
	for _, output := range outputs {
		for _, ref := range p.Refs(output) {
			if b, ok := ref.Binding(); ok && p.aggregates(output) == 0 {
				shown[b.Column] = true
			}
		}
	}
	for _, key := range p.Split(main.GroupBy, ",") {
		for _, ref := range p.Refs(p.Meant(main, key)) {
			b, ok := ref.Binding()
			if ok && !shown[b.Column] && !p.pinned(b) && (aggregates == len(outputs) || !p.identifies(b)) {
				message := fmt.Sprintf("the rows are grouped by %s, which the result does not show", b.Qualified())
				slips = append(slips, catalog.Warning{Code: CodeHiddenGroup, Message: message})
			}
		}
	}
	return slips
}

// identifies reports whether a column is an id, for which a name in the result may stand.
func (p pair) identifies(b outline.Binding) bool {
	joins := func(e outline.Equation) bool { return e.Left == b || e.Right == b }
	return b.Column.Profile.Unique || slices.Contains(text.NameWords(b.Column.Name), "id") || slices.ContainsFunc(p.Equations(), joins)
}

// pinned reports whether the query filters a column to one value.
func (p pair) pinned(b outline.Binding) bool {
	return slices.ContainsFunc(p.Comparisons(), func(c outline.Comparison) bool {
		column, _ := c.Column.Binding()
		_, joined := p.RefIn(c.Other)
		return column == b && c.Operator.Is("=") && !joined
	})
}

var leadingYear = regexp.MustCompile(`^((?:19|20)\d\d)(?:$|[-%])`)

func yearOf(value string) (int, bool) {
	m := leadingYear.FindStringSubmatch(value)
	if m == nil {
		return 0, false
	}
	year, _ := strconv.Atoi(m[1])
	return year, true
}

// inventedYears finds a year that the query compares with, though neither the question nor the data has it.
func (p pair) inventedYears() (slips []catalog.Warning) {
	if RelativeTime.In(p.question) {
		return nil
	}
	known, first, last := p.yearsOfData()
	if !known {
		return nil
	}
	for i, t := range p.Tokens {
		year, ok := yearOf(t.Value())
		// A period ends where the next year starts, and "FY24" has its year in two digits.
		asked := slices.ContainsFunc(p.said(), func(n float64) bool {
			return n >= float64(year-1) && n <= float64(year+1) || n == float64(year%100)
		})
		compared := p.At(i-1).Is("=", "<", "<=", ">", ">=", "between", "like", "date", "timestamp")
		if ok && compared && (t.Kind == outline.String || p.speaksOfYear(i)) && !asked && (year < first || year > last+1) {
			slips = append(slips, catalog.Warning{Code: CodeInventedYear, Message: fmt.Sprintf("the query filters on the year %d, which neither the question nor the data has", year)})
		}
	}
	return slips
}

// speaksOfYear reports whether the word year comes shortly before a token, as a function, a part or in a column's name.
func (p pair) speaksOfYear(i int) bool {
	const reach = 9 // tokens, as in extract(year FROM o.day) = 2020
	return slices.ContainsFunc(p.Tokens[max(i-reach, 0):i], func(t outline.Token) bool { return strings.Contains(strings.ToLower(t.Value()), "year") })
}

// yearsOfData gives the span of the dates and years in the columns that the query reads.
func (p pair) yearsOfData() (known bool, first, last int) {
	for _, ref := range p.Refs(p.All()) {
		b, bound := ref.Binding()
		if !bound || b.Column.Profile.Sampled {
			continue
		}
		from, isYear := yearOf(b.Column.Profile.Min)
		if to, alsoYear := yearOf(b.Column.Profile.Max); isYear && alsoYear {
			if !known {
				known, first, last = true, from, to
			}
			first, last = min(first, from), max(last, to)
		}
	}
	return known, first, last
}
