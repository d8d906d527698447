package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/internal/text"
)

// Names gives the name of each output. They differ from each other, and depend on the query alone.
func Names(q Query) []string {
	short := mapped(q.Select, func(o Output) string {
		if o.Name != "" {
			return o.Name
		}
		return o.Expr.name()
	})
	var names []string
	for i, o := range q.Select {
		base := short[i]
		repeated := slices.Index(short, base) < i || slices.Contains(short[i+1:], base)
		if repeated && o.Name == "" && o.Expr.Op == Column && o.Expr.Table != "" {
			_, role, _ := strings.Cut(o.Expr.Via, ".")
			base = cmp.Or(role, o.Expr.Table) + "_" + base
		}
		unique := base
		for n := 2; slices.ContainsFunc(names, func(s string) bool { return strings.EqualFold(s, unique) }); n++ {
			unique = base + "_" + strconv.Itoa(n)
		}
		names = append(names, unique)
	}
	return names
}

var namePrefixes = map[Op]string{
	Sum: "total", Average: "average", Min: "min", Max: "max", Median: "median",
	StdDev: "stddev", Variance: "variance", Running: "running", Previous: "previous", Total: "overall",
	MovingSum: "moving_sum", MovingAverage: "moving_average",
}

func (e Expr) name() string {
	if label := strings.ReplaceAll(text.Fold(e.Label), " ", "_"); label != "" {
		return label
	}
	switch {
	case e.Op == Column:
		return e.Column
	case e.Op == Count && len(e.Args) == 0:
		return strings.TrimPrefix(e.Table+"_count", "_")
	case e.Op == Count:
		return e.Args[0].name() + "_count"
	case e.Op == Percentile && len(e.Args) == 2:
		return "p" + strings.ReplaceAll(percent(e.Args[1]), ".", "_") + "_" + e.Args[0].name()
	case e.Op == Between:
		return string(e.Unit) + "s"
	case e.Op == Correlation:
		return "correlation"
	case e.Op == Rank || e.Op == RankUp:
		return "rank"
	case (e.Op == Bin || e.Op == Band || e.Op == Tile) && len(e.Args) > 0:
		return e.Args[0].name() + "_" + string(e.Op)
	case e.Op == Previous && e.Unit != "" && len(e.Args) > 0:
		return "previous_" + string(e.Unit) + "_" + e.Args[0].name()
	case e.Unit != "" && !e.Op.window():
		return string(e.Unit)
	case (e.Op == Subquery || e.Op == Lookup) && e.Query != nil && len(e.Query.Select) > 0:
		return Names(*e.Query)[len(e.Query.Select)-1]
	case len(e.Args) == 0:
		return "value"
	case namePrefixes[e.Op] != "":
		return prefixed(namePrefixes[e.Op], "_", e.Args[0].name())
	case e.Op == Divide:
		return "ratio"
	case e.Op == Subtract:
		return "difference"
	case operators[e.Op].binding == tightest && e.Op != Case:
		return e.Args[0].name()
	default:
		return "value"
	}
}

// prefixed avoids "total total".
func prefixed(prefix, separator, s string) string {
	if slices.Contains(strings.Split(s, separator), prefix) && prefix == "total" {
		return s
	}
	return prefix + separator + s
}

func percent(fraction Expr) string {
	f, _ := strconv.ParseFloat(fraction.Text, 64)
	return strconv.FormatFloat(f*100, 'g', 6, 64)
}
