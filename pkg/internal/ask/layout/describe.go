package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// WithUnits returns the result's columns, each with its unit.
func (s *Source) WithUnits() []catalog.Field {
	fields := make([]catalog.Field, len(s.columns))
	for i, c := range s.columns {
		fields[i] = c.Field
	}
	return fields
}

// Labelled is WithUnits with labels too.
func (s *Source) Labelled() []catalog.Field {
	fields := s.WithUnits()
	for i, c := range s.columns {
		fields[i].Label = cmp.Or(c.Label, s.label(c))
	}
	return fields
}

func (s *Source) label(c column) string {
	stored := columnOf(c.expr, s.catalog)
	counted, isCount := strings.CutSuffix(c.Name, "_count")
	switch {
	case stored != nil && stored.Name == c.Name && c.Name == "name" && len(s.catalog.Tables) > 1 && c.expr.Via == "":
		return capitalised(english.Singular(words(c.expr.Table)))
	case stored != nil && stored.Name == c.Name && spelled(stored):
		return strings.Join(strings.Fields(stored.Header), " ")
	case isCount && c.expr.Op == query.Count && (len(c.expr.Args) == 0 || c.expr.Distinct):
		return "Number of " + english.Plural(english.Singular(words(strings.TrimSuffix(counted, "_id"))))
	case strings.Contains(c.Name, "(") && c.expr.Op != "":
		return capitalised(query.ReadExpr(c.expr, s.catalog))
	}
	return capitalised(words(c.Name))
}

// spelled reports whether a column's header is already in words.
func spelled(c *catalog.Column) bool {
	return strings.ReplaceAll(text.Fold(c.Header), " ", "_") == c.Name && !strings.Contains(c.Header, "_") &&
		len(text.NameWords(c.Header)) == len(strings.Fields(text.Fold(c.Header))) && c.Header != strings.ToLower(c.Header)
}

func words(name string) string {
	parts := strings.Fields(strings.ReplaceAll(name, "_", " "))
	for i, part := range parts {
		if slices.Contains([]string{"id", "sku", "url", "usd", "eur", "gbp", "vat", "mrr", "arr", "aov", "ctr", "roi", "gdp"}, part) {
			parts[i] = strings.ToUpper(part)
		}
	}
	return cmp.Or(strings.Join(parts, " "), name)
}

func capitalised(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return s
	}
	return string(unicode.ToUpper(first)) + s[size:]
}

// inSentence lowers the capitals of a label, except those of an abbreviation.
func inSentence(label string) string {
	parts := strings.Fields(label)
	for i, part := range parts {
		if _, size := utf8.DecodeRuneInString(part); part[size:] == strings.ToLower(part[size:]) {
			parts[i] = strings.ToLower(part)
		}
	}
	return strings.Join(parts, " ")
}

// Title says in a few words what the rows are, with their period and filters. It is empty when the query is too involved for that.
func (s *Source) Title(chart catalog.ChartHint) string {
	if !s.readable {
		return ""
	}
	subject := cmp.Or(s.spread(chart), s.subject())
	if subject == "" {
		return ""
	}
	periods, filters := s.conditions()
	title := strings.Join(append([]string{capitalised(subject)}, periods...), ", ")
	if len(filters) > 0 {
		title += " (" + strings.Join(filters, "; ") + ")"
	}
	return title
}

// spread is the subject of a histogram or a scatter plot of all the rows.
func (s *Source) spread(chart catalog.ChartHint) string {
	numbers := slices.DeleteFunc(slices.Clone(s.columns), func(c column) bool { return !c.Kind.Numeric() || c.Name == "id" || strings.HasSuffix(c.Name, "_id") })
	switch {
	case s.limited:
	case chart == catalog.ChartHistogram && len(numbers) > 0:
		return "distribution of " + inSentence(s.label(numbers[0]))
	case chart == catalog.ChartScatter && len(numbers) > 1:
		return inSentence(s.label(numbers[1])) + " against " + inSentence(s.label(numbers[0]))
	}
	return ""
}

func (s *Source) subject() string {
	var measures, labels []string
	for _, c := range s.columns {
		if c.measure {
			measures = append(measures, inSentence(s.label(c)))
		} else if !c.fixed {
			labels = append(labels, inSentence(s.label(c)))
		}
	}
	q := s.query
	if len(measures) == 0 {
		if len(labels) == 2 && s.columns[1].Kind.Numeric() && q.Limit == 0 {
			return labels[1] + " by " + labels[0]
		}
		if q.Distinct || q.From == "" || len(labels) < 3 && q.Limit == 0 {
			return list(labels)
		}
		labels = []string{english.Singular(words(q.From))}
	}
	switch {
	case q.Limit > 0 && (len(q.OrderBy) == 0 || len(labels) == 0 || len(q.Within) > 0):
		return ""
	case q.Limit > 0:
		return s.ranking(labels)
	case len(measures) == 0:
		return words(q.From)
	case len(labels) == 0:
		return list(measures)
	}
	return list(measures) + " by " + list(labels)
}

func (s *Source) ranking(labels []string) string {
	order, limit := s.query.OrderBy[0], s.query.Limit
	by := s.name(order.Expr)
	if kind := query.KindOf(order.Expr, s.catalog); !kind.Numeric() || len(labels) > 1 {
		return ""
	}
	end, extreme := "bottom", "lowest"
	if order.Descending {
		end, extreme = "top", "highest"
	}
	if limit == 1 {
		return fmt.Sprintf("%s with the %s %s", labels[0], extreme, by)
	}
	return fmt.Sprintf("%s %d %s by %s", end, limit, english.Plural(labels[0]), by)
}

// name is what a title calls an expression.
func (s *Source) name(e query.Expr) string {
	if i := slices.IndexFunc(s.columns, func(c column) bool { return c.expr.Same(e) }); i >= 0 {
		return inSentence(s.label(s.columns[i]))
	}
	if e.Op == query.Column {
		return inSentence(s.label(column{Field: catalog.Field{Name: e.Column}, expr: e}))
	}
	return query.ReadExpr(e, s.catalog)
}

// conditions puts the query's periods into words, and its other conditions into short phrases.
func (s *Source) conditions() (periods, filters []string) {
	for _, c := range conjuncts(s.query.Where, s.query.Having, s.query.Qualify) {
		if _, _, ok := bound(c); !ok {
			filters = append(filters, s.filter(c))
		}
	}
	spans := Spans(s.query)
	for _, span := range spans {
		period := PeriodName(span.From, span.To)
		if len(spans) > 1 {
			period = s.name(span.Date) + " " + period
		}
		periods = append(periods, period)
	}
	return periods, filters
}

// Span is the days, up to but not including To, to which a query holds a date. A zero time leaves that end open.
type Span struct {
	Date     query.Expr
	From, To time.Time
}

// Spans finds the periods among a query's conditions.
func Spans(q query.Query) (spans []Span) {
	for _, c := range conjuncts(q.Where, q.Having, q.Qualify) {
		day, upper, ok := bound(c)
		if !ok {
			continue
		}
		i := slices.IndexFunc(spans, func(s Span) bool { return s.Date.Same(c.Args[0]) })
		if i < 0 {
			i, spans = len(spans), append(spans, Span{Date: c.Args[0]})
		}
		if s := &spans[i]; upper && (s.To.IsZero() || day.Before(s.To)) {
			s.To = day
		} else if !upper && day.After(s.From) {
			s.From = day
		}
	}
	return spans
}

func (s *Source) filter(c query.Expr) string {
	if c.Label != "" || c.Op != query.Equal && c.Op != query.In || c.Query != nil ||
		slices.ContainsFunc(c.Args[1:], func(e query.Expr) bool { return e.Op != query.Literal }) {
		return query.ReadExpr(c, s.catalog)
	}
	var values []string
	for _, value := range c.Args[1:] {
		values = append(values, value.Text)
	}
	return s.name(c.Args[0]) + ": " + strings.Join(values, ", ")
}

// conjuncts splits conditions at each And that has no name of its own.
func conjuncts(lists ...[]query.Expr) (flat []query.Expr) {
	for _, c := range slices.Concat(lists...) {
		if c.Op == query.And && c.Label == "" {
			flat = append(flat, conjuncts(c.Args)...)
		} else {
			flat = append(flat, c)
		}
	}
	return flat
}

// bound reads a comparison with a day as the first day of a period or, if it is upper, the first day after it.
func bound(c query.Expr) (day time.Time, upper, ok bool) {
	order := slices.Index([]query.Op{query.GreaterOrEqual, query.Less, query.Greater, query.LessOrEqual}, c.Op)
	if order < 0 || c.Args[1].Op != query.Literal || c.Label != "" || order > 1 && c.Args[0].Op == query.Truncate {
		return day, false, false
	}
	day, err := time.Parse(time.DateOnly, c.Args[1].Text)
	return day.AddDate(0, 0, order/2), order%2 == 1, err == nil
}

// PeriodName names the days from one up to, but not including, another. A zero time leaves that end open.
func PeriodName(from, to time.Time) string {
	const day, month = "2 January 2006", "January 2006"
	last := to.AddDate(0, 0, -1)
	months := (to.Year()-from.Year())*12 + int(to.Month()-from.Month())
	wholeMonths := from.Day() == 1 && to.Day() == 1
	switch {
	case to.IsZero():
		return "since " + from.Format(day)
	case from.IsZero():
		return "up to " + last.Format(day)
	case from.Equal(last):
		return from.Format(day)
	case !wholeMonths:
		return from.Format(day) + " to " + last.Format(day)
	case months == 1:
		return from.Format(month)
	case months == 3 && from.Month()%3 == 1:
		return fmt.Sprintf("Q%d %d", (from.Month()+2)/3, from.Year())
	case months == 12 && from.Month() == time.January:
		return from.Format("2006")
	case from.Year() == last.Year():
		return from.Format("January") + " to " + last.Format(month)
	}
	return from.Format(month) + " to " + last.Format(month)
}

func list(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
