package meaning

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// period is what a header such as "Sales 2021" says.
type period struct {
	series series
	label  string
}

// series is what the headers of one measure's periods share.
type series struct {
	measure, unit string
	kind          catalog.Kind
}

var (
	yearInName    = regexp.MustCompile(`\b(?:(?:fy|y|yr|year|column) )?((?:19|20)\d\d)\b`)
	monthInName   = regexp.MustCompile(`\b(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\b`)
	quarterInName = regexp.MustCompile(`\b(?:q|qtr|quarter) (\d+)\b`)
	numericMonth  = regexp.MustCompile(`\b((?:19|20)\d\d) (?:m )?(0[1-9]|1[0-2])(?: ([0-3]\d))?\b`)
)

// periodOf reads a column's name as a measure and a period.
func periodOf(c *catalog.Column) (p period, ok bool) {
	rest := strings.Join(text.NameWords(c.Name), " ")
	take := func(pattern *regexp.Regexp) string {
		found := pattern.FindStringSubmatch(rest)
		if found == nil {
			return ""
		}
		rest = strings.Replace(rest, found[0], "", 1)
		return found[1]
	}
	if date := numericMonth.FindStringSubmatch(rest); date != nil {
		take(numericMonth)
		p = period{series{unit: "month", kind: catalog.KindDate}, date[1] + "-" + date[2] + "-" + cmp.Or(date[3], "01")}
		if date[3] != "" {
			p.series.unit = "date"
		}
	} else {
		p = namedPeriod(take(yearInName), take(monthInName), take(quarterInName))
	}
	p.series.measure = strings.Join(strings.Fields(rest), "_")
	return p, p.label != ""
}

func namedPeriod(year, monthName, quarter string) period {
	month, _ := time.Parse("Jan", monthName[:min(len(monthName), len("Jan"))])
	switch {
	case monthName != "" && year != "":
		return period{series{unit: "month", kind: catalog.KindDate}, year + month.Format("-01-02")}
	case monthName != "":
		return period{series{unit: "month", kind: catalog.KindText}, month.Format("January")}
	case quarter != "":
		return period{series{unit: "quarter", kind: catalog.KindText}, strings.TrimSpace(year + " Q" + quarter)}
	default:
		return period{series{unit: "year", kind: catalog.KindInteger}, year}
	}
}

// findPeriods finds the largest set of numbers whose headers differ only in a period.
func (s *study) findPeriods() {
	sets := map[series][]*catalog.Column{}
	var best series
	for _, f := range s.fields {
		if p, ok := periodOf(f.Column); ok && f.Kind.Numeric() {
			if sets[p.series] = append(sets[p.series], f.Column); len(sets[p.series]) > len(sets[best]) {
				best = p.series
			}
		}
	}
	periods := periodsOf(s.Table, sets[best])
	survey := best.unit == "quarter" && (len(periods.Labels) < 4 || slices.ContainsFunc(periods.Labels, func(q string) bool { return q == "Q5" }))
	if len(periods.Columns) < 2 || survey || !offer(&s.Meaning.Periods, periods, catalog.Shown, "the headers are periods") {
		return
	}
	for _, name := range periods.Columns {
		f := s.field(name)
		f.Meaning.Flag = catalog.Fact[catalog.Flag]{}
		offer(&f.Meaning.Role, catalog.RoleMeasure, catalog.Shown, "")
	}
}

// periodsOf describes columns as periods. Where their headers are not all of one series, the headers are the labels.
func periodsOf(t *catalog.Table, columns []*catalog.Column) catalog.Periods {
	if len(columns) == 0 {
		return catalog.Periods{}
	}
	lead, _ := periodOf(columns[0])
	alike := every(columns, func(c *catalog.Column) bool { p, ok := periodOf(c); return ok && p.series == lead.series })
	if !alike {
		lead.series = series{unit: "period", kind: catalog.KindText}
	}
	periods := catalog.Periods{Period: lead.series.unit, Kind: lead.series.kind, Measure: cmp.Or(lead.series.measure, t.Name)}
	for _, c := range columns {
		p, _ := periodOf(c)
		if !alike {
			p.label = cmp.Or(c.Header, c.Name)
		}
		periods.Columns, periods.Labels = append(periods.Columns, c.Name), append(periods.Labels, p.label)
	}
	for _, name := range []*string{&periods.Period, &periods.Measure} {
		for t.Column(*name) != nil {
			*name += "_value"
		}
	}
	return periods
}
