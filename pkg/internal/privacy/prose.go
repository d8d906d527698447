package privacy

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
)

// Text hides, in prose about a query, the literals that SQL has hidden so far, in any case.
func (p *Policy) Text(prose string) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var patterns []string
	placeholders := map[string]string{}
	for i, s := range slices.Backward(p.hidden) {
		value := strings.ToValidUTF8(strings.Trim(s.value, "% "), "\uFFFD")
		for _, form := range []string{value, strings.ReplaceAll(value, "'", "''")} {
			patterns = append(patterns, wholeWords(form))
			placeholders[strings.ToLower(form)] = placeholderOf(i)
		}
	}
	if len(patterns) == 0 {
		return prose
	}
	finder := regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
	finder.Longest()
	return finder.ReplaceAllStringFunc(prose, func(found string) string {
		return cmp.Or(placeholders[strings.ToLower(found)], "<hidden>")
	})
}

var wordStart, wordEnd = regexp.MustCompile(`^\w`), regexp.MustCompile(`\w$`)

// wholeWords keeps a short value such as "NY" from matching inside "company".
func wholeWords(value string) string {
	pattern := regexp.QuoteMeta(value)
	if wordStart.MatchString(value) {
		pattern = `\b` + pattern
	}
	if wordEnd.MatchString(value) {
		pattern += `\b`
	}
	return pattern
}

// engineError is a failure that knows whether its message may quote the data. Any other error is assumed to.
type engineError interface {
	error
	QuotesData() bool
}

// errorClass is how DuckDB's messages, and Trino's, begin.
var errorClass = regexp.MustCompile(`^[A-Za-z ]{1,30} Error:|^[A-Z_]{4,40}:`)

// Error words a query's failure as a model may see it.
func (p *Policy) Error(sql string, err error) string {
	p.SQL(sql) // finds the literals to hide
	message := WithoutExcerpt(err.Error())
	if known, ok := errors.AsType[engineError](err); ok && !known.QuotesData() || p.ShowsResult(sql) {
		return p.Text(message)
	}
	return cmp.Or(errorClass.FindString(message), "Error:") +
		" the query failed on a stored value, which is private. A cast or a function may not suit every row; TRY_CAST gives NULL where CAST fails."
}

// WithoutExcerpt drops an engine's excerpt of the query from its message. It adds nothing, and may stop in the middle of a literal.
func WithoutExcerpt(message string) string {
	message, _, _ = strings.Cut(message, "\nLINE ")
	return strings.TrimSpace(message)
}
