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
