package planner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"flyquery/pkg/internal/ask/planner/compose"
	"flyquery/pkg/internal/english"
)

var (
	clauseEnd  = regexp.MustCompile(`;|\.\s+|\.$|\n`)
	comparison = regexp.MustCompile(`(?i)[<>=]|\s(like|is|over|under|above|below|at least|at most)\s`)
	definition = regexp.MustCompile(`(?i)^["']?(.+?)["']?(?:\s+(?:refers? to|means|stands for|is defined as|is short for)\s+|\s*=\s*)(.+)$`)
)

// hinted plans a question that comes with a hint. A clause of the hint that defines
// words of the question takes their place, and any other must narrow the question
// as a follow-up would. A hint that cannot be accounted for in full declines it.
func (p *Planner) hinted(ctx context.Context, turn Turn, previous *compose.Frame) (*candidate, error) {
	question := turn.Question
	var others []string
	for _, clause := range clauseEnd.Split(turn.Hint, -1) {
		clause = strings.TrimSpace(clause)
		if rewritten, ok := p.defined(question, clause); ok {
			question = rewritten
		} else if clause != "" {
			others = append(others, clause)
		}
	}
	chosen, err := p.understand(ctx, Turn{Question: question, Today: turn.Today}, previous)
	if failed, ok := errors.AsType[*unanswered](err); ok && question != turn.Question {
		return nil, &unanswered{reason: strings.TrimSpace(fmt.Sprintf("With the hint, the question reads %q, which the planner cannot answer. %s", question, failed.reason))}
	} else if err != nil {
		return nil, err
	}
	fresh := chosen.Fresh
	for _, clause := range others {
		narrowed, err := p.understand(ctx, Turn{Question: clause, Today: turn.Today}, chosen.Frame)
		if _, failed := errors.AsType[*unanswered](err); failed || err == nil && !narrowed.Frame.Narrows(chosen.Frame) {
			return nil, &unanswered{reason: fmt.Sprintf("The planner cannot account for %q in the hint. It takes filters, and definitions such as \"big means amount over 100\".", clause)}
		} else if err != nil {
			return nil, err
		}
		narrowed.metrics, narrowed.terms = append(chosen.metrics, narrowed.metrics...), append(chosen.terms, narrowed.terms...)
		chosen = narrowed
	}
	chosen.Fresh = fresh
	return chosen, nil
}

// defined puts the meaning that a clause gives to some words of a question in their place.
// A condition follows the thing that the words named, or else goes to the end.
func (p *Planner) defined(question, clause string) (string, bool) {
	parts := definition.FindStringSubmatch(clause)
	if parts == nil {
		return "", false
	}
	words, err := regexp.Compile(`(?i)(^|\W)` + regexp.QuoteMeta(parts[1]) + `s?($|\W)`)
	if err != nil || !words.MatchString(question) {
		return "", false
	}
	meaning, condition := parts[2], ""
	if comparison.MatchString(meaning) {
		if meaning, condition = p.thingIn(parts[1]), " with "+meaning; meaning != "" {
			meaning, condition = meaning+condition, ""
		}
	}
	question = words.ReplaceAllString(question, "${1}"+strings.ReplaceAll(meaning, "$", "$$")+"${2}")
	return strings.TrimRight(question, " ?.") + condition, true
}

// thingIn gives the words of a phrase that name a thing, if any do.
func (p *Planner) thingIn(phrase string) string {
	tokens := english.Tokenize(phrase)
	for _, n := range p.lexicon.Match(tokens) {
		if n.Field == nil && n.Exact() {
			return phrase[tokens[n.Start].Start:tokens[n.End-1].End]
		}
	}
	return ""
}
