package meaning

import (
	"context"
	"fmt"
	"math"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
)

// findRepeated finds the numbers that belong to a parent and stand again on each of its rows, as an order's total does on its lines.
func (s *study) findRepeated(ctx context.Context) error {
	for _, e := range s.Meaning.Entities.Value {
		key := s.field(e.Key)
		numbers := where(s.fields, func(f *field) bool {
			return f.measure() && slices.Contains(e.Columns, f.Name) && (f.amount() || f.rule() == "") && !english.Quantity.In(f.words)
		})
		if numbers == nil {
			continue
		}
		families := s.families(key)
		proven := slices.ContainsFunc(numbers, func(f *field) bool { return s.addsUpLines(f, families) })
		for _, f := range numbers {
			basis, reason := s.repetition(f, e, families, proven)
			if basis == "" {
				continue
			}
			if holds, err := s.confirmConstant(ctx, f, key); err != nil {
				return err
			} else if once := (catalog.Additivity{Rule: catalog.AddsOnce, Per: []string{key.Name}}); holds && !offer(&f.Meaning.Adds, once, basis, reason) {
				reguess(&f.Meaning.Adds, once)
			}
		}
	}
	return nil
}

// repetition weighs a number that is constant within an entity. That alone proves nothing: a
// subscriber pays the same each month, and each payment counts. It gives no basis for such a number.
func (s *study) repetition(f *field, e catalog.Entity, families [][]int, proven bool) (catalog.Basis, string) {
	const convincing = 5
	filled := where(families, func(rows []int) bool { return orZero(number(f.valueOf(rows))) != 0 })
	switch {
	case len(filled) < 2 || s.duplicates(families):
		return "", ""
	case proven || s.document(s.field(e.Key)) && len(filled) >= convincing && (f.amount() || f.monetary()):
		return catalog.Shown, "it is the same on every row of one " + e.Name
	case len(f.words) > 1 && f.words[0] == e.Name && !english.Goods.In(f.words) && !english.Price.In(f.words) && !f.words.has("payment", "installment"):
		return catalog.Guessed, ""
	default:
		return "", ""
	}
}

// addsUpLines reports whether a parent's number is the sum of its lines' amounts, or of their prices times quantities.
func (s *study) addsUpLines(total *field, families [][]int) bool {
	sums := func(line func(row int) float64) bool {
		agreeing := where(families, func(rows []int) bool {
			sum := 0.0
			for _, row := range rows {
				sum += line(row)
			}
			return sum != 0 && math.Abs(sum-number(total.valueOf(rows))) <= cent*float64(len(rows))
		})
		return len(agreeing) > 1 && len(agreeing)*5 >= len(families)*4
	}
	quantity := s.find(english.Quantity, (*field).measure)
	return slices.ContainsFunc(s.fields, func(f *field) bool {
		return f != total && f.measure() && (sums(func(row int) float64 { return f.numbers()[row] }) ||
			quantity != nil && sums(func(row int) float64 { return f.numbers()[row] * quantity.numbers()[row] }))
	})
}

// confirmConstant looks beyond the sample for a parent that has two values.
func (s *study) confirmConstant(ctx context.Context, f, key *field) (bool, error) {
	if !s.scannable() {
		return true, nil
	}
	result, err := s.Runner.Run(ctx, fmt.Sprintf(
		"SELECT 1 FROM (SELECT %s AS k, %s AS v FROM %s LIMIT %d) AS leading_rows WHERE k IS NOT NULL GROUP BY k HAVING min(v) <> max(v)",
		key.sql(), f.sql(), s.sql(), scanRows), 1)
	return len(result.Rows) == 0, err
}
