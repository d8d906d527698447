package explain

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
)

// Unsupported returns the first number in a summary that is neither in the
// question or the result, nor a total, share or difference of the result.
func Unsupported(summary, question string, r catalog.Result) (written string, found bool) {
	amounts, percentages := derived(r)
	for _, text := range append(texts(r), question) {
		for _, f := range figures(text) {
			amounts = append(amounts, f.value, f.value/f.scale)
		}
	}
	for _, f := range figures(summary) {
		if !slices.ContainsFunc(amounts, f.matches) && !(f.percent && slices.ContainsFunc(percentages, f.matches)) {
			return f.written, true
		}
	}
	return "", false
}

// figure is a number in prose.
type figure struct {
	written      string
	value, scale float64
	slack        float64 // how far it may lie from the number that it rounds
	percent      bool
}

// matches ignores the sign, which prose gives in words: "fell by 5".
func (f figure) matches(n float64) bool { return math.Abs(math.Abs(n)-f.value) <= f.slack*(1+1e-9) }

// "One" is left out, as it is rarely a number.
var spelled = strings.Fields("two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty")

var figurePattern = regexp.MustCompile(`(?i)(\b(?:about|around|roughly|nearly|almost|approximately) \pS?)?` +
	`(?:(\d{1,3}(?:,\d{3})+\b|\d+)(\.\d+)?(\s?%|\s?(?:percent|per cent|thousand|million|billion)\b|(?:k|m|bn?)\b)?|\b(` + strings.Join(spelled, "|") + `)\b)`)

var scales = map[string]float64{"k": 1e3, "thousand": 1e3, "m": 1e6, "million": 1e6, "b": 1e9, "bn": 1e9, "billion": 1e9}

func figures(prose string) []figure {
	var found []figure
	for _, m := range figurePattern.FindAllStringSubmatch(prose, -1) {
		hedge, whole, fraction, unit := m[1], strings.ReplaceAll(m[2], ",", ""), m[3], strings.ToLower(strings.TrimSpace(m[4]))
		f := figure{written: strings.TrimPrefix(m[0], hedge), scale: max(scales[unit], 1), percent: unit != "" && scales[unit] == 0}
		if m[5] != "" {
			f.value = float64(2 + slices.Index(spelled, strings.ToLower(m[5])))
			found = append(found, f)
			continue
		}
		places := max(len(fraction)-1, 0)
		if hedge != "" && fraction == "" {
			places = -min(len(whole)-len(strings.TrimRight(whole, "0")), len(whole)-1)
		}
		f.value, _ = strconv.ParseFloat(whole+fraction, 64)
		f.value, f.slack = f.value*f.scale, math.Pow10(-places)/2*f.scale
		found = append(found, f)
	}
	return found
}

// texts lists the names and cells that may hold numbers without being one, such as dates.
func texts(r catalog.Result) []string {
	var found []string
	for i, c := range r.Columns {
		found = append(found, c.Name)
		for _, row := range r.Rows {
			if !c.Kind.Numeric() {
				found = append(found, row[i].Text)
			}
		}
	}
	return found
}

// derived lists the numbers that can be read from a result. In a long result it takes
// differences only of neighbours and extremes, since those of all pairs would match almost any number.
func derived(r catalog.Result) (amounts, percentages []float64) {
	compare := func(values []float64) {
		for i, a := range values {
			for _, b := range values[:i] {
				amounts = append(amounts, a-b)
				percentages = append(percentages, 100*(a-b)/a, 100*(a-b)/b, 100*a/b, 100*b/a)
			}
		}
	}
	amounts = append(amounts, float64(len(r.Rows)))
	measures := shapeOf(r).measures
	for column := range r.Columns {
		values := numbers(r, column)
		amounts = append(amounts, values...)
		if len(values) == 0 || !slices.Contains(measures, column) {
			continue
		}
		total := sum(values)
		for _, extreme := range []float64{slices.Min(values), slices.Max(values)} {
			ties := count(values, extreme)
			amounts = append(amounts, float64(ties), float64(len(values)-ties))
		}
		for i, n := range values {
			percentages = append(percentages, 100*n)
			compare(values[max(i-1, 0) : i+1])
			if !r.Truncated {
				amounts, percentages = append(amounts, total), append(percentages, 100*n/total)
			}
		}
		const short = 6
		compare(values[:min(len(values), short)])
		compare([]float64{values[0], values[len(values)-1], slices.Min(values), slices.Max(values)})
	}
	for _, row := range r.Rows {
		for i := 1; i < len(measures); i++ {
			a, _ := number(row[measures[i-1]])
			b, _ := number(row[measures[i]])
			compare([]float64{a, b})
		}
	}
	return amounts, percentages
}
