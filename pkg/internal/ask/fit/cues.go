package fit

import (
	"regexp"

	"flyquery/pkg/internal/text"
)

// Cue is a kind of wording that calls for a kind of SQL.
type Cue string

// The cues.
const (
	Negation     Cue = "negation"
	Both         Cue = "both"
	VersusAll    Cue = "comparison with an aggregate"
	MostCommon   Cue = "most or fewest"
	Threshold    Cue = "threshold"
	Breakdown    Cue = "breakdown"
	Superlative  Cue = "superlative"
	Sorting      Cue = "sorting"
	Counting     Cue = "count"
	Averaging    Cue = "average"
	Totalling    Cue = "total"
	Distinction  Cue = "distinct"
	Period       Cue = "period"
	RelativeTime Cue = "time counted from today"
)

var wordings = map[Cue]*regexp.Regexp{
	Negation:     regexp.MustCompile(`\b(no|not|never|without|except|neither|excluding|other than|\w+n t)\b`),
	Both:         regexp.MustCompile(`\b(both|shared|also)\b`),
	VersusAll:    regexp.MustCompile(`\b(than|above|below|over|under) (the |that of )?(average|mean|any|all|every)\b`),
	MostCommon:   regexp.MustCompile(`\b(most|fewest|least)\b|est (number|count|total)\b`),
	Threshold:    regexp.MustCompile(`\b(atleast|atmost|(more|fewer|less|greater) than|exactly|or (more|fewer|less)|only one|multiple)\b`),
	Breakdown:    regexp.MustCompile(`\b(each|per|corresponding)\b|([^d]|[^e]d) by\b`), // but not "managed by"
	Superlative:  regexp.MustCompile(`\b(\w{2,}[^rguv ]est|largest|longest|youngest|biggest|best|worst|most|least|top|bottom|max|min|maximum|minimum)\b`),
	Sorting:      regexp.MustCompile(`\b(ascending|descending|alphabetical\w*|sort|sorted|ordered by|order of|order by)\b`),
	Counting:     regexp.MustCompile(`\b(how many|(the|total) number of|count)\b`),
	Averaging:    regexp.MustCompile(`\b(average|avg|mean)\b`),
	Totalling:    regexp.MustCompile(`\b(total|sum)\b`),
	Distinction:  regexp.MustCompile(`\b(distinct|different|unique)\b`),
	RelativeTime: regexp.MustCompile(`\b(today|yesterday|tomorrow|ytd|mtd|ago|overdue|(year|quarter|month|week) to date|(this|last|past|previous|current|next)( \w+)? (day|week|month|quarter|year)s?)\b`),
	Period:       regexp.MustCompile(`\b(monthly|weekly|daily|yearly|(by|per|each|last|this) (month|week|quarter)|january|february|march|april|june|july|august|september|october|november|december)\b`),
}

// bound joins "at least" and "at most", so that they are not taken for superlatives.
var bound = regexp.MustCompile(`\bat (least|most)\b`)

// In reports whether a question has the cue.
func (c Cue) In(question string) bool {
	return wordings[c].MatchString(bound.ReplaceAllString(text.Fold(question), "at$1"))
}
