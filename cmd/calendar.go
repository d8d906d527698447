package cmd

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

var calendarFacts = []factFlag{
	{name: "fiscal-year-start", help: "the first `month` of a fiscal year"},
	{name: "fiscal-year-named-by", help: "the `end` of a fiscal year whose calendar year names it", choices: "end start"},
	{name: "week-start", help: "the first `day` of a week"},
	{name: "time-zone", help: "the `zone` whose days count, as a name or an offset"},
}

func newCalendar(a *app) *cobra.Command {
	c := &cobra.Command{
		Use:     "calendar",
		Short:   "Show or set the fiscal year, the week's first day and the time zone",
		Long:    "Show or set the fiscal year, the week's first day and the time zone. An empty value takes one back.",
		Example: "  flyquery calendar --fiscal-year-start april --week-start sunday --time-zone America/Los_Angeles",
		Args:    cobra.NoArgs,
	}
	stated := addFactFlags(c, calendarFacts)
	c.RunE = func(c *cobra.Command, _ []string) error {
		if statements := stated(); len(statements) > 0 {
			return a.edit(c.Context(), func(w *flyquery.Workspace) (catalog.Edit, error) { return w.SetCalendar(c.Context(), statements...) })
		}
		known, err := a.catalog(c.Context())
		if err != nil {
			return err
		}
		return list(a, calendarLines(known.Calendar, a.settings.WeekStart), []string{"fact", "value", "basis", "reason"}, func(l calendarLine) []string {
			return []string{l.Fact, l.Value, string(l.Basis), l.Reason}
		})
	}
	return c
}

type calendarLine struct {
	Fact   string        `json:"fact"`
	Value  string        `json:"value"`
	Basis  catalog.Basis `json:"basis"`
	Reason string        `json:"reason"`
}

func calendarLines(c catalog.Calendar, weekStart string) []calendarLine {
	const byDefault = "default"
	namedBy := "end"
	if c.FiscalYearNamedByStart.Value {
		namedBy = "start"
	}
	if c.WeekStart.Known() {
		weekStart = c.WeekStart.Value.String()
	}
	month := strings.ToLower(max(c.FiscalYearStart.Value, time.January).String())
	return []calendarLine{
		{"fiscal_year_start", month, cmp.Or(c.FiscalYearStart.Basis, byDefault), c.FiscalYearStart.Reason},
		{"fiscal_year_named_by", namedBy, cmp.Or(c.FiscalYearNamedByStart.Basis, byDefault), c.FiscalYearNamedByStart.Reason},
		{"week_start", strings.ToLower(weekStart), cmp.Or(c.WeekStart.Basis, byDefault), ""},
		{"time_zone", cmp.Or(c.TimeZone.Value, "UTC"), cmp.Or(c.TimeZone.Basis, byDefault), c.TimeZone.Reason},
	}
}
