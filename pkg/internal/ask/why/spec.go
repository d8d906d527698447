package why

import (
	"cmp"
	"slices"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/query"
)

// Spec is a why, understood. It is stored with past answers and in reports, so a field may be added but never renamed.
type Spec struct {
	// Figure has one output, and no condition on the period.
	Figure query.Query `json:"figure"`
	// Step is the key of the figure's trend: a Truncate of a date, or a column of years.
	Step query.Expr `json:"step"`
	// Window holds the conditions on the date within which a period that is not named is looked for.
	Window []query.Expr `json:"window,omitempty"`
	// By holds the only dimensions to search, if the question names any.
	By []query.Expr `json:"by,omitempty"`
	Comparison
}

// Comparison is what a question says of the two periods. The data settles what it leaves out.
type Comparison struct {
	Period Period `json:"period,omitzero"`
	Base   Period `json:"base,omitzero"`
	// Lag says that the base lies one such unit before the period.
	Lag      query.Unit `json:"lag,omitempty"`
	Presumed Direction  `json:"presumed,omitempty"`
}

// Period is the days from one up to, but not including, another. Each is YYYY-MM-DD, or in a pin a placeholder.
type Period struct {
	From string `json:"from"`
	To   string `json:"to"`
	// Yearless says that it stands for the latest such period in the data.
	Yearless bool `json:"yearless,omitempty"`
}

// NewPeriod gives the zero Period if either end is open.
func NewPeriod(from, to time.Time, yearless bool) Period {
	if from.IsZero() || to.IsZero() {
		return Period{}
	}
	return Period{from.Format(time.DateOnly), to.Format(time.DateOnly), yearless}
}

// IsZero reports whether no period is named.
func (p Period) IsZero() bool { return p == Period{} }

// Amended returns the spec with whatever a question says of its periods.
func (s Spec) Amended(c Comparison) Spec {
	if !c.Period.IsZero() {
		s.Period, s.Base, s.Presumed = c.Period, Period{}, 0
	}
	if !c.Base.IsZero() || c.Lag != "" {
		s.Base, s.Lag = c.Base, c.Lag
	}
	s.Presumed = cmp.Or(c.Presumed, s.Presumed)
	return s
}

// Rewrite passes all that a spec computes and compares through change, as one query. That is how a report pins its dates.
func (s Spec) Rewrite(change func(query.Query) (query.Query, error)) (Spec, error) {
	ends := []*string{&s.Period.From, &s.Period.To, &s.Base.From, &s.Base.To}
	q := s.Figure
	q.Having = s.Window
	for i, end := range ends {
		if *end != "" {
			q.Qualify = append(q.Qualify, query.Call([]query.Op{query.GreaterOrEqual, query.Less}[i%2], s.date(), query.Lit(catalog.KindDate, *end)))
		}
	}
	q, err := change(q)
	if err != nil {
		return s, err
	}
	for _, end := range ends {
		if *end != "" {
			*end, q.Qualify = q.Qualify[0].Args[1].Text, q.Qualify[1:]
		}
	}
	s.Window, q.Having, q.Qualify = q.Having, nil, nil
	s.Figure = q
	return s, nil
}

func (s Spec) yearly() bool { return s.Step.Op != query.Truncate }

func (s Spec) date() query.Expr {
	if s.yearly() {
		return s.Step
	}
	return s.Step.Args[0]
}

// Of makes a spec of the first figure of a query, such as a trend. Its keys other than time become By.
func Of(q query.Query, cat *catalog.Catalog) (Spec, error) {
	cat = cat.WithLongViews()
	for q.Over != nil && len(q.With) == 0 && !q.Aggregated() {
		q = *q.Over
	}
	i := slices.IndexFunc(q.Select, func(o query.Output) bool { return o.Expr.Aggregated() })
	if i < 0 || q.Over != nil {
		return Spec{}, unanswerable("A why needs a figure that is followed over time, such as a total, a count or an average. Name one, as in: why did revenue drop in July")
	}
	figure := q.Select[i]
	if inner := windowed(figure.Expr); inner != nil {
		figure = query.Output{Expr: *inner}
	}
	s := Spec{Figure: query.Query{From: q.From, Select: []query.Output{figure}, Prefer: q.Prefer, Plain: q.Plain}}
	for _, o := range q.Select {
		if step, ok := stepOf(o.Expr, cat); ok && s.Step.Op == "" {
			s.Step = step
		} else if o.Expr.Op == query.Column {
			s.By = append(s.By, o.Expr)
		}
	}
	trend := s.Step.Op != ""
	compared := comparedSpans(q)
	if !trend {
		var ok bool
		if s.Step, ok = stepOf(dateOf(q, slices.Concat(compared, layout.Spans(q)), cat), cat); !ok {
			return Spec{}, unanswerable("That figure has no date, so there are no two periods to compare.")
		}
	}
	s.Figure.Where, s.Window = s.apart(q.Where)
	if window := layout.Spans(query.Query{Where: s.Window}); len(compared) == 0 && !trend && len(window) == 1 {
		s.Period = NewPeriod(window[0].From, window[0].To, false)
	}
	s.takePeriods(compared)
	return s, nil
}

// windowed finds the figure inside a growth rate, a running total or a share of the total.
func windowed(e query.Expr) *query.Expr {
	for node := range e.Walk() {
		if slices.Contains([]query.Op{query.Previous, query.Running, query.MovingSum, query.MovingAverage, query.Total, query.Rank}, node.Op) {
			return &node.Args[0]
		}
	}
	return nil
}

// stepOf reads a key of time. A bare date is followed by the month.
func stepOf(key query.Expr, cat *catalog.Catalog) (query.Expr, bool) {
	c := columnOf(key, cat)
	switch {
	case key.Op == query.Truncate:
		return key, !slices.Contains([]query.Unit{query.Hour, query.Minute, query.Second}, key.Unit)
	case key.Op == query.Part && (key.Unit == query.Year || key.Unit == query.FiscalYear):
		return query.Dated(query.Truncate, key.Unit, key.Args[0]), true
	case c != nil && c.Meaning.Role.Value == catalog.RoleYear:
		return key, true
	}
	return query.Dated(query.Truncate, query.Month, key), key.Op != "" && !key.Aggregated() && query.ValueKind(key, cat).Temporal()
}

// dateOf is the date that a query sets a period on, or else that of the nearest table that has one.
func dateOf(q query.Query, spans []layout.Span, cat *catalog.Catalog) query.Expr {
	if len(spans) > 0 {
		return spans[0].Date
	}
	graph := query.NewGraph(cat)
	for _, from := range tablesOf(q.From, q.Exprs()...) {
		for _, t := range reachable(graph, cat, from) {
			if t.Meaning.Date.Value != "" {
				return query.Col(t.Name, t.Meaning.Date.Value)
			}
		}
	}
	return query.Expr{}
}

// comparedSpans finds the periods of a query such as "revenue in June and in July", which has an aggregate for each.
func comparedSpans(q query.Query) (spans []layout.Span) {
	for _, o := range q.Select {
		for node := range o.Expr.Walk() {
			if node.Filter == nil {
				continue
			}
			filter := *node.Filter
			filter.Label = ""
			for _, span := range layout.Spans(query.Query{Where: []query.Expr{filter}}) {
				if !span.From.IsZero() && !span.To.IsZero() && !slices.ContainsFunc(spans, func(s layout.Span) bool { return s.From.Equal(span.From) }) {
					spans = append(spans, span)
				}
			}
		}
	}
	slices.SortFunc(spans, func(a, b layout.Span) int { return a.From.Compare(b.From) })
	return spans
}

// takePeriods compares the last two of a query's periods, and frees the figure of its own.
func (s *Spec) takePeriods(spans []layout.Span) {
	if len(spans) == 0 {
		return
	}
	for _, span := range spans {
		s.Base, s.Period = s.Period, NewPeriod(span.From, span.To, false)
	}
	figure := s.Figure.Select[0].Expr
	for figure.Op != query.Divide && !figure.Op.Aggregate() && len(comparedSpans(query.Query{Select: query.Outputs(figure)})) > 1 {
		figure = figure.Args[slices.IndexFunc(figure.Args, query.Expr.Aggregated)] // the difference of the two periods
	}
	s.Figure.Select = query.Outputs(figure.Rewrite(func(e query.Expr) query.Expr {
		if e.Label = ""; e.Filter != nil {
			filters, _ := s.apart([]query.Expr{*e.Filter})
			if e.Filter = nil; len(filters) > 0 {
				e.Filter = new(query.All(filters...))
			}
		}
		return e
	}))
}

// apart splits conditions into the filters, and those that only choose a period.
func (s Spec) apart(conditions []query.Expr) (filters, window []query.Expr) {
	for _, c := range conditions {
		switch {
		case s.choosesPeriod(c):
			window = append(window, c)
		case c.Op == query.And && c.Label == "":
			f, w := s.apart(c.Args)
			filters, window = append(filters, f...), append(window, w...)
		default:
			filters = append(filters, c)
		}
	}
	return filters, window
}

func (s Spec) choosesPeriod(c query.Expr) bool {
	own := slices.Collect(s.date().Walk())
	for node := range c.Walk() {
		recurs := slices.Contains([]query.Unit{query.Weekday, query.Hour, query.Minute}, node.Unit) || node.Op == query.Part && node.Unit == query.Day
		if recurs || node.Op == query.Exists || node.Op == query.Lookup || node.Op == query.Column && !slices.ContainsFunc(own, node.Same) {
			return false
		}
	}
	return true
}

func columnOf(e query.Expr, cat *catalog.Catalog) *catalog.Column {
	if t := cat.Table(e.Table); e.Op == query.Column && t != nil {
		return t.Column(e.Column)
	}
	return nil
}
