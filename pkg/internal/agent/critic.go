package agent

// Critic chooses among queries that disagree, or repairs one that is at fault.
var Critic = New[CriticInput, Written]("critic").Without("assumptions")

// CriticInput is a question, and the queries tried so far.
type CriticInput struct {
	Question
	Scope
	// Ranking says that all the queries ran, and that one is to be chosen.
	Ranking  bool
	Attempts []Attempt
}

// Attempt is a query, and what came of it.
type Attempt struct {
	SQL       string
	Reasoning string // what its writer meant by it
	Rows      int64
	Sample    string   // its first rows, where the model may see them
	Faults    []string // the engine's error, or the doubts about its result
}
