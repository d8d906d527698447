package catalog

import "time"

// Calendar says how a workspace counts time. The zero Calendar has calendar years, and days in UTC.
type Calendar struct {
	FiscalYearStart Fact[time.Month] `json:"fiscal_year_start,omitzero"`
	// FiscalYearNamedByStart says that April 2024 to March 2025 is FY2024, not FY2025.
	FiscalYearNamedByStart Fact[bool]         `json:"fiscal_year_named_by_start,omitzero"`
	WeekStart              Fact[time.Weekday] `json:"week_start,omitzero"`
	// TimeZone is an IANA name, or an offset such as -08:00. A timestamp that has a zone falls on its day there.
	TimeZone Fact[string] `json:"time_zone,omitzero"`
}

// FiscalYear gives the first day of the fiscal year that has this name.
func (c Calendar) FiscalYear(name int) time.Time {
	month := max(c.FiscalYearStart.Value, time.January)
	if month > time.January && !c.FiscalYearNamedByStart.Value {
		name--
	}
	return time.Date(name, month, 1, 0, 0, 0, 0, time.UTC)
}

// FiscalYearOf names the fiscal year that holds a day.
func (c Calendar) FiscalYearOf(day time.Time) int {
	name := day.Year() + 1
	for first := c.FiscalYear(name); day.Year() < first.Year() || day.Year() == first.Year() && day.Month() < first.Month(); first = c.FiscalYear(name) {
		name--
	}
	return name
}
