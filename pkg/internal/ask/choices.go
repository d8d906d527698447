package ask

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
)

const mostChoices = 3

// rival is one reading of a question, with all that an answer by it would say.
// It is stored, so a field may be added but never renamed.
type rival struct {
	By          catalog.Answerer  `json:"by"`
	Reading     string            `json:"reading"`
	SQL         string            `json:"sql"`
	Assumptions []string          `json:"assumptions,omitempty"`
	Warnings    []catalog.Warning `json:"warnings,omitempty"`
	Grounding   catalog.Grounding `json:"grounding"`
	Confidence  float64           `json:"confidence,omitempty"`
	Lessons     []catalog.Lesson  `json:"lessons,omitempty"`
	Plan        *planner.State    `json:"plan,omitempty"` // set when the planner can follow it up
	Query       query.Query       `json:"query,omitzero"` // from which the compiler wrote SQL, if it did
}

// offered is a rival in its conversation. It is the content of a Choice's Thread.
type offered struct {
	rival
	Hint    string `json:"hint,omitempty"`
	Earlier thread `json:"earlier"`
}

// offer makes the answer's choices of the first rivals that run and differ in their results,
// from each other and from the answer's own SQL, if it has any. To ask back, offer and then decline.
func (t *turn) offer(ctx context.Context, rivals ...rival) error {
	if len(rivals) == 0 {
		return nil
	}
	own := t.answer.SQL
	if own != "" {
		rivals = append([]rival{{SQL: own}}, rivals...)
	}
	groups, err := t.groupByResult(ctx, rivals)
	if err != nil {
		return err
	}
	t.answer.Choices = []catalog.Choice{}
	for _, group := range groups {
		r := rivals[group[0]]
		if r.SQL == own || len(t.answer.Choices) == mostChoices {
			continue
		}
		state, err := json.Marshal(offered{r, t.Hint, t.thread})
		if err != nil {
			return err
		}
		t.answer.Choices = append(t.answer.Choices, catalog.Choice{Reading: r.Reading, SQL: r.SQL, Lessons: r.Lessons, Thread: state})
	}
	return nil
}

// groupByResult returns the indexes of rivals, in order, grouped by their results. It leaves out those that do
// not run, and those past the question's limit of queries. A dry run reads no data, so it compares their SQL.
func (t *turn) groupByResult(ctx context.Context, rivals []rival) (groups [][]int, err error) {
	var digests []engine.Digest
	err = t.inSession(ctx, func(session engine.Session) error {
		for i, r := range rivals {
			digest, err := t.digest(ctx, session, r.SQL)
			switch at := slices.Index(digests, digest); {
			case err != nil && !errors.Is(err, errSpent) && fatal(err) != nil:
				return err
			case err != nil:
			case at >= 0:
				groups[at] = append(groups[at], i)
			default:
				digests, groups = append(digests, digest), append(groups, []int{i})
			}
		}
		return nil
	})
	return groups, err
}

// digest checks and runs a query, once in a turn.
func (t *turn) digest(ctx context.Context, session engine.Session, sql string) (digest engine.Digest, err error) {
	if known, ok := t.digests[sql]; ok {
		return known, nil
	}
	if t.DryRun {
		_, err = session.Check(ctx, sql)
		return engine.Digest{Hash: sql}, err
	}
	if digest, err = t.rationed(session).Digest(ctx, sql); err == nil {
		t.digests[sql] = digest
	}
	return digest, err
}
