package style

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"flyquery/pkg/catalog"
)

// Numbers writes the numbers of one column for reading: grouped in thousands,
// and all rounded to the same places.
type Numbers struct {
	places   int
	verbatim bool
}

// NumbersOf chooses the form for a column of a result.
func NumbersOf(result catalog.Result, column int) Numbers {
	const usual, most = 2, 6
	field := result.Columns[column]
	if IsLabel(field) || named(field, "lat", "latitude", "lon", "lng", "longitude") {
		return Numbers{verbatim: true}
	}
	written, needed, largest := 0, usual, 0.0
	for _, row := range result.Rows {
		size := math.Abs(Float(row[column]))
		if math.IsNaN(size) || size == 0 {
			continue
		}
		_, fraction, _ := strings.Cut(strconv.FormatFloat(size, 'f', -1, 64), ".")
		if field.Kind == catalog.KindDecimal && strings.Contains(row[column].Text, ".") {
			written = max(written, usual)
		}
		written = max(written, len(fraction))
		needed, largest = max(needed, placesFor(size)), max(largest, size)
	}
	if written == 0 {
		return Numbers{}
	}
	if largest >= 10 {
		needed = usual // a small amount among large ones needs no more
	}
	return Numbers{places: min(max(written, usual), needed, most)}
}

// placesFor gives the decimal places that show three digits of a number.
func placesFor(size float64) int { return 2 - int(math.Floor(math.Log10(size))) }

// Format writes a number. One that would round to nothing keeps its first digits.
func (n Numbers) Format(v catalog.Value) string {
	if n.verbatim || v.NonFinite() {
		return v.Text
	}
	size := math.Abs(Float(v))
	if v.Kind == catalog.KindFloat && size >= 1e15 || size > 0 && size < math.Pow10(-n.places) {
		return strconv.FormatFloat(Float(v), 'g', 3, 64)
	}
	exact, ok := new(big.Rat).SetString(v.Text)
	if !ok {
		return Escape(v.Text)
	}
	return group(exact.FloatString(n.places))
}

// IsLabel reports whether a numeric column names things, as an id or a year does, and measures nothing.
func IsLabel(field catalog.Field) bool {
	return named(field, "id", "key", "code", "zip", "zipcode", "postcode", "phone", "isbn", "year", "yr") && !named(field, "per", "count", "avg", "average", "sum", "total", "distinct", "number")
}

// named reports whether one of the words is a word of the column's name.
func named(field catalog.Field, words ...string) bool {
	name := strings.NewReplacer("ID", "_id", "Id", "_id").Replace(field.Name)
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(words, part) })
}

// Float returns a cell's number, or NaN when it holds no finite one.
func Float(v catalog.Value) float64 {
	f, err := strconv.ParseFloat(v.Text, 64)
	if err != nil || math.IsInf(f, 0) {
		return math.NaN()
	}
	return f
}

func group(number string) string {
	end := len(number)
	if point := strings.IndexByte(number, '.'); point >= 0 {
		end = point
	}
	first := len(number) - len(strings.TrimPrefix(number, "-"))
	for at := end - 3; at > first; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}

// Count writes a number of things, such as "1 row" or "1,200 rows".
func Count[N int | int64](n N, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Integer(n) + " " + noun
}

// Integer writes a whole number, grouped in thousands.
func Integer[N int | int64](n N) string { return group(strconv.FormatInt(int64(n), 10)) }

// Duration writes a time span to two or three digits.
func Duration(d time.Duration) string {
	switch {
	case d < time.Second:
		return fmt.Sprintf("%d ms", max(d.Milliseconds(), 1))
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	default:
		return fmt.Sprintf("%d min %d s", int(d.Minutes()), int(d.Seconds())%60)
	}
}
