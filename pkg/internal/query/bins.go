package query

import (
	"math"
	"strconv"

	"flyquery/pkg/catalog"
)

// BinWidth suggests a round width that cuts a column's range into about ten bins.
func BinWidth(c *catalog.Column) float64 {
	const bins = 10
	low, _ := strconv.ParseFloat(c.Profile.Min, 64)
	high, _ := strconv.ParseFloat(c.Profile.Max, 64)
	rough := (high - low) / bins
	if !(rough > 0) || math.IsInf(rough, 0) || c.Kind == catalog.KindInteger && rough < 1 {
		return 1
	}
	power := int(math.Floor(math.Log10(rough)))
	for _, step := range []float64{1, 2, 5} {
		if width := step * math.Pow10(power); width >= rough {
			return width
		}
	}
	return math.Pow10(power + 1)
}

// binNumber counts the widths below a value. Rounding first keeps 0.3 ÷ 0.1 from falling just short of 3.
func binNumber(value, width Expr) Expr {
	widths := Call(Divide, value, width)
	if width.Kind != catalog.KindInteger {
		widths = Call(Round, widths, Number(9))
	}
	return cast(Call(Floor, widths), catalog.KindInteger)
}

func (e Expr) bandLabels() []Expr {
	edges := e.Args[1:]
	labels := []Expr{String("under " + edges[0].Text)}
	for i, edge := range edges[1:] {
		labels = append(labels, String(edges[i].Text+" to under "+edge.Text))
	}
	return append(labels, String(edges[len(edges)-1].Text+" or more"))
}

// banded gives one of the results for each of a Band's bands.
func (e Expr) banded(results []Expr) Expr {
	value, edges := e.Args[0], e.Args[1:]
	var args []Expr
	for i, edge := range edges {
		args = append(args, Call(Less, value, edge), results[i])
	}
	return Call(Case, append(args, Call(GreaterOrEqual, value, edges[len(edges)-1]), results[len(edges)])...)
}

// bandOrder gives the place of a Band's label, whether it is computed here or in a nested query. It leaves any other expression as it is.
func (e Expr) bandOrder() Expr {
	band := e.root()
	if band.Op != Band {
		return e
	}
	var places, args []Expr
	for i, label := range band.bandLabels() {
		places = append(places, Number(float64(i)))
		args = append(args, Call(Equal, e, label), places[i])
	}
	if e.Op == Band {
		return e.banded(places)
	}
	return Call(Case, args...)
}
