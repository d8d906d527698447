package relate

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
)

// compatible reports whether two columns can be joined with no conversion that might fail.
func compatible(a, b *column) bool {
	return (a.Kind.Numeric() && b.Kind.Numeric()) || (a.Kind == b.Kind && (a.Kind != catalog.KindOther || a.Type == b.Type))
}

// fit is how well the data bears a join out.
type fit struct {
	share   float64 // of the referring values that the key holds
	strays  float64 // the share of the referring rows whose value the key lacks
	flaw    string  // why the columns cannot be joined, whatever their values
	sampled bool
	partial bool // only part of the key was read, so share is a lower bound
}

func (f fit) describe(key *column) string {
	var said string
	switch {
	case f.flaw != "":
		return f.flaw
	case f.partial && f.share < 0.01:
		return fmt.Sprintf("%s is unique in a sample, which is too small a part of it to compare the values", key)
	case f.partial:
		return fmt.Sprintf("%.0f%% of the values in a sample are in a sample of %s", math.Floor(100*f.share), key)
	case f.share == 1:
		said = fmt.Sprintf("every value is in %s", key)
	default:
		said = fmt.Sprintf("%.0f%% of the values are in %s", math.Floor(100*f.share), key)
	}
	if f.sampled {
		said += ", judging from a sample"
	}
	return said
}

// unmatched is unknown where only part of the key was read.
func (f fit) unmatched() catalog.Fact[float64] {
	switch {
	case f.partial || f.flaw != "":
		return catalog.Fact[float64]{}
	case f.sampled:
		return catalog.Fact[float64]{Value: f.strays, Basis: catalog.Guessed, Reason: "judging from a sample"}
	default:
		return catalog.Fact[float64]{Value: f.strays, Basis: catalog.Shown}
	}
}

// measurer measures joins, from the profiles where they tell, and otherwise with one query.
type measurer struct {
	runner engine.Runner
	Options
}

func (g measurer) measure(ctx context.Context, from, to *column) (fit, error) {
	sampled := from.Profile.Sampled || to.Profile.Sampled
	switch {
	case !compatible(from, to):
		return fit{flaw: fmt.Sprintf("%s is %s, but %s is %s", from, from.Type, to, to.Type)}, nil
	case !to.Profile.Unique:
		return repeating(to), nil
	case from.present() == 0:
		return fit{share: 1}, nil
	case !sampled && holdsAll(from, to):
		return fit{share: 1}, nil
	case !sampled && apart(from, to):
		return fit{strays: 1}, nil
	}
	return g.query(ctx, from, to)
}

func repeating(key *column) fit {
	return fit{flaw: fmt.Sprintf("%s holds a value more than once", key)}
}

func holdsAll(from, to *column) bool {
	if from.Kind == catalog.KindInteger && to.Kind == catalog.KindInteger && density(to) == 1 && within(from, to) {
		return true
	}
	missing := func(v string) bool { return !slices.Contains(to.Profile.Values, v) }
	return from.Profile.Complete && !slices.ContainsFunc(from.Profile.Values, missing)
}

// span gives the range of a column of integers.
func span(c *column) (low, high int64, ok bool) {
	low, lowErr := strconv.ParseInt(c.Profile.Min, 10, 64)
	high, highErr := strconv.ParseInt(c.Profile.Max, 10, 64)
	return low, high, c.Kind == catalog.KindInteger && lowErr == nil && highErr == nil
}

// density is the share of the integers in a key's range that it holds.
func density(key *column) float64 {
	low, high, ok := span(key)
	if !ok || high-low < 0 {
		return 0
	}
	return float64(key.present()) / (float64(high-low) + 1)
}

func within(from, to *column) bool {
	if from.Kind != catalog.KindInteger {
		return to.Profile.Min <= from.Profile.Min && from.Profile.Max <= to.Profile.Max
	}
	low, high, ok := span(from)
	keyLow, keyHigh, keyOK := span(to)
	return ok && keyOK && keyLow <= low && high <= keyHigh
}

func apart(from, to *column) bool {
	low, high, ok := span(from)
	keyLow, keyHigh, keyOK := span(to)
	return ok && keyOK && (high < keyLow || keyHigh < low)
}

// query takes the better of the shares of rows and of distinct values, since a
// placeholder such as 0 may fill many rows, and strays may be many but rare.
func (g measurer) query(ctx context.Context, from, to *column) (fit, error) {
	referring, keys := fmt.Sprintf("SELECT v, count(*) AS n FROM (%s) AS referring GROUP BY v", g.values(from, g.SampleRows)), g.keys(to, g.KeyRows)
	pairs := fmt.Sprintf("SELECT f.n AS f, k.n AS k FROM (%s) AS f LEFT JOIN (%s) AS k ON f.v = k.v", referring, keys)
	if g.KeyRows > 0 { // the keys which nothing refers to are counted too, and MySQL has no FULL JOIN
		pairs = fmt.Sprintf("SELECT max(f) AS f, max(k) AS k FROM (SELECT v, n AS f, NULL AS k FROM (%s) AS f UNION ALL SELECT v, NULL, n FROM (%s) AS k) AS sides GROUP BY v", referring, keys)
	}
	sql := "SELECT count(f), count(f + k), sum(f), sum(CASE WHEN k > 0 THEN f END), max(k), sum(k) FROM (" + pairs + ") AS pairs"
	result, err := g.runner.Run(ctx, sql, 1)
	if err != nil {
		return fit{}, fmt.Errorf("measure the join of %s to %s: %w", from, to, err)
	}
	number := func(i int) float64 {
		n, _ := strconv.ParseFloat(result.Rows[0][i].Text, 64) // NULL counts as 0
		return n
	}
	if number(4) > 1 {
		return repeating(to), nil
	}
	return fit{
		share:   max(number(1)/max(number(0), 1), number(3)/max(number(2), 1)),
		strays:  1 - number(3)/max(number(2), 1),
		sampled: g.SampleRows > 0 && (from.Profile.Sampled || to.Profile.Sampled || from.table.Rows > int64(g.SampleRows)),
		partial: g.KeyRows > 0 && number(5) >= float64(g.KeyRows) && !apart(from, to),
	}, nil
}

// keys counts each value of a key that is only known to be unique in a sample.
func (g measurer) keys(c *column, limit int) string {
	if c.Profile.Sampled {
		return fmt.Sprintf("SELECT v, count(*) AS n FROM (%s) AS referred GROUP BY v", g.values(c, limit))
	}
	return fmt.Sprintf("SELECT v, 1 AS n FROM (%s) AS referred", g.values(c, limit))
}

func (g measurer) values(c *column, limit int) string {
	table := c.table.Name
	if g.ByStorage {
		table = c.table.Storage
	}
	read := fmt.Sprintf("SELECT %[1]s AS v FROM %[2]s WHERE %[1]s IS NOT NULL", text.QuoteName(c.Name), text.QuoteName(table))
	if limit > 0 {
		read += fmt.Sprintf(" LIMIT %d", limit)
	}
	return read
}
