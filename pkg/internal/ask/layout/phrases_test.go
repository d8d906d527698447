package layout

import (
	"testing"

	"flyquery/pkg/catalog"
)

func TestPhrasesLeaveTheQuestion(t *testing.T) {
	t.Parallel()
	type p = catalog.Presentation
	cat := &catalog.Catalog{Tables: []catalog.Table{{Name: "fields", Columns: []catalog.Column{{Name: "graph_size"}}}}}
	for _, c := range []struct {
		question, rest string
		want           p
	}{
		{"sales by region and year as a pivot", "sales by region and year", p{Pivot: true}},
		{"Pivot table of sales by region and year, with totals", "sales by region and year", p{Pivot: true, Total: true}},
		{"sales by region and year as a pivot with a total row?", "sales by region and year", p{Pivot: true, Total: true}},
		{"add a total row", "", p{Total: true}},
		{"Now add a total", "", p{Total: true}},
		{"top 7 and other", "", p{Top: 7}},
		{"sales by city, top five plus the rest as Other, as a pie chart", "sales by city", p{Top: 5, Chart: catalog.ChartPie}},
		{"top 3 cities by sales and other", "top 3 cities by sales", p{Top: 3}},
		{"top 3 cities and others by sales", "top 3 cities by sales", p{Top: 3}},
		{"show me a bar chart of sales by city", "sales by city", p{Chart: catalog.ChartBar}},
		{"sales by month and city as stacked bars", "sales by month and city", p{Chart: catalog.ChartStacked}},
		{"show that as a heat map", "", p{Chart: catalog.ChartHeatMap}},
		{"plot sales by month", "sales by month", p{Chart: catalog.ChartAuto}},
		{"histogram of price", "distribution of price", p{Chart: catalog.ChartHistogram}},
		{"scatter plot of price vs pages", "price and pages", p{Chart: catalog.ChartScatter}},
		{`sales by city titled "Where we sell"`, "sales by city", p{Title: "Where we sell"}},
	} {
		var got p
		rest, change := Read(c.question, cat)
		if change != nil {
			change(&got)
		}
		if rest != c.rest || got != c.want {
			t.Errorf("%s: got %q, %+v", c.question, rest, got)
		}
	}
	for _, question := range []string{
		"total sales by region", "orders with a total over 100", "customers with totals above 50", "graph size by field", "sales of pie",
		`orders of "life as a pie chart"`, "top 5 products in Books and Other Media", "count and total", "order id and line total", "sales by product line",
	} {
		if rest, change := Read(question, cat); rest != question || change != nil {
			t.Errorf("%s: became %q", question, rest)
		}
	}
}
