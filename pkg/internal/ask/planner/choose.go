package planner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/compose"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// How readings are weighed against each other, on the scale of link's costs.
const (
	mostReadings = 400
	// oddest is how much dearer than the plainest row of tags a reading may be, joins apart. Past it, it is a way to make sense of nonsense.
	oddest = 1.1
	// A rival within closeCall of the best is named as an assumption, and one within deadHeat declines the question.
	closeCall = 0.2
	deadHeat  = 0.004
)

// candidate is a reading that makes sense.
type candidate struct {
	compose.Result
	tags []*link.Tag
	sql  string
	// strain is what it costs beyond the plainest row of tags, joins apart.
	strain         float64
	metrics, terms []string
}

// unanswered holds what is known of why a question has no plan.
type unanswered struct {
	sentence *link.Sentence
	reason   string
	firm     bool        // the reason holds whatever else the question says
	rivals   []*link.Tag // the meanings of one span that cannot be told apart
}

func (u *unanswered) Error() string { return u.reason }

// understand plans one turn. It fails with an *unanswered, or an error of the index.
func (p *Planner) understand(ctx context.Context, turn Turn, previous *compose.Frame) (*candidate, error) {
	if turn.Hint != "" {
		return p.hinted(ctx, turn, previous)
	}
	tokens := english.Tokenize(turn.Question)
	if plain := english.Paraphrase(tokens); plain != nil && !p.namesIdiom(tokens, plain) {
		chosen, err := p.choose(ctx, turn, plain, previous)
		if _, failed := errors.AsType[*unanswered](err); !failed {
			return chosen, err
		}
	}
	return p.choose(ctx, turn, tokens, previous)
}

// namesIdiom reports whether the catalog itself has a name, such as a metric called AOV, for words that a paraphrase would replace.
func (p *Planner) namesIdiom(tokens, plain []english.Token) bool {
	return slices.ContainsFunc(p.lexicon.Match(tokens), func(n lexicon.Name) bool {
		return n.Cost <= 0 && !slices.Contains(plain, tokens[n.Start]) && !slices.Contains(plain, tokens[n.End-1]) &&
			(n.Start == 0 || slices.Contains(plain, tokens[n.Start-1])) && (n.End == len(tokens) || slices.Contains(plain, tokens[n.End]))
	})
}

func (p *Planner) choose(ctx context.Context, turn Turn, tokens []english.Token, previous *compose.Frame) (*candidate, error) {
	calendar := english.Calendar{Today: turn.Today, WeekStart: p.options.WeekStart}
	p.linker.Calendar = calendar
	sentence, err := p.linker.Link(ctx, turn.Question, tokens, previous.Tables())
	if err != nil {
		return nil, err
	}
	if beyond := sentence.Beyond(); beyond != nil {
		reason := fmt.Sprintf("%q asks about what is to come, and the data holds only what has been.", beyond.Said)
		if beyond.Role == english.Why {
			reason = "The data says what happened, not why."
		}
		return nil, &unanswered{sentence: sentence, reason: reason, firm: true}
	}
	found, reason := p.candidates(sentence, compose.Context{Lexicon: p.lexicon, Calendar: calendar, Previous: previous})
	if len(found) == 0 {
		return nil, &unanswered{sentence: sentence, reason: reason}
	}
	best := found[0]
	rivalled := len(found) > 1 && found[1].sql != best.sql && found[1].Cost-best.Cost < closeCall/2
	if best.doubt(rivalled, len(p.lexicon.Tables) > 1) >= p.options.MaxDoubt {
		return nil, &unanswered{sentence: sentence, reason: fmt.Sprintf("The planner would have to guess too much. Its best guess is: %s.", query.Read(best.Query, p.lexicon.Catalog))}
	}
	best.Assumptions = append(sentence.Notes, best.Assumptions...)
	for _, rival := range found[1:] {
		ours, theirs := differ(best.tags, rival.tags)
		switch gap := rival.Cost - best.Cost; {
		case rival.sql == best.sql || ours == nil || gap > closeCall || p.joined(ours, theirs):
		case gap < deadHeat:
			return nil, &unanswered{sentence: sentence, rivals: []*link.Tag{ours, theirs},
				reason: fmt.Sprintf("%q could be %s or %s.", ours.Said, ours.Describe(), theirs.Describe())}
		default:
			read := fmt.Sprintf("%q is read as %s", ours.Said, ours.Describe())
			best.Assumptions = slices.DeleteFunc(best.Assumptions, func(s string) bool { return s == read+"." })
			best.Assumptions = append(best.Assumptions, read+", not "+theirs.Describe()+".")
			return best.credited(), nil
		}
	}
	return best.credited(), nil
}

// candidates composes the readings that could be the best or close to it, cheapest first. With none, it says why the plainest failed.
func (p *Planner) candidates(sentence *link.Sentence, c compose.Context) (found []*candidate, reason string) {
	readings := sentence.Readings(mostReadings)
	limit := 0.0
	for i, reading := range readings {
		if i == 0 {
			limit = reading.Cost + oddest
		}
		if reading.Cost > limit {
			break
		}
		tags := reading.Tags()
		result, failure := compose.Compose(c, tags)
		strain := reading.Cost - readings[0].Cost + result.Oddness
		next := &candidate{Result: result, tags: tags}
		if failure == nil && strain > oddest {
			if failure = p.compile(next); failure != nil && reason == "" {
				reason = failure.Reason
			}
			continue
		}
		if next.Cost += reading.Cost; failure == nil && (len(found) == 0 || next.Cost < found[0].Cost+closeCall) {
			failure = p.compile(next)
		}
		switch {
		case failure == nil:
			next.strain = strain
			at, _ := slices.BinarySearchFunc(found, next.Cost+deadHeat/10, func(c *candidate, cost float64) int { return cmp.Compare(c.Cost, cost) })
			found = slices.Insert(found, at, next)
			limit = min(limit, found[0].Cost+closeCall+compose.MostGain)
		case failure.Firm && len(found) == 0:
			reason, limit = failure.Reason, min(limit, reading.Cost+closeCall)
		case reason == "":
			reason = failure.Reason
		}
	}
	return found, reason
}

// compile checks that a candidate's tables join, and in one way only.
func (p *Planner) compile(c *candidate) *compose.Failure {
	compiled, err := query.Compile(c.Query, p.lexicon.Catalog, query.DuckDB)
	if ambiguous, ok := errors.AsType[*query.AmbiguousJoinError](err); ok && len(c.Query.Prefer) < len(p.lexicon.Catalog.Relations) {
		if usual, other, ok := p.usualWay(ambiguous.Ways, c.end()); ok && !slices.Contains(c.Query.Prefer, usual.Key()) {
			c.Query.Prefer = append(c.Query.Prefer, usual.Key())
			c.Assumptions = append(c.Assumptions, fmt.Sprintf("The join is by %s, not %s.", usual.Key(), other.Key()))
			return p.compile(c)
		}
	}
	if err != nil {
		_, twofold := errors.AsType[*query.AmbiguousJoinError](err)
		return &compose.Failure{Reason: sentenceOf(err.Error()), Firm: twofold}
	}
	c.sql = compiled.SQL
	return nil
}

// usualWay picks between two joins where one is plainly meant: it crosses a table that
// is there to bridge the two, or it takes the plain key where the other takes one with a role.
// Of the two ends of a journey, it takes the one that the question speaks of.
func (p *Planner) usualWay(ways [2][]query.Step, end english.Concept) (usual, other query.Step, ok bool) {
	for i, a := range ways[0] {
		if len(ways[1]) != len(ways[0]) || a == ways[1][i] {
			continue
		}
		b := ways[1][i]
		if a.Down && b.Down && p.lexicon.Bridges(a.End().Table) != p.lexicon.Bridges(b.End().Table) {
			if p.lexicon.Bridges(b.End().Table) {
				a, b = b, a
			}
			return a, b, true
		}
		if a.End().Table != b.End().Table {
			break
		}
		if p.lexicon.Leads(b, end) {
			a, b = b, a
		}
		if p.lexicon.Leads(a, end) {
			return a, b, true
		}
		if roleA, roleB := p.lexicon.Roles(a), p.lexicon.Roles(b); roleA < roleB {
			return a, b, true
		} else if roleB < roleA {
			return b, a, true
		}
	}
	return usual, other, false
}

// end tells which end of a journey a reading speaks of: its start, unless it says otherwise.
func (c *candidate) end() english.Concept {
	if slices.ContainsFunc(c.tags, func(t *link.Tag) bool { return english.Destination.In(english.Lemmas(strings.ToLower(t.Said))) }) {
		return english.Destination
	}
	return english.Origin
}

// differ finds the first span that two readings take for different things of the catalog.
func differ(ours, theirs []*link.Tag) (*link.Tag, *link.Tag) {
	for _, a := range ours {
		for _, b := range theirs {
			if a.Start == b.Start && a.End == b.End && a.Table() != "" && b.Table() != "" && !a.Same(*b) && a.Describe() != b.Describe() {
				return a, b
			}
		}
	}
	return nil, nil
}

// joined reports whether two tags are the same thing seen from the two ends of a relation.
func (p *Planner) joined(a, b *link.Tag) bool {
	thing := func(t *link.Tag) *lexicon.Thing {
		if t.Field != nil {
			return p.lexicon.ThingOf(t.Field)
		}
		return t.Thing
	}
	twins := a.Field != nil && b.Field != nil && a.Field.Table == b.Field.Table
	return thing(a).Same(thing(b)) && !twins && slices.Equal(a.Values, b.Values)
}

// credited notes the user's definitions that a candidate uses.
func (c *candidate) credited() *candidate {
	for _, t := range c.tags {
		if t.Field != nil && t.Field.Metric != "" && !slices.Contains(c.metrics, t.Field.Metric) {
			c.metrics = append(c.metrics, t.Field.Metric)
		}
		if t.Term != "" && !slices.Contains(c.terms, t.Term) {
			c.terms = append(c.terms, t.Term)
		}
	}
	return c
}
