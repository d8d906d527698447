package infer

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"flyquery/pkg/internal/text"
)

// respelling rewrites a value into a form that the parsers know, as "450 Dr" into "-450".
// Its two functions must agree: text works on the evidence, and sql on every row.
type respelling struct {
	name string // by which a finding asks whether it was used
	text func(value string) string
	sql  func(cell string) string
}

// replacing respells the first match of a pattern. In the replacement, \1 is the first group.
func replacing(name, pattern, replacement string) respelling {
	compiled := regexp.MustCompile(pattern)
	template := strings.NewReplacer(`\1`, "${1}", `\2`, "${2}", `\3`, "${3}", `\4`, "${4}").Replace(replacement)
	return respelling{
		name: name,
		text: func(value string) string {
			at := compiled.FindStringSubmatchIndex(value)
			if at == nil {
				return value
			}
			return value[:at[0]] + string(compiled.ExpandString(nil, template, value, at)) + value[at[1]:]
		},
		sql: func(cell string) string {
			return fmt.Sprintf("regexp_replace(%s, %s, %s)", cell, text.QuoteString(pattern), text.QuoteString(replacement))
		},
	}
}

// respellings are applied in their order.
type respellings []respelling

func (all respellings) text(value string) string {
	for _, r := range all {
		value = r.text(value)
	}
	return value
}

func (all respellings) sql(cell string) string {
	for _, r := range all {
		const parameter = "respelled"
		if value := r.sql(parameter); strings.Count(value, parameter) > 1 { // a lambda works the cell out only once
			cell = fmt.Sprintf("list_transform([%s], lambda %s: %s)[1]", cell, parameter, value)
		} else {
			cell = r.sql(cell)
		}
	}
	return cell
}

// longestRespelled spares prose the cost of being respelled.
const longestRespelled = 100

// needed keeps those that change one of some values.
func (all respellings) needed(values []string) respellings {
	used := make([]bool, len(all))
	for _, value := range values {
		for i, r := range all {
			next := r.text(value)
			used[i], value = used[i] || next != value, next
		}
	}
	var needed respellings
	for i, r := range all {
		if used[i] {
			needed = append(needed, r)
		}
	}
	return needed
}

func (all respellings) has(name string) bool {
	return slices.ContainsFunc(all, func(r respelling) bool { return r.name == name })
}

// formulaQuotes undoes ="0123", with which an export keeps a spreadsheet from dropping the zero.
var formulaQuotes = sync.OnceValue(func() respelling { return replacing("", `(?s)^\s*="(.*)"\s*$`, `\1`) })

// mapping is what the user said of a column's spellings.
func mapping(spellings map[string]string) respelling {
	return respelling{
		text: func(value string) string {
			if now, ok := spellings[strings.Trim(value, spaces)]; ok {
				return now
			}
			return value
		},
		sql: func(cell string) string {
			cases := ""
			for _, old := range slices.Sorted(maps.Keys(spellings)) {
				cases += fmt.Sprintf(" WHEN %s THEN %s", text.QuoteString(old), text.QuoteString(spellings[old]))
			}
			return fmt.Sprintf("CASE %s%s ELSE %s END", trim(cell), cases, cell)
		},
	}
}

// The respellings that findings ask about.
const (
	debitMark  = "Dr"
	creditMark = "Cr"
	flagged    = "flag"
	mixedMarks = "marks"
	sharedZone = "zone"
)

// amount matches a number with its currency, before a mark of debit or credit.
const amount = `^(.*\d(?:\s?\p{Sc})?)\s*`

var (
	numberSpellings = sync.OnceValue(func() respellings {
		return respellings{
			replacing("", `^'([-+])`, `\1`), // which keeps a spreadsheet from seeing a formula
			replacing(debitMark, amount+`\(?(?i:dr|db)\.?\)?$|^(?i:dr)\.?\s*(\d.*)$`, `-\1\2`),
			replacing(creditMark, amount+`\(?(?i:cr)\.?\)?$|^(?i:cr)\.?\s+(\d.*)$`, `\1\2`),
		}
	})
	// ledgerLetters are D and C, or the German S and H. They are read only after cents, in a column that is known to hold money.
	ledgerLetters = sync.OnceValue(func() respellings {
		return respellings{replacing(debitMark, `^(.*[.,]\d\d) ?[DS]$`, `-\1`), replacing(creditMark, `^(.*[.,]\d\d) ?[CH]$`, `\1`)}
	})
	negativeCredit = sync.OnceValue(func() respelling {
		return replacing(creditMark, amount+`\(?(?i:cr|c|h)\.?\)?$|^(?i:cr)\.?\s+(\d.*)$`, `-\1\2`)
	})
	// statusFlags are Eurostat's: e for estimated, p for provisional and so on. A colon is a missing value.
	statusFlags = sync.OnceValue(func() respelling { return replacing(flagged, `^(.*\d|:) @?[bcdefmnprsuzCN]{1,4}$`, `\1`) })
)

// toMark respells a number that can only have the other decimal mark.
func toMark(mark string) respelling {
	other, group := ",", `\.`
	if mark == comma {
		other, group = `\.`, ","
	}
	pattern := fmt.Sprintf(`^[^\d.,]*(?:\d+%s(?:\d\d?|\d{4,})|(?:0|\d{4,}|\d{1,3}(?:[%s ]\d{3})+)%[1]s\d+|\d{1,3}(?:%[2]s\d{3}){2,})[^\d.,]*$`, other, group)
	compiled, swap := regexp.MustCompile(pattern), strings.NewReplacer(",", ".", ".", ",")
	return respelling{
		name: mixedMarks,
		text: func(value string) string {
			if compiled.MatchString(value) {
				return swap.Replace(value)
			}
			return value
		},
		sql: func(cell string) string {
			return fmt.Sprintf("CASE WHEN regexp_matches(%s, %s) THEN translate(%[1]s, ',.', '.,') ELSE %[1]s END", cell, text.QuoteString(pattern))
		},
	}
}

var (
	halfDays = sync.OnceValue(func() respellings {
		return respellings{replacing("", `(\d)[ \x{a0}\x{202f}]?([AaPp])\. ?([Mm])\.`, `\1 \2\3`), replacing("", `^((?:.*[ T])?\d\d?) ?([AaPp][Mm])\b`, `\1:00 \2`)}
	})
	dateSpellings = sync.OnceValue(func() respellings {
		return slices.Concat(halfDays(), respellings{
			replacing("", `(\d) ?(?:\([A-Z][^()]+\)|\[\w+[/\w-]*\])$`, `\1`), // a zone's name after its offset
			replacing("", `^(\pL{3} \pL{3}) +(\d\d?) (\d\d:\d\d:\d\d(?: \S+)?) (\d{4})$`, `\1 \2 \4 \3`),
			replacing("", `(GMT|UTC)([-+])(\d(?::\d\d)?)$`, `\1\20\3`),
			withoutWeekday(),
			replacing("", `^(\d\d?)(?:er|º|°) `, `\1 `),
			replacing("", `^(\d\d?) de (\pL+\.?) del? `, `\1 \2 `),
			replacing("", `(\d) ?[rг]?\.( \d\d?:|$)`, `\1\2`),
			replacing("", `(\d),? (?:um|à|om|alle|às|a las|kl\.?|klo|-) (\d\d?:)`, `\1 \2`),
			replacing("", `(:\d\d) (?:Uhr|uur|h)$`, `\1`),
			englishMonth(),
		}, zoneSpellings())
	})
)

// zoneSpellings put an offset, or the name of a place, where a time ends in a zone's abbreviation.
func zoneSpellings() (all respellings) {
	for _, zone := range []struct{ name, names, meaning string }{
		{"", "HST", "-10:00"}, {"", "AKST", "-09:00"}, {"", "PST|AKDT", "-08:00"}, {"", "MST|PDT", "-07:00"}, {"", "MDT", "-06:00"},
		{"", "EST|CDT", "-05:00"}, {"", "EDT", "-04:00"}, {"", "NST", "-03:30"}, {"", "ADT|BRT|ART", "-03:00"}, {"", "NDT", "-02:30"},
		{"", "WET", "+00:00"}, {"", "CET|MEZ|MET|BST|WEST|WAT", "+01:00"}, {"", "CEST|MESZ|MEST|EET|SAST", "+02:00"}, {"", "EEST|MSK|EAT|TRT", "+03:00"},
		{"", "PKT", "+05:00"}, {"", "ICT|WIB", "+07:00"}, {"", "SGT|HKT|AWST|PHT|MYT", "+08:00"}, {"", "JST|KST", "+09:00"}, {"", "ACST", "+09:30"},
		{"", "AEST", "+10:00"}, {"", "ACDT", "+10:30"}, {"", "AEDT", "+11:00"}, {"", "NZST", "+12:00"}, {"", "NZDT", "+13:00"},
		{"", "PT", "America/Los_Angeles"}, {"", "MT", "America/Denver"}, {"", "CT", "America/Chicago"}, {"", "ET", "America/New_York"},
		{sharedZone, "CST", "-06:00"}, {sharedZone, "AST", "-04:00"}, {sharedZone, "IST", "+05:30"},
	} {
		all = append(all, replacing(zone.name, `(:\d\d(?:[.,]\d+)?(?:\PL?[AaPp][Mm])?) ?\(?(?:`+zone.names+`)\)?$`, `\1 `+zone.meaning))
	}
	return all
}
