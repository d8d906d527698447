package why

import (
	"fmt"
	"testing"
	"time"

	"flyquery/pkg/internal/english"
)

var calendar = english.Calendar{Today: time.Date(2025, 8, 14, 0, 0, 0, 0, time.UTC), WeekStart: time.Monday}

func TestRead(t *testing.T) {
	t.Parallel()
	for question, want := range map[string]string{ // figure | direction | period | base | lag
		"why?":                                                       "|0|||",
		"And why is that?":                                           "|0|||",
		"what drove the increase":                                    "|1|||",
		"why so low?":                                                "|-1|||",
		"why did it drop in the West":                                "in the West|-1|||",
		"Why did revenue drop in July?":                              "revenue|-1|2000-07-01||",
		"why was July's revenue so low":                              "revenue|-1|2000-07-01||",
		"what drove revenue in July 2025":                            "revenue|0|2025-07-01||",
		"why were there fewer orders in June 2025":                   "orders|-1|2025-06-01||",
		"why did average revenue go up by 12% last month":            "average revenue|1|2025-07-01||",
		"what's behind the sharp fall in the drop rate in Q2 2025":   "drop rate|-1|2025-04-01||",
		"why did the drop rate rise":                                 "drop rate|1|||",
		"which region drove the growth in sales":                     "sales by region|1|||",
		"explain the change in profit from May 2025 to July 2025":    "profit|0|2025-07-01|2025-05-01|",
		"why is revenue in the West lower in July than in March":     "revenue in the West|-1|2000-07-01|2000-03-01|",
		"why has revenue fallen since May 2025":                      "revenue|-1||2025-05-01|",
		"why are sales down in July compared to last year":           "sales|-1|2000-07-01||year",
		"how come orders are up year over year":                      "orders|1|||year",
		"can you tell me why our margin declined between Q1 and Q2?": "margin|-1|2000-04-01|2000-01-01|",
		"why do customers cancel":                                    "",
		"why is the North lower than the South":                      "",
		"what caused the most delays":                                "",
		"what caused more than 5 delays":                             "",
		"which driver made more trips in July":                       "",
		"who drove in July":                                          "",
		"explain the orders table":                                   "",
		"revenue growth by month":                                    "",
	} {
		got := ""
		if q, ok := Read(question, calendar); ok {
			got = fmt.Sprintf("%s|%d|%s|%s|%s", q.Figure, q.Presumed, q.Period.From, q.Base.From, q.Lag)
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", question, got, want)
		}
	}
}
