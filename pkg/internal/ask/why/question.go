package why

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// Question is what the words of a why say, apart from any data.
type Question struct {
	// Figure is the rest of the words, for the planner: "revenue in the West". It may be empty.
	Figure string
	// Follows says that the words name no figure of their own, and lean on the answer before.
	Follows bool
	Comparison
	Assumptions []string
}

// Direction is the way that a figure moves.
type Direction int

// The directions. The zero Direction is either.
const (
	Down Direction = -1
	Up   Direction = 1
)

// pattern compiles on first use, so that it does not slow the start of every command.
func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + expr) })
}

const (
	drives   = `drove|drives?|(?:is|was|are|were) driving|(?:has|have) driven|caused|causes|(?:is|was|are|were) causing|explains?|explained|led to|(?:is|was|are|were|lies) (?:behind|responsible for)|account(?:s|ed)? for|contribut(?:es?|ed)(?: the)?(?: most)? to`
	against  = `compared (?:to|with)|relative to|vs\.?|versus|than(?: in)?|against|from|since`
	unitName = `(year|quarter|month|week|day|period)`
	falls    = `drop(?:s|ped|ping)?(?: off)?|fall(?:s|en|ing)?(?: off)?|fell(?: off)?|declin(?:e[sd]?|ing)|decreas(?:e[sd]?|ing)|dip(?:s|ped)?|shr[iau]nk(?:ing)?|slump(?:ed)?|plunged?|plummet(?:ed)?|tank(?:ed)?|crash(?:ed)?|collapsed?|slow(?:ed)? ?down|downturn|reduction|shortfall|down|lower|fewer|less|smaller|weaker`
	rises    = `ris(?:e[sn]?|ing)|rose|increas(?:e[sd]?|ing)|grow(?:s|n|th|ing)?|grew|jump(?:s|ed)?|spik(?:e[sd]?|ing)|surge[sd]?|climb(?:s|ed|ing)?|soar(?:ed)?|doubled?|tripled?|uptick|up|higher|more|bigger|larger|stronger`
	moves    = `chang(?:e[sd]?|ing)|moved?|movement|swing|shift(?:ed)?|differen(?:t|ce)|variance|improve(?:d|ment)?|worsen(?:ed)?|worse|better`
)

var (
	courtesy = pattern(`^(?:(?:and|so|but|ok|okay|please|can you|could you|tell me|show me|i wonder|do you know|help me understand)\b[ ,]*)+`)
	// opening captures the dimension of "which region drove".
	opening = pattern(`^(?:(?:explain )?why(?:['’]s)?|how come|explain|what(?:['’]s) (?:behind|driving|causing)|` +
		`(?:what(?:['’]s| is| was| are| were) )?(?:the )?(?:main |biggest |key )?(?:reasons? (?:for|behind|why)|causes? of|drivers? (?:of|behind))|` +
		`what (?:happened(?: to| with)?|changed(?: in| with)?)|what made|(?:what|who|which) (?:([\pL ]+?) )??(?:` + drives + `))(?:\b|$)`)
	// singlesOut is an opening that needs a noun such as "drop", since "which driver drove more miles" is no why.
	singlesOut = pattern(`^(?:who|which)\b`)
	noun       = pattern(`\b(?:drop|fall|decline|decrease|dip|slump|shortfall|reduction|rise|increase|growth|jump|spike|surge|change|swing|variance)\b`)
	// tellsOfChange is an opening that needs no word such as "drop", given a period.
	tellsOfChange = pattern(`^what (?:happened|changed|drove)`)

	change     = pattern(`\b(?:(?:go(?:es|ne|ing)?|went|c[oa]me|get|got) )?(?:(` + falls + `)|(` + rises + `)|` + moves + `)\b`)
	changeNoun = pattern(`\b(?:the|an?|this|that) (?:\w+ )?(?:(` + falls + `)|(` + rises + `)|` + moves + `) (?:in|of)\b`)
	// state speaks of a change only beside a period or after an answer: "why was July so low".
	state = pattern(`\b(?:(low|weak|few|small)|(high|strong|many|big|large|peak(?:ed)?)|bad|good|poor)\b`)

	lag = pattern(`\b(?:(?:` + against + `) (?:the )?(?:same \w+ (?:of |in )?)?(?:(?:the )?(?:last|previous|prior|preceding) ` + unitName + `|(?:an? |one )?` + unitName + ` (?:ago|earlier|before))|` +
		unitName + `[ -](?:over|on)[ -]\w+|(yoy|qoq|mom|wow))\b`)
	leadsBase   = pattern(`\b(?:` + against + `|between)\s+(?:the\s+)?$`)
	leadsPeriod = pattern(`\b(?:` + against + `|between|in|during|for|on|over|of|to|and)\s+(?:the\s+)?(?:month of\s+)?$`)

	degree = pattern(`\b(?:by )?(?:about |almost |nearly |over )?\d[\d.,]* ?(?:%|percent\b)|\bby (?:[$€£]?\d[\d.,]*[km]?|half|so much)\b|` +
		`\b(?:so much|so|such an?|much|a lot|sharp(?:ly)?|sudden(?:ly)?|significant(?:ly)?|dramatic(?:ally)?|slight(?:ly)?|steep(?:ly)?|recent(?:ly)?|lately|again|overall)\b`)
	leading    = pattern(`^(?:(?:did|do|does|is|are|was|were|has|have|had|there|been|we|our|my|the|an?|get|got|see|make|it|its|that|this|they|those|these|happen|happened|big|huge|of|what about|how about)\b\s*)+`)
	trailing   = pattern(`(?:\s*\b(?:in|of|to|the|an?|is|are|was|were|been|has|have|did|then|there|happen|happened|instead))+$`)
	narrows    = pattern(`^(?:in|for|at|by|among|with|without|excluding|except|only|just)\b`)
	compares   = pattern(`\b(?:than|vs|versus|compared|between)\b`)
	amends     = pattern(`^(?:and|what about|how about)\b`)
	asksWhy    = pattern(`\b(?:why|how come|explain|drove|to blame|what happened|going on|went wrong)\b`)
	attributes = pattern(`\b(?:behind|reasons?|caus\w+|driv\w+|contribut\w+|account(?:s|ed)? for|responsible|attribut\w+|c[oa]me from)\b`)
)

// Suspected reports whether a question may be a why in words that Read does not know, for a model to judge.
func Suspected(question string) bool {
	return asksWhy().MatchString(question) || attributes().MatchString(question) && change().MatchString(question)
}

// Read reports whether a question asks why a figure moved over time, and what it says of that.
func Read(question string, calendar english.Calendar) (Question, bool) {
	words := tidy(question)
	found := opening().FindStringSubmatch(words)
	if found == nil || singlesOut().MatchString(words) && !noun().MatchString(words) {
		return Question{}, false
	}
	var q Question
	words, periods := q.readPeriods(words[len(found[0]):], calendar)
	words, moved := q.readChange(degree().ReplaceAllString(words, " "), periods > 0)
	q.readFigure(words)
	if by := found[1]; by != "" && !slices.Contains([]string{"factors", "segments", "segment", "things"}, strings.ToLower(by)) {
		q.Figure = strings.TrimSpace(q.Figure + " by " + by)
	}
	bare := q.Figure == "" && !strings.EqualFold(found[0], "explain")
	return q, (moved || bare || periods > 0 && tellsOfChange().MatchString(found[0])) && periods <= 2 && !compares().MatchString(q.Figure)
}

// Amend reads a question that follows up a why, such as "what about May" or "in the West".
func Amend(question string, calendar english.Calendar) Question {
	var q Question
	words, _ := q.readPeriods(tidy(question), calendar)
	q.readFigure(words)
	q.Follows = q.Follows || amends().MatchString(question)
	return q
}

func tidy(question string) string {
	return courtesy().ReplaceAllString(strings.Trim(strings.Join(strings.Fields(question), " "), "?!. "), "")
}

func (q *Question) readFigure(words string) {
	words = strings.Trim(strings.Join(strings.Fields(words), " "), ",?. ")
	q.Figure = trailing().ReplaceAllString(leading().ReplaceAllString(words, ""), "")
	q.Follows = q.Figure == "" || narrows().MatchString(q.Figure)
}

// readChange takes out the one word that tells of the change. Any other such word is part of a name, as in "drop rate".
func (q *Question) readChange(words string, dated bool) (rest string, found bool) {
	words = strings.Join(strings.Fields(words), " ")
	at := changeNoun().FindStringSubmatchIndex(words)
	if all := change().FindAllStringSubmatchIndex(words, -1); at == nil && all != nil {
		at = all[len(all)-1]
	}
	if alone := leading().ReplaceAllString(state().ReplaceAllString(words, ""), "") == ""; at == nil && (dated || alone) {
		at = state().FindStringSubmatchIndex(words)
	}
	switch {
	case at == nil:
		return words, false
	case at[2] >= 0:
		q.Presumed = Down
	case at[4] >= 0:
		q.Presumed = Up
	}
	return words[:at[0]] + " " + words[at[1]:], true
}

// readPeriods takes out the periods, and counts them.
func (q *Question) readPeriods(words string, calendar english.Calendar) (rest string, n int) {
	if found := lag().FindStringSubmatch(words); found != nil {
		initial := strings.ToLower(cmp.Or(found[1:]...))[0]
		q.Lag = map[byte]query.Unit{'y': query.Year, 'q': query.Quarter, 'm': query.Month, 'w': query.Week, 'd': query.Day}[initial]
		words = strings.Replace(words, found[0], " ", 1)
	}
	done := 0
	for tokens := english.Tokenize(words); len(tokens) > 0; {
		matches := calendar.Read(tokens)
		if len(matches) == 0 || tokens[0].Quoted {
			tokens = tokens[1:]
			continue
		}
		m := slices.MaxFunc(matches, func(a, b english.Match) int { return a.Length - b.Length })
		if m.Length < len(tokens) && tokens[m.Length].Word == "'s" {
			m.Length++
		}
		before := words[done:tokens[0].Start]
		if p := NewPeriod(m.From, m.To, m.Yearless); q.Base.IsZero() && (leadsBase().MatchString(before) || !q.Period.IsZero()) {
			q.Base = p
		} else {
			q.Period = p
		}
		if m.Assumed != "" {
			q.Assumptions = append(q.Assumptions, m.Assumed)
		}
		rest += leadsPeriod().ReplaceAllString(before, "") + " "
		done, tokens, n = tokens[m.Length-1].End, tokens[m.Length:], n+1
	}
	return rest + words[done:], n
}
