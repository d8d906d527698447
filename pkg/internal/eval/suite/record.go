package suite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval/score"
)

// record is a case as a file spells it.
type record struct {
	ID       cell     `json:"id" yaml:"id"`
	Question string   `json:"question" yaml:"question"`
	Hint     string   `json:"hint" yaml:"hint"`
	Kind     string   `json:"kind" yaml:"kind"`
	SQL      string   `json:"sql" yaml:"sql"`
	OrSQL    []string `json:"or_sql" yaml:"or_sql"`
	Rows     grid     `json:"rows" yaml:"rows"`
	Ordered  bool     `json:"ordered" yaml:"ordered"`
	Checks   []check  `json:"checks" yaml:"checks"`

	// Published question sets use these names.
	GoldRows         grid   `json:"gold_rows" yaml:"gold_rows"`
	GoldAlternatives []grid `json:"gold_alternatives" yaml:"gold_alternatives"`
	GoldSQL          string `json:"gold_sql" yaml:"gold_sql"`
	DuckDBSQL        string `json:"duckdb_sql" yaml:"duckdb_sql"`
	OrderTies        bool   `json:"order_ties" yaml:"order_ties"`
	Difficulty       string `json:"difficulty" yaml:"difficulty"`
	Category         string `json:"category" yaml:"category"`
}

// ownFields is how many of a record's fields, from the first, an error suggests.
const ownFields = 9

type (
	cell  catalog.Value
	grid  [][]*cell // nil when the file gives none, as against no rows; a nil cell is NULL
	check score.Check
)

func (r *record) toCase(place Place) (Case, error) {
	c := Case{
		ID:        cmp.Or(r.ID.Text, strings.TrimSpace(r.Question)),
		Question:  strings.TrimSpace(r.Question),
		Hint:      r.Hint,
		Kind:      cmp.Or(r.Kind, r.Category, r.Difficulty),
		Queries:   slices.DeleteFunc(append([]string{r.SQL}, r.OrSQL...), func(q string) bool { return strings.TrimSpace(q) == "" }),
		Ordered:   r.Ordered && !r.OrderTies,
		Reference: cmp.Or(r.SQL, r.DuckDBSQL, r.GoldSQL),
		Place:     place,
	}
	for _, g := range append([]grid{r.Rows, r.GoldRows}, r.GoldAlternatives...) {
		if g != nil {
			c.Results = append(c.Results, g.rows())
		}
	}
	for _, forms := range r.Checks {
		c.Checks = append(c.Checks, score.Check(forms))
	}
	if len(c.Queries)+len(c.Results) == 0 && c.Reference != "" {
		c.Queries = []string{c.Reference}
	}
	if err := c.validate(); err != nil {
		return Case{}, &Error{place, err}
	}
	return c, nil
}

func (g grid) rows() []catalog.Row {
	rows := make([]catalog.Row, len(g))
	for i, cells := range g {
		rows[i] = make(catalog.Row, len(cells))
		for j, c := range cells {
			if c != nil {
				rows[i][j] = catalog.Value(*c)
			}
		}
	}
	return rows
}

func (c *Case) validate() error {
	if c.Question == "" {
		return errors.New("the case has no question")
	}
	if len(c.Queries)+len(c.Results)+len(c.Checks) == 0 {
		return errors.New("the case has no right answer; give it sql, rows or checks")
	}
	for _, rows := range c.Results {
		for i, row := range rows {
			if len(row) == 0 || len(row) != len(rows[0]) {
				return fmt.Errorf("gold row %d has %d values; every row needs the same number, and at least one", i+1, len(row))
			}
		}
	}
	for i, forms := range c.Checks {
		if len(forms) == 0 || slices.ContainsFunc(forms, func(v catalog.Value) bool { return strings.TrimSpace(v.Text) == "" }) {
			return fmt.Errorf("check %d is empty; a check is a value, or any: [a, b]", i+1)
		}
	}
	return nil
}

// newCheck keeps a nil form as NULL, for validate to refuse.
func newCheck(forms ...*cell) check { return check(grid{forms}.rows()[0]) }
