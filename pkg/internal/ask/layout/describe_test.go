package layout

import (
	"testing"

	"flyquery/pkg/catalog"
)

func TestTitlesAndUnitsFollowFromTheSQL(t *testing.T) {
	t.Parallel()
	euros := catalog.Unit{Kind: catalog.UnitMoney, Name: "EUR"}
	money := catalog.ColumnMeaning{Unit: catalog.Fact[catalog.Unit]{Value: euros}}
	cat := &catalog.Catalog{Tables: []catalog.Table{{Name: "sales", Columns: []catalog.Column{
		{Name: "shop", Kind: catalog.KindText}, {Name: "day", Kind: catalog.KindDate}, {Name: "units", Kind: catalog.KindInteger}, {Name: "fx_rate", Kind: catalog.KindFloat},
		{Name: "price", Kind: catalog.KindDecimal, Meaning: money}, {Name: "cost", Kind: catalog.KindDecimal, Meaning: money},
	}}}}
	for _, c := range []struct {
		measure, name, rest, title string
		unit                       catalog.Unit
	}{
		{"sum(price * units)", "net_sales", "WHERE day >= DATE '2024-07-01' AND day < DATE '2024-10-01' GROUP BY 1", "Net sales by shop, Q3 2024", euros},
		{"sum(price) / count(*)", "per_sale", "WHERE shop IN ('A', 'B') GROUP BY 1", "Per sale by shop (shop: A, B)", euros},
		{"count(price)", "priced", "GROUP BY 1 ORDER BY 2 DESC LIMIT 3", "Top 3 shops by priced", catalog.Unit{}},
		{"100.0 * sum(cost) / sum(price)", "costs", "GROUP BY 1", "Costs by shop", percent},
		{"sum(price - cost) / sum(price)", "margin", "GROUP BY 1", "Margin by shop", fraction},
		{"sum(price) / sum(cost)", "multiple", "GROUP BY 1", "Multiple by shop", catalog.Unit{}},
		{"sum(price * fx_rate)", "converted", "WHERE units > (SELECT 1) GROUP BY 1", "", catalog.Unit{}},
	} {
		fields := []catalog.Field{{Name: "shop", Kind: catalog.KindText}, {Name: c.name, Kind: catalog.KindFloat}}
		s := OfSQL("SELECT shop, "+c.measure+" AS "+c.name+" FROM sales "+c.rest, fields, cat)
		if title, unit := s.Title(""), s.WithUnits()[1].Unit; title != c.title || unit != c.unit {
			t.Errorf("%s: got %q, in %v", c.measure, title, unit)
		}
	}
}
