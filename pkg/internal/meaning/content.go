package meaning

import (
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/text"
)

// placeholders stand for a missing value. "None" is not among them, since it is often an answer.
var placeholders = strings.Split("n/a,n.a.,#n/a,na,nan,null,unknown,not available,not applicable,not specified,not provided,"+
	"not recorded,not known,unspecified,undefined,missing,no data,tbd,tbc,(blank),(not set),-,--,---,—,–,?,??,..", ",")

func (f *field) findPlaceholders() {
	if f.Kind != catalog.KindText || f.referred {
		return
	}
	values := f.values()
	found := where(values, func(v string) bool { return slices.Contains(placeholders, strings.ToLower(v)) })
	// Among other codes, NA is North America, Namibia or sodium; beside a plus, a minus is a sign.
	coded := f.words.has("region", "continent", "country", "market", "territory", "element", "symbol") || every(values, isCode)
	found = slices.DeleteFunc(found, func(v string) bool {
		return coded && strings.EqualFold(v, "na") || v == "-" && slices.Contains(values, "+")
	})
	if len(found) > 0 {
		offer(&f.Meaning.Missing, found, catalog.Shown, "")
	}
}

func isCode(v string) bool { return len(v) <= 5 && v == strings.ToUpper(v) && v != strings.ToLower(v) }

// layout is a format of a date or a time, in both strptime's notation and Go's.
type layout struct{ strptime, reference string }

var dateLayouts = []layout{
	{"%Y-%m-%d", time.DateOnly}, {"%b-%Y", "Jan-2006"}, {"%b %Y", "Jan 2006"}, {"%B %Y", "January 2006"}, {"%Y-%m", "2006-01"},
	{"%Y/%m", "2006/01"}, {"%m/%Y", "01/2006"}, {"%d %B %Y", "2 January 2006"}, {"%d %b %Y", "2 Jan 2006"}, {"%d-%b-%Y", "2-Jan-2006"},
	{"%B %d, %Y", "January 2, 2006"}, {"%b %d, %Y", "Jan 2, 2006"}, {"%d.%m.%Y", "2.1.2006"}, {"%m/%d/%Y", "1/2/2006"}, {"%d/%m/%Y", "2/1/2006"},
}

var clockLayouts = []layout{{"%H:%M", "15:04"}, {"%H:%M:%S", time.TimeOnly}, {"%I:%M %p", "3:04 PM"}, {"%I:%M:%S %p", "3:04:05 PM"}, {"%I:%M%p", "3:04PM"}}

func (l layout) fits(v string) bool {
	_, err := time.Parse(l.reference, strings.ToUpper(v))
	return err == nil
}

var (
	plainNumber     = regexp.MustCompile(`^[-+]?((0|[1-9]\d*)(\.\d*)?|\.\d+)$`)
	formattedNumber = regexp.MustCompile(`^[-+(]?\p{Sc}?\d[\d., ]*[%)]?$`)
	hoursAndMinutes = regexp.MustCompile(`^\d+:[0-5]\d(:[0-5]\d(\.\d+)?)?$`)
	durationCues    = cues("duration elapsed spent length hour runtime worked wait handle handling lap split pace logged tracked downtime talk hold")
)

// findContent finds text that mostly holds numbers, dates, times or lists.
func (s *study) findContent(ctx context.Context, f *field) error {
	lasting := f.words.has(durationCues...)
	switch kind := strings.ToUpper(f.Type); {
	case strings.HasPrefix(kind, "INTERVAL"):
		offer(&f.Meaning.Holds, catalog.Content{Form: catalog.FormDuration}, catalog.Shown, "")
	case f.Kind == catalog.KindOther && strings.HasPrefix(kind, "TIME") && lasting:
		guess(&f.Meaning.Holds, catalog.Content{Form: catalog.FormDuration})
	case f.Kind == catalog.KindOther && strings.HasPrefix(kind, "TIME"):
		guess(&f.Meaning.Holds, catalog.Content{Form: catalog.FormClock})
	case f.Kind == catalog.KindText && !f.refers && !f.referred && s.Load.Types[f.Name] != "text":
		if content := s.contentOf(f, lasting); content.Form != "" {
			offer(&f.Meaning.Holds, content, catalog.Shown, "")
		}
	}
	if f.Kind != catalog.KindText || f.Meaning.Holds.Value.Form != catalog.FormNumber {
		return nil
	}
	return s.countNotes(ctx, f)
}

func (s *study) contentOf(f *field, lasting bool) catalog.Content {
	cells := f.filled()
	if len(where(cells, func(v string) bool { return strings.ContainsAny(v, "0123456789") }))*2 < len(cells) {
		return f.list()
	}
	if f.mostlyNumbers(cells) {
		return catalog.Content{Form: catalog.FormNumber}
	}
	clock, clocks := bestLayout(clockLayouts, cells)
	if spans := len(where(cells, hoursAndMinutes.MatchString)); most(spans, cells) && (lasting || spans > clocks) {
		return catalog.Content{Form: catalog.FormDuration, Notes: s.scaled(len(cells) - spans)}
	}
	if most(clocks, cells) {
		return catalog.Content{Form: catalog.FormClock, Layout: clock.strptime, Notes: s.scaled(len(cells) - clocks)}
	}
	if date, dates := bestLayout(dateLayouts, cells); most(dates, cells) && !f.identifies() {
		return catalog.Content{Form: catalog.FormDate, Layout: date.strptime, Notes: s.scaled(len(cells) - dates)}
	}
	return f.list()
}

// filled gives the sample's cells that hold a value, or the profile's values when there is no sample.
func (f *field) filled() []string {
	if f.cells == nil {
		return f.values()
	}
	return where(f.cells, func(v string) bool { return v != "" && !slices.Contains(f.Meaning.Missing.Value, v) })
}

func most(n int, cells []string) bool { return n > 0 && n*5 >= len(cells)*3 }

// scaled turns a count in the sample into one for the table.
func (s *study) scaled(n int) int64 {
	return int64(math.Round(float64(n) * float64(s.Rows) / float64(max(s.sampled, 1))))
}

// mostlyNumbers reports whether 80% of the cells are numbers, or half if the column is named like a measure.
// It refuses a column with "1,200" or "007" in it, since a plain cast would lose the first and change the second.
func (f *field) mostlyNumbers(cells []string) bool {
	numbers := len(where(cells, plainNumber.MatchString))
	if numbers == 0 || english.Identifier.In(f.words) || english.Nominal.In(f.words) ||
		slices.ContainsFunc(cells, func(v string) bool { return formattedNumber.MatchString(v) && !plainNumber.MatchString(v) }) {
		return false
	}
	if english.Additive.In(f.words) || english.Level.In(f.words) {
		return numbers*2 >= len(cells)
	}
	return numbers*5 >= len(cells)*4 && !english.Label.In(f.words)
}

// bestLayout gives the layout that fits the most cells, and how many. Where day and month could be swapped, it gives none.
func bestLayout(layouts []layout, cells []string) (best layout, fitting int) {
	const glance = 20
	for _, l := range layouts {
		if !slices.ContainsFunc(cells[:min(len(cells), glance)], l.fits) {
			continue
		}
		switch n := len(where(cells, l.fits)); {
		case n > fitting:
			best, fitting = l, n
		case n == fitting && l.strptime == "%d/%m/%Y":
			return layout{}, 0
		}
	}
	return best, fitting
}

// list finds a mark that a good part of the values hold, as lists would. Names and addresses are no lists.
func (f *field) list() catalog.Content {
	if english.Label.In(f.words) || f.words.has("address", "comment", "note", "location") {
		return catalog.Content{}
	}
	values := f.values()
	for _, mark := range []string{", ", ",", "|", "; ", ";"} {
		lists := where(values, func(v string) bool { return strings.Contains(v, mark) && !formattedNumber.MatchString(v) })
		if len(lists) > 1 && len(lists)*5 >= len(values) {
			return catalog.Content{Form: catalog.FormList, Layout: mark}
		}
	}
	return catalog.Content{}
}

// countNotes counts the cells of a column of numbers that hold neither a number nor a placeholder.
func (s *study) countNotes(ctx context.Context, f *field) error {
	notes := &f.Meaning.Holds.Value.Notes
	if !s.scannable() {
		*notes = s.scaled(len(where(f.filled(), func(v string) bool { return math.IsNaN(number(v)) })))
		return nil
	}
	result, err := s.Runner.Run(ctx, fmt.Sprintf("SELECT count(*) FROM %s WHERE %s NOT IN (%s) AND TRY_CAST(%[2]s AS DOUBLE) IS NULL",
		s.sql(), f.sql(), quoted(append([]string{""}, f.Meaning.Missing.Value...))), 1)
	if err == nil {
		*notes = int64(number(result.Rows[0][0].Text))
	}
	return err
}

func quoted(values []string) string {
	literals := make([]string, len(values))
	for i, v := range values {
		literals[i] = text.QuoteString(v)
	}
	return strings.Join(literals, ", ")
}

var usStates = cues("AL AK AZ AR CA CO CT DE DC FL GA HI ID IL IN IA KS KY LA ME MD MA MI MN MS MO MT NE NV NH NJ NM NY NC ND OH OK OR PA PR RI SC SD TN TX UT VT VA WA WV WI WY")

// findCode finds a column of public codes. Any two letters may be some country's, so it takes a telling name or many values.
func (f *field) findCode() {
	if f.Kind != catalog.KindText || len(f.Profile.Values) == 0 || len(f.Profile.Values[0]) > len("unknown") {
		return
	}
	values := f.values()
	fits := func(valid func(string) bool, enough int, names ...string) bool {
		n := len(where(values, func(v string) bool { return valid(strings.ToUpper(v)) }))
		return n > 0 && n*10 >= len(values)*9 && (f.words.has(names...) || n >= enough && n == len(values))
	}
	switch {
	case fits(isCurrency, 3, "currency", "cur", "curr"):
		offer(&f.Meaning.Code, catalog.CodeCurrency, catalog.Shown, "")
	case !f.words.has("country") && fits(func(v string) bool { return usStates.has(v) }, 6, "state", "st"):
		offer(&f.Meaning.Code, catalog.CodeUSState, catalog.Shown, "")
	case !f.words.has("state") && fits(isCountry, 10, "country", "nation", "nationality", "ctry", "iso"):
		offer(&f.Meaning.Code, catalog.CodeCountry, catalog.Shown, "")
	}
}

func isCurrency(code string) bool {
	unit, err := currency.ParseISO(code)
	return err == nil && unit != currency.XXX
}

func isCountry(code string) bool {
	region, err := language.ParseRegion(code)
	return err == nil && isCode(code) && region.IsCountry()
}
