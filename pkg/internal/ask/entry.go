package ask

import (
	"context"
	"errors"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ask/fit"
	"flyquery/pkg/internal/ask/repair"
	"flyquery/pkg/internal/audit"
	"flyquery/pkg/internal/engine"
)

// entry is a candidate query, and what came of it.
type entry struct {
	by          catalog.Answerer
	written     string
	reasoning   string            // the model's
	assumptions []string          // the model's, or the compiler's
	reading     string            // the compiler's, where it wrote the query
	compiled    []catalog.Warning // the compiler's
	outcome
}

type outcome struct {
	repair.Repaired
	err     error
	misfits []string
	// findings are the audit's. Those that other SQL could settle are among the doubts too.
	findings []catalog.Warning
	rows     int64
	// A lone query's result is fetched at once. Its digest is computed only if a rival turns up.
	result *catalog.Result
	digest *engine.Digest
	// preview is the start of the result, for a query whose rival has another.
	preview *catalog.Result
}

func (e *entry) planned() bool { return e.by == catalog.ByPlanner }

// onlyAudited reports whether all of the entry's doubts are the audit's.
func (e *entry) onlyAudited() bool {
	return !slices.ContainsFunc(e.Doubts, func(d repair.Doubt) bool { return !slices.Contains(e.findings, d.Warning) })
}

// warnings lists what is left to say of the entry's SQL.
func (e *entry) warnings() []catalog.Warning {
	all := slices.Concat(e.compiled, e.findings)
	for _, d := range e.Doubts {
		if !slices.Contains(all, d.Warning) {
			all = append(all, d.Warning)
		}
	}
	return all
}

func (e *entry) absent() []repair.Doubt {
	return slices.DeleteFunc(slices.Clone(e.Doubts), func(d repair.Doubt) bool { return d.Code != repair.CodeValueNotFound })
}

func (e *entry) flaws() int {
	flaws := len(e.Doubts) + len(e.misfits)
	if blank := e.result != nil && fit.Blank(*e.result) || e.digest != nil && e.rows == 0; blank && e.by != catalog.ByPlanner {
		flaws++
	}
	return flaws
}

// enter adds candidates to the vote.
func (q *inquiry) enter(ctx context.Context, entries ...*entry) error {
	if len(entries) == 0 {
		return nil
	}
	proposed := make([]catalog.Candidate, len(entries))
	for i, e := range entries {
		proposed[i] = catalog.Candidate{SQL: e.written, By: e.by}
	}
	q.Events.Emit(event.Proposed{By: catalog.ByModel, Candidates: proposed})
	err := q.try(ctx, entries...)
	q.entries = append(q.entries, entries...)
	return err
}

// try rescues and runs queries, each distinct one once. A query's own fault goes into its entry.
func (q *inquiry) try(ctx context.Context, entries ...*entry) error {
	q.start("check")
	return q.inSession(ctx, func(session engine.Session) error {
		all := slices.Concat(q.entries, entries)
		for i, e := range entries {
			if twin := find(all[:len(q.entries)+i], func(o *entry) bool { return o.written == e.written }); twin != nil {
				e.outcome = twin.outcome
			} else if err := q.rescue(ctx, session, e); err != nil {
				return err
			}
		}
		return q.measure(ctx, session, slices.DeleteFunc(all, func(e *entry) bool { return e.err != nil }))
	})
}

func find(entries []*entry, match func(*entry) bool) *entry {
	if i := slices.IndexFunc(entries, match); i >= 0 {
		return entries[i]
	}
	return nil
}

func (q *inquiry) rescue(ctx context.Context, session engine.Session, e *entry) error {
	if e.by == catalog.ByPlanner {
		e.SQL = e.written
		e.Checked, e.err = session.Check(ctx, e.SQL)
		return fatal(e.err)
	}
	repairer := repair.Repairer{
		Catalog: q.catalog, Index: q.space.Values(q.catalog.Tables), Dialect: q.engine.Dialect(),
		Today: q.settings.Today, HeedCase: e.reading != "" || fit.AboutCase(q.Question), MaxMends: q.settings.MaxMends,
	}
	e.Repaired, e.err = repairer.Repair(ctx, q.rationed(session), e.written)
	if e.err == nil {
		e.err = q.demandApproval(e.SQL, e.Checked.Tables)
	}
	if e.err != nil || e.reading != "" {
		return fatal(e.err)
	}
	e.findings = audit.SQL(ctx, e.SQL, q.catalog)
	for _, finding := range e.findings {
		if audit.Mendable(finding) {
			e.Doubts = append(e.Doubts, repair.Doubt{Warning: finding})
		}
	}
	for _, slip := range fit.Slips(q.typed(), e.SQL, q.catalog) {
		e.Doubts = append(e.Doubts, repair.Doubt{Warning: slip})
	}
	if q.thread.SQL == "" {
		e.misfits = fit.Misfits(q.typed(), e.SQL, q.catalog, q.shown.Spellings)
	}
	return nil
}

// measure gives each entry a result or a digest, whichever takes fewer queries.
func (q *inquiry) measure(ctx context.Context, session engine.Session, entries []*entry) error {
	rivals := find(entries, func(e *entry) bool { return e.SQL != entries[0].SQL }) != nil
	for i, e := range entries {
		if twin := find(entries[:i], func(o *entry) bool { return o.SQL == e.SQL }); twin != nil {
			e.err, e.rows, e.result, e.digest = twin.err, twin.rows, twin.result, twin.digest
			continue
		}
		// Past the question's limit a query stays unmeasured, and agrees only with its own text.
		if err := q.measureOne(ctx, q.rationed(session), e, rivals); !errors.Is(err, errSpent) {
			e.err = err
		} else if !q.DryRun && rivals && e.digest == nil {
			q.warn(codeQueryLimit, "not every candidate was run: one question may run %d queries, and FLYQUERY_MAX_QUESTION_QUERIES raises that", q.settings.MaxQuestionQueries)
		}
		if err := fatal(e.err); err != nil {
			return err
		}
	}
	return nil
}

func (q *inquiry) measureOne(ctx context.Context, session engine.Session, e *entry, rivals bool) error {
	if rivals && e.digest == nil {
		digest, err := session.Digest(ctx, e.SQL)
		if err != nil {
			return err
		}
		e.digest, e.rows = &digest, digest.Rows
	}
	// When lean, a single row is looked at too, since a lone 0 is as doubtful as no rows.
	if e.result == nil && (!rivals || q.lean && e.rows == 1) {
		result, err := session.Run(ctx, e.SQL, q.MaxRows)
		if err != nil {
			return err
		}
		e.result, e.rows = &result, int64(len(result.Rows))
	}
	return nil
}

// fatal keeps an error that is not the query's own, such as a lost server or Ctrl-C.
func fatal(err error) error {
	if _, limited := errors.AsType[*engine.LimitError](err); limited || outdated(err) {
		return nil
	}
	return err
}
