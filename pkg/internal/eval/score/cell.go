// Package score decides whether an answer is right: by its rows, and by what a user sees of it.
package score

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
)

// These allow for the noise of summing floats in another order, and no more.
const (
	relativeTolerance = 1e-6
	absoluteTolerance = 1e-9
)

// exactDigits is how many digits a float64 holds for certain. A longer integer is compared as text.
const exactDigits = 15

var (
	plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`) // "007" is a code
	timestamp   = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)[ T](\d\d:\d\d:\d\d.*)$`)
)

// cell is a value without the differences that do not matter: of type, padding or
// notation. The zero cell is NULL, and so is empty text.
type cell struct {
	numeric bool
	number  float64
	text    string
}

func newCell(v catalog.Value) cell {
	s := strings.TrimSpace(v.Text)
	switch {
	case v.NonFinite():
		return cell{}
	case v.Kind == catalog.KindBoolean && s == "true":
		return cell{numeric: true, number: 1}
	case v.Kind == catalog.KindBoolean:
		return cell{numeric: true}
	case v.Kind.Numeric() || plainNumber.MatchString(s):
		return numberCell(s)
	}
	if parts := timestamp.FindStringSubmatch(s); parts != nil {
		s = strings.TrimSuffix(parts[1]+" "+parts[2], " 00:00:00")
	}
	return cell{text: s}
}

func numberCell(s string) cell {
	number, err := strconv.ParseFloat(s, 64)
	if err != nil {
		return cell{text: s}
	}
	c := cell{numeric: true, number: number}
	if len(s) > exactDigits && !strings.ContainsAny(s, ".eE") {
		c.text = s
	}
	return c
}

// compare orders cells, and gives 0 for those that count as equal.
func (c cell) compare(other cell) int {
	switch {
	case c.numeric && !other.numeric:
		return -1
	case !c.numeric && other.numeric:
		return 1
	case !c.numeric:
		return strings.Compare(c.text, other.text)
	case !near(c.number, other.number):
		return cmp.Compare(c.number, other.number)
	case c.text != "" && other.text != "":
		return strings.Compare(c.text, other.text)
	default:
		return 0
	}
}

// near allows no tolerance between whole numbers, which are counts and ids.
func near(a, b float64) bool {
	if a == math.Trunc(a) && b == math.Trunc(b) {
		return a == b
	}
	return math.Abs(a-b) <= max(absoluteTolerance, relativeTolerance*max(math.Abs(a), math.Abs(b)))
}
