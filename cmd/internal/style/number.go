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

	"flyquery/internal/unit"
	"flyquery/pkg/catalog"
)

// Numbers writes the numbers of one column for reading: grouped in thousands,
// all rounded to the same places, and with the sign of their unit.
type Numbers struct {
	places   int
	verbatim bool
	unit     catalog.Unit
}

// NumbersOf chooses the form for a column of a result.
func NumbersOf(result catalog.Result, column int) Numbers {
	const usual, most = 2, 6
	field := result.Columns[column]
	if unit.Percentage(field.Unit) {
		return percentsOf(result, column)
	}
	if field.Unit.Kind == "" && IsLabel(field) || named(field, "lat", "latitude", "lon", "lng", "longitude") {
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
		return Numbers{unit: field.Unit}
	}
	if largest >= 10 {
		needed = usual // a small amount among large ones needs no more
	}
	if field.Unit.Kind == catalog.UnitMoney && largest >= 1 {
		needed = usual
	}
	return Numbers{places: min(max(written, usual), needed, most), unit: field.Unit}
}

// percentsOf keeps one decimal place: none if all are whole, and two if all are below 1%.
func percentsOf(result catalog.Result, column int) Numbers {
	n := Numbers{unit: result.Columns[column].Unit}
	largest := 0.0
	for _, row := range result.Rows {
		size := math.Abs(Float(row[column])) * unit.Scale(n.unit)
		if math.Abs(size-math.Round(size)) > 1e-9 {
			n.places = 1
		}
		if size > largest {
			largest = size
		}
	}
	if largest < 1 {
		n.places *= 2
	}
	return n
}

// placesFor gives the decimal places that show three digits of a number.
func placesFor(size float64) int { return 2 - int(math.Floor(math.Log10(size))) }

// Format writes a number. One that would round to nothing keeps its first digits.
func (n Numbers) Format(v catalog.Value) string {
	if n.verbatim || v.NonFinite() {
		return v.Text
	}
	exact, ok := new(big.Rat).SetString(v.Text)
	if !ok {
		return Escape(v.Text)
	}
	shown := Float(v) * unit.Scale(n.unit)
	if size := math.Abs(shown); v.Kind == catalog.KindFloat && size >= 1e15 || size > 0 && size < math.Pow10(-n.places) {
		return unit.Mark(strconv.FormatFloat(shown, 'g', n.digits(), 64), n.unit)
	}
	return unit.Mark(group(exact.Mul(exact, big.NewRat(int64(unit.Scale(n.unit)), 1)).FloatString(n.places)), n.unit)
}

// digits is how many to keep of a number that its places would not show.
func (n Numbers) digits() int {
	if unit.Percentage(n.unit) {
		return 1
	}
	return 3
}

// FormatFloat is Format for a number that was worked out, such as a sum of slices.
func (n Numbers) FormatFloat(f float64) string {
	return n.Format(catalog.Value{Kind: catalog.KindFloat, Text: strconv.FormatFloat(f, 'g', 14, 64)})
}

// Spreadsheet is the same form as a spreadsheet's number format.
func (n Numbers) Spreadsheet() string {
	if n.verbatim {
		return "General"
	}
	format := strings.TrimSuffix("#,##0."+strings.Repeat("0", n.places), ".")
	switch sign := unit.CurrencySign(n.unit); {
	case n.unit.Kind == catalog.UnitFraction:
		return format + "%"
	case n.unit.Kind == catalog.UnitPercent:
		return format + `"%"`
	case sign != "":
		return `"` + sign + `"` + format
	}
	return format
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
