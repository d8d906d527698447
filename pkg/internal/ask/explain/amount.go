package explain

import (
	"flyquery/internal/unit"
	"flyquery/pkg/catalog"
)

// Amount writes a number as a summary does.
func Amount(n float64, of catalog.Unit) string {
	return unit.Mark(grouped(rounded(n*unit.Scale(of))), of)
}
