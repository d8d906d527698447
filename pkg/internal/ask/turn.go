package ask

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/ask/layout"
	"flyquery/pkg/internal/ask/planner"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/privacy"
)

// The codes of the flow's warnings. Rescue, retrieval and the planner add their own.
const (
	CodeModelUnavailable = "model_unavailable"
	codeBadReply         = "model_reply_unusable"
	codeInventedName     = "invented_name"
	codeSchemaCut        = "schema_cut"
	codeMetricsBypassed  = "metrics_bypassed"
	codeQueryLimit       = "query_limit"
	codeMended           = "mended"
	codeLowAgreement     = "low_agreement"
	codePlannerAnswered  = "planner_answered"
	codeUncheckedSummary = "summary_replaced"
	codeExampleSkipped   = "example_skipped"
	codeUnapprovedJoin   = "unapproved_join"
	codeSourceChanged    = "source_changed"
	codeOldSnapshot      = "pinned_snapshot"
	codeSnapshotGone     = "snapshot_gone"
	codeNotRecorded      = "not_recorded"
	codeNotRemembered    = "not_remembered"
	codeGuessed          = "guessed"
	codeNothingToPick    = "nothing_to_pick"
)

// ErrNoModel is returned when a model must answer, and none is named.
var ErrNoModel = errors.New("--answerer model needs a model; " + nameAModel)

const nameAModel = "name one with --model or FLYQUERY_MODEL, such as anthropic, openai:NAME or ollama:NAME"

// errDeclined ends the stages. It is an outcome, and never leaves the package.
var errDeclined = errors.New("declined")

// turn is one question on its way through the stages.
type turn struct {
	*Flow
	Request
	answer *catalog.Answer

	current *catalog.Catalog
	catalog *catalog.Catalog // with the tables at the conversation's snapshots
	engine  engine.Engine
	queries int      // that have read data
	tables  []string // that the answer's SQL reads
	// compiledJoins are those that the compiler chose, which its SQL may spell as subqueries.
	compiledJoins []string

	thread thread        // as the earlier answer left it; zero unless the question is a follow-up
	plan   *planner.Plan // set when the planner has the answer's meaning
	why    *answeredWhy  // set when the answer explains a change

	earlier *catalog.Answer // the one that the request names, whether or not the question follows it up
	change  layout.Change   // what the question said of presentation. If it said nothing else, Question is now empty

	digests map[string]engine.Digest // by SQL, of the queries compared so far
	picked  *offered                 // the choice that the user picked
	open    []json.RawMessage        // the choices that it was picked from

	job    *agent.Job // nil unless a model may answer
	policy *privacy.Policy
	lean   bool // the model is taken to be small and slow
	// modelDown spares the wait for further calls, once one has failed for a reason that will last.
	modelDown bool
}

func (f *Flow) begin(req Request) *turn {
	req.Question = strings.TrimSpace(req.Question)
	t := &turn{Flow: f, Request: req, answer: newAnswer(req.Question), digests: map[string]engine.Digest{}}
	if req.Agents != nil && f.settings.Answerer != "planner" {
		t.job = req.Agents.BeginQuestion(req.Question, req.Events)
	}
	return t
}

// admit refuses what cannot be a question, before anything is read.
func (t *turn) admit(context.Context) error {
	limit := t.settings.MaxQuestionLength
	switch length := utf8.RuneCountInString(t.Question); {
	case length == 0:
		return errors.New("the question is empty")
	case length > limit:
		t.answer.Question = string([]rune(t.Question)[:limit]) + "…"
		return &planner.TooLongError{Length: length, Limit: limit}
	case utf8.RuneCountInString(t.Hint) > limit:
		return fmt.Errorf("the hint is longer than %d characters; FLYQUERY_MAX_QUESTION_LENGTH raises the limit", limit)
	case t.settings.Answerer == "model" && t.job == nil:
		return ErrNoModel
	}
	_, err := planner.OptionsFrom(t.settings.Planning)
	return err
}

// typed is all that the user has typed in the conversation.
func (t *turn) typed() string {
	return strings.TrimSpace(strings.Join(append(slices.Clip(t.thread.Questions), t.Question, t.Hint), "\n"))
}

func (t *turn) today() string {
	return cmp.Or(t.settings.Today, t.answer.AskedAt.Format(time.DateOnly))
}

func (t *turn) start(stage string) { t.Events.Emit(event.Started{Stage: stage}) }

func (t *turn) warn(code, format string, args ...any) {
	t.pass(catalog.Warning{Code: code, Message: fmt.Sprintf(format, args...)})
}

// pass adds warnings to the answer, each once.
func (t *turn) pass(warnings ...catalog.Warning) {
	for _, w := range warnings {
		if !slices.Contains(t.answer.Warnings, w) {
			t.answer.Warnings = append(t.answer.Warnings, w)
			t.Events.Emit(event.Warned{Warning: w})
		}
	}
}

func (t *turn) decline(reasons ...string) error {
	t.answer.Clarification = append(t.answer.Clarification, reasons...)
	return errDeclined
}

// finish gives the answer its status, and records it.
func (t *turn) finish(ctx context.Context, err error) (*catalog.Answer, error) {
	a := t.answer
	_, refused := errors.AsType[*engine.RefusedError](err)
	switch {
	case errors.Is(err, errDeclined):
		a.Status, err = catalog.StatusDeclined, nil
	case refused:
		a.Status, a.Error = catalog.StatusRejected, err.Error()
	case err != nil:
		a.Status, a.Error = catalog.StatusFailed, err.Error()
	case slices.ContainsFunc(a.Repairs, func(r catalog.Repair) bool { return r.Error == "" }):
		a.Status = catalog.StatusRefinedOK
	default:
		a.Status = catalog.StatusOK
	}
	if t.job != nil {
		a.Usage = t.job.Usage()
	}
	a.Seconds = time.Since(a.AskedAt).Seconds()
	t.record(ctx)
	return a, err
}

// newAnswer has an empty list for each of its lists, so that none is null in JSON.
func newAnswer(question string) *catalog.Answer {
	return &catalog.Answer{
		Question: question, AskedAt: time.Now(), ChartHint: catalog.ChartNone,
		Result:      catalog.Result{Columns: []catalog.Field{}, Rows: []catalog.Row{}},
		Assumptions: []string{}, Clarification: []string{}, Suggestions: []string{}, Warnings: []catalog.Warning{},
		Choices: []catalog.Choice{}, Candidates: []catalog.Candidate{}, Repairs: []catalog.Repair{}, Usage: []catalog.Usage{},
	}
}

// Failed is the answer to a question that could not be put to the flow.
func Failed(question string, err error) *catalog.Answer {
	a := newAnswer(question)
	a.Status, a.Error = catalog.StatusFailed, err.Error()
	return a
}
