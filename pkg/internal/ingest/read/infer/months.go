package infer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/go-playground/locales"
	"github.com/go-playground/locales/cs"
	"github.com/go-playground/locales/da"
	"github.com/go-playground/locales/de"
	"github.com/go-playground/locales/de_AT"
	"github.com/go-playground/locales/es"
	"github.com/go-playground/locales/fi"
	"github.com/go-playground/locales/fr"
	"github.com/go-playground/locales/it"
	"github.com/go-playground/locales/nb"
	"github.com/go-playground/locales/nl"
	"github.com/go-playground/locales/pl"
	"github.com/go-playground/locales/pt"
	"github.com/go-playground/locales/ro"
	"github.com/go-playground/locales/ru"
	"github.com/go-playground/locales/sv"
	"github.com/go-playground/locales/tr"
	"golang.org/x/text/unicode/norm"

	"flyquery/pkg/internal/text"
)

// calendarNames are the names of months and weekdays in the main European languages, in lower case and without a final dot.
type calendarNames struct {
	months   map[string]time.Month
	weekdays []string
}

var europeanNames = sync.OnceValue(func() calendarNames {
	names := calendarNames{months: map[string]time.Month{"mrz": time.March}} // as Excel shortens März
	for _, language := range []locales.Translator{
		cs.New(), da.New(), de.New(), de_AT.New(), es.New(), fi.New(), fr.New(), it.New(),
		nb.New(), nl.New(), pl.New(), pt.New(), ro.New(), ru.New(), sv.New(), tr.New(),
	} {
		for month := time.January; month <= time.December; month++ {
			for _, name := range spellings(language.MonthWide(month), language.MonthAbbreviated(month)) {
				names.months[name] = month
			}
		}
		names.weekdays = append(names.weekdays, spellings(slices.Concat(language.WeekdaysWide(), language.WeekdaysAbbreviated())...)...)
	}
	names.months["mär"] = time.March
	return names
})

// spellings gives each name with its accents and without them.
func spellings(names ...string) (all []string) {
	for _, name := range names {
		name = strings.ToLower(strings.TrimSuffix(name, "."))
		plain := slices.DeleteFunc([]rune(norm.NFD.String(name)), unicode.IsMark)
		all = add(add(all, name), string(plain))
	}
	return all
}

// englishMonth puts the English abbreviation in place of a month's name, which must be the first word.
func englishMonth() respelling {
	const firstWord = `^(\PL*)(\pL+)\.?`
	pattern := regexp.MustCompile(firstWord)
	return respelling{
		text: func(value string) string {
			if parts := pattern.FindStringSubmatch(value); parts != nil {
				if month, ok := europeanNames().months[strings.ToLower(parts[2])]; ok {
					return parts[1] + month.String()[:3] + value[len(parts[0]):]
				}
			}
			return value
		},
		sql: func(cell string) string {
			months := europeanNames().months
			names := slices.Sorted(maps.Keys(months))
			english := make([]string, len(names))
			for i, name := range names {
				english[i] = months[name].String()[:3]
			}
			return fmt.Sprintf(`coalesce(regexp_extract(%s, '^\PL*') || [%s][list_position([%s], lower(regexp_extract(%[1]s, '\pL+')))] || regexp_replace(%[1]s, %[4]s, ''), %[1]s)`,
				cell, stringList(english), stringList(names), text.QuoteString(firstWord))
		},
	}
}

// withoutWeekday drops the name of a weekday from the start of a date.
func withoutWeekday() respelling {
	const opening = `^([\pL-]+)\.?,? +(?:(?:den|le|il) )?(\d\d?\D)`
	pattern := regexp.MustCompile(opening)
	// In "mar 5, 2024" the word is the month, and not the French for Tuesday: no month follows the day.
	const dated = `^\D+\d\d?(?:[./-]\d|[. ]+(?:de )?\pL{3}|er )`
	hasMonth := regexp.MustCompile(dated)
	return respelling{
		text: func(value string) string {
			if parts := pattern.FindStringSubmatch(value); parts != nil && hasMonth.MatchString(value) && slices.Contains(europeanNames().weekdays, strings.ToLower(parts[1])) {
				return parts[2] + value[len(parts[0]):]
			}
			return value
		},
		sql: func(cell string) string {
			return fmt.Sprintf(`CASE WHEN regexp_matches(%s, %s) AND lower(regexp_extract(%[1]s, %[3]s, 1)) IN (%[4]s) THEN regexp_replace(%[1]s, %[3]s, '\2') ELSE %[1]s END`,
				cell, text.QuoteString(dated), text.QuoteString(opening), stringList(europeanNames().weekdays))
		},
	}
}
