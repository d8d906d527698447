package profile

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"flyquery/pkg/internal/text"
)

// judged is how many values are enough to judge a column by.
const judged = 200

var (
	email = lazily(`[\w.+-]@[\pL\d-]+\.[\pL\d.-]*\pL\pL`)
	// unmistakable are an international or North American phone number, an IBAN,
	// and the identity numbers of the United States, Britain, Brazil and India.
	unmistakable = lazily(`^(?:\+\d[\d ().-]{7,}\d|(?:1[ -])?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4}(?: ?x\d+)?|\(\d{1,4}\) ?\d[\d .-]{5,}\d` +
		`|[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){3,7}(?: ?[A-Z\d]{1,3})?` +
		`|\d{3}-\d\d-\d{4}|[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]|\d{3}\.\d{3}\.\d{3}-\d\d|[A-Z]{5}\d{4}[A-Z])$`)
	longNumber   = lazily(`^[A-Za-z+(]{0,4}[ -]?\d(?:[ ()./-]{0,2}\d){5,}(?:-?[A-Za-z]{1,2}\d*)?$`)
	dateOrAmount = lazily(`^(?:\d{4}-\d\d-\d\d|\d+\.\d{1,2})$`)
	// numberNames say what a long number is.
	numberNames = lazily(`\b(?:(?:tele|cell|mobile|home|work)?phone(?:number|no)?|tel|telefon\w*|mobile|cell|fax|msisdn|whatsapp|ssn|sin|nin|nino|tin|cpf|dni|nif|bsn|pesel|aadhaa?r|passport|iban|pan` +
		`|social security|(?:national|tax|citizen) (?:id|insurance|number|no)|(?:account|acct|card|cc|licen[cs]e|routing|contact|nhs) (?:number|num|no|nr)|bank account|(?:credit|debit) card)\b`)
)

// lazily keeps the cost of compiling a pattern from the commands that never use it.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// LooksPersonal reports whether a column holds e-mail addresses, or phone, card,
// account or identity numbers, judging by its name and some of its values.
func LooksPersonal(name string, values []string) bool {
	if slices.ContainsFunc(values, func(v string) bool { return strings.Contains(v, "@") && email().MatchString(v) }) {
		return true
	}
	values = values[:min(len(values), judged)]
	named := numberNames().MatchString(strings.Join(text.NameWords(name), " "))
	alike, cards := 0, 0
	for _, value := range values {
		switch {
		case len(value) < 6 || len(value) > 42:
		case unmistakable().MatchString(value) || named && longNumber().MatchString(value) && !dateOrAmount().MatchString(value):
			alike++
		case isCardNumber(value):
			cards++
		}
	}
	// One long id in ten passes a card's check by chance.
	return alike*4 > len(values) || cards*2 > len(values)
}

func isCardNumber(value string) bool {
	digits := strings.ReplaceAll(strings.ReplaceAll(value, " ", ""), "-", "")
	if len(digits) < 13 || len(digits) > 19 || digits[0] < '2' || digits[0] > '6' || strings.Trim(digits, "0123456789") != "" {
		return false
	}
	sum := 0
	for i, digit := range slices.Backward([]byte(digits)) {
		n := int(digit - '0')
		if (len(digits)-i)%2 == 0 {
			n = n*2%10 + n/5
		}
		sum += n
	}
	return sum%10 == 0
}
