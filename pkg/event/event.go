// Package event holds what the ask and ingest flows report while they work.
// New kinds of event may be added, so a listener ignores those it does not know.
package event

import "flyquery/pkg/catalog"

// Event is one of the types in this package.
type Event interface{ event() }

// Sink receives events. It may be called from any goroutine, and may be nil.
type Sink func(Event)

// Emit passes e to the sink, if there is one.
func (s Sink) Emit(e Event) {
	if s != nil {
		s(e)
	}
}

// Started says that a stage, such as "ground" or "read", has begun.
type Started struct {
	Stage  string
	Detail string // what it works on, where that helps: a file or a table
}

// Progress says how far a long piece of work has come.
type Progress struct {
	Label    string
	Fraction float64 // from 0 to 1
}

// Waiting says that work is held up, by another process or by a rate limit.
type Waiting struct{ Reason string }

// Warned carries a warning as it arises. The flow's result holds it too.
type Warned struct{ catalog.Warning }

// Called reports a finished call to a model.
type Called struct{ catalog.Usage }

// Grounded reports the part of the catalog that a question is about.
type Grounded struct{ catalog.Grounding }

// Proposed carries the candidate queries, before they run.
type Proposed struct {
	By         catalog.Answerer
	Reading    string // empty when a model wrote the SQL
	Candidates []catalog.Candidate
}

// Voted carries the candidates after they ran, each with its votes or error.
type Voted struct{ Candidates []catalog.Candidate }

// Repaired reports a change made to a query.
type Repaired struct{ catalog.Repair }

// Ran carries the chosen query's rows, before they are explained.
type Ran struct {
	SQL    string
	Result catalog.Result
}

func (Started) event()  {}
func (Progress) event() {}
func (Waiting) event()  {}
func (Warned) event()   {}
func (Called) event()   {}
func (Grounded) event() {}
func (Proposed) event() {}
func (Voted) event()    {}
func (Repaired) event() {}
func (Ran) event()      {}
