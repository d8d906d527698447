package meaning

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// totalLabel matches folded labels such as "grand total", "north total" and "all regions". Its groups hold the other words.
var totalLabel = regexp.MustCompile(`^(?:(?:grand |sub ?)?totals?|all|overall|world|worldwide)(?: (.+))?$|^(.+?) (?:sub ?)?totals?$`)

// labelled is a column, with those of its values that may mark totals.
type labelled struct {
	*field
	labels []string
}

// findTotals finds the rows that add up others. A label only suggests one, and
// the numbers must agree, so that a shop called Total stays a shop.
func (s *study) findTotals(ctx context.Context) error {
	const mostAmounts = 4
	amounts := where(s.fields, func(f *field) bool {
		return f.measure() && f.Kind.Numeric() && (f.amount() || f.rule() == "" || f.rule() == catalog.AddsLast)
	})
	if s.sampled == 0 || s.Runner == nil || amounts == nil || s.Rows > scanRows || s.Remote && !s.whole() {
		return nil
	}
	candidates, err := s.totalLabels(ctx)
	if err != nil {
		return err
	}
	totals := &s.Meaning.Totals
	for _, c := range candidates {
		if states(c.Stated, factTotals) {
			continue
		}
		sums, err := s.sumsByLabel(ctx, c, candidates, amounts[:min(len(amounts), mostAmounts)])
		if err != nil {
			return err
		}
		for _, label := range where(c.labels, func(label string) bool { return addsUp(label, c.labels, sums) }) {
			totals.Value = append(totals.Value, catalog.TotalRow{Column: c.Name, Label: label})
			offer(totals, totals.Value, catalog.Shown, "their numbers are the sums of other rows")
		}
	}
	return nil
}

func (s *study) totalLabels(ctx context.Context) ([]labelled, error) {
	var found []labelled
	for _, f := range where(s.fields, func(f *field) bool { return f.Kind == catalog.KindText && !f.measure() && !f.referred }) {
		values := f.values()
		if s.scannable() && !f.Profile.Complete && f.Profile.Indexed {
			const mostLabels = 200
			result, err := s.Runner.Run(ctx, fmt.Sprintf(
				"SELECT DISTINCT %s FROM %s WHERE lower(%[1]s) LIKE '%%total%%' OR lower(%[1]s) IN ('all', 'overall', 'world', 'worldwide')", f.sql(), s.sql()), mostLabels)
			if err != nil {
				return nil, err
			}
			for _, row := range result.Rows {
				values = append(values, row[0].Text)
			}
		}
		labels := where(values, func(v string) bool { return f.marksTotal(v, values) })
		if labels != nil {
			found = append(found, labelled{f, slices.Compact(slices.Sorted(slices.Values(labels)))})
		}
	}
	return found, nil
}

// marksTotal reports whether a value is a word for a total, alone or with the name of the column or of another value.
func (f *field) marksTotal(value string, values []string) bool {
	lower := strings.ToLower(value)
	if !strings.Contains(lower, "al") && !strings.HasPrefix(lower, "world") || !totalLabel.MatchString(text.Fold(value)) {
		return false
	}
	of := totalOf(value)
	return of == "" || strings.HasPrefix(of, f.words.last()[:len(f.words.last())*3/4]) && len(f.words) > 0 ||
		slices.ContainsFunc(values, func(v string) bool { return text.Fold(v) == of })
}

// totalOf gives what a label says that it totals: "north" for "North Total".
func totalOf(label string) string {
	parts := totalLabel.FindStringSubmatch(text.Fold(label))
	return strings.TrimPrefix(parts[1]+parts[2], "for ")
}

// labelSums are the sums of the rows that have one value in a column.
type labelSums struct {
	value string
	sums  []float64
}

// sumsByLabel leaves out the rows that another column marks as totals, unless this one marks them too.
func (s *study) sumsByLabel(ctx context.Context, c labelled, all []labelled, amounts []*field) ([]labelSums, error) {
	outputs, conditions := []string{c.sql()}, []string{"1 = 1"}
	for _, f := range amounts {
		outputs = append(outputs, "sum("+f.sql()+")")
	}
	for _, other := range all {
		if other.field != c.field {
			conditions = append(conditions, fmt.Sprintf("(%s IS NULL OR %[1]s NOT IN (%s))", other.sql(), quoted(other.labels)))
		}
	}
	// A grand total is often labelled in every column, and is then the only row with that label.
	alone := fmt.Sprintf("%s IN (SELECT %[1]s FROM %s WHERE %[1]s IN (%[3]s) GROUP BY %[1]s HAVING count(*) = 1)", c.sql(), s.sql(), quoted(c.labels))
	result, err := s.Runner.Run(ctx, fmt.Sprintf("SELECT %s FROM %s WHERE %s OR %s GROUP BY %s",
		strings.Join(outputs, ", "), s.sql(), strings.Join(conditions, " AND "), alone, c.sql()), 0)
	groups := make([]labelSums, len(result.Rows))
	for i, row := range result.Rows {
		groups[i] = labelSums{value: row[0].Text}
		for _, cell := range row[1:] {
			groups[i].sums = append(groups[i].sums, orZero(number(cell.Text)))
		}
	}
	return groups, err
}

// addsUp reports whether most of a label's amounts equal those of the rows that it would total.
func addsUp(label string, labels []string, groups []labelSums) bool {
	own := where(groups, func(g labelSums) bool { return g.value == label })
	details := where(groups, func(g labelSums) bool { return !slices.Contains(labels, g.value) })
	if named := where(details, func(g labelSums) bool { return g.value != "" && text.Fold(g.value) == totalOf(label) }); named != nil {
		details = named
	} else if len(details) < 2 {
		return false
	}
	if own == nil {
		return false
	}
	// Published figures are rounded, and a world's also holds places too small to list.
	slack := 0.002
	if strings.HasPrefix(text.Fold(label), "world") {
		slack = 0.05
	}
	agreeing := 0
	for i, total := range own[0].sums {
		sum := 0.0
		for _, g := range details {
			sum += g.sums[i]
		}
		if total != 0 && math.Abs(total-sum) <= slack*math.Abs(total) {
			agreeing++
		}
	}
	return agreeing*2 >= len(own[0].sums)
}
