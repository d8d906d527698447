package planner

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"flyquery/pkg/internal/ask/planner/compose"
)

var (
	clauseEnd  = regexp.MustCompile(`;|\.\s+|\.$|\n`)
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
		if rewritten, ok := defined(question, clause); ok {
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
func defined(question, clause string) (string, bool) {
	parts := definition.FindStringSubmatch(clause)
	if parts == nil {
		return "", false
	}
	words, err := regexp.Compile(`(?i)(^|\W)` + regexp.QuoteMeta(parts[1]) + `s?($|\W)`)
	if err != nil || !words.MatchString(question) {
		return "", false
	}
	return words.ReplaceAllString(question, "${1}"+strings.ReplaceAll(parts[2], "$", "$$")+"${2}"), true
}
