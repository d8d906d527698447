package catalog

import "time"

// Evaluation is the outcome of asking every question of a suite.
type Evaluation struct {
	Run   int    `json:"run"` // the number under which it is saved
	Suite string `json:"suite"`
	Model string `json:"model"` // empty when none was used
	Tally
	Kinds     []KindTally  `json:"kinds"`
	Cases     []CaseResult `json:"cases"`
	Baseline  *Comparison  `json:"baseline,omitempty"`
	Spend     Spend        `json:"spend"`
	StartedAt time.Time    `json:"started_at"`
	Seconds   float64      `json:"seconds"`
	Warnings  []Warning    `json:"warnings"`
}

// Verdict says how a case ended.
type Verdict string

// The verdicts.
const (
	VerdictRight    Verdict = "right"
	VerdictWrong    Verdict = "wrong"
	VerdictDeclined Verdict = "declined"
	VerdictFailed   Verdict = "failed"   // no query ran
	VerdictUnscored Verdict = "unscored" // the endpoint failed, a server did not run the gold, or the run stopped first
)

// Tally sums up cases. Its shares run from 0 to 1, and leave out the unscored.
type Tally struct {
	Right    int `json:"right"`
	Wrong    int `json:"wrong"`
	Declined int `json:"declined"`
	Failed   int `json:"failed"`
	Unscored int `json:"unscored"`
	// AskedBack counts the declined cases that offered choices, and Offered those in which a choice is right.
	AskedBack int `json:"asked_back"`
	Offered   int `json:"offered"`
	// Confident counts the answers given with a confidence of 0.9 or more, and ConfidentRight those that are right.
	Confident      int `json:"confident"`
	ConfidentRight int `json:"confident_right"`
	// Reached is the share that is right or offered.
	Reached float64 `json:"reached"`
	// Score is the share that is right, and Interval its 95% Wilson interval.
	Score    float64    `json:"score"`
	Interval [2]float64 `json:"interval"`
	Visible  float64    `json:"visible"` // the mean of the cases' Visible
}

// Scored is how many cases the shares are of.
func (t Tally) Scored() int { return t.Right + t.Wrong + t.Declined + t.Failed }

// KindTally sums up the cases of one kind.
type KindTally struct {
	Kind string `json:"kind"`
	Tally
}

// CaseResult is the scores and the transcript of one case.
type CaseResult struct {
	ID       string  `json:"id"`
	Place    string  `json:"place"` // the suite's file and line
	Kind     string  `json:"kind"`
	Question string  `json:"question"`
	Hint     string  `json:"hint,omitempty"`
	Verdict  Verdict `json:"verdict"`
	Reason   string  `json:"reason,omitempty"` // why it is not right
	// RightChoice is the number of the choice that is right, for a question that was asked back, or else 0.
	RightChoice int `json:"right_choice,omitempty"`
	// RowsMatch says whether the result is the gold's. It is nil for a case that has only checks.
	RowsMatch *bool `json:"rows_match"`
	// Visible is the share of the checks that a user sees, and Missed lists the others.
	Visible float64  `json:"visible"`
	Missed  []string `json:"missed"`
	GoldSQL string   `json:"gold_sql,omitempty"`
	// Gold and Answer hold only their first rows.
	Gold   Result      `json:"gold"`
	Answer *Answer     `json:"answer"` // nil when the question was not asked
	Calls  []AgentCall `json:"calls"`
}

// AgentCall is what one agent was shown, apart from its instructions, and what it wrote.
type AgentCall struct {
	Agent  string `json:"agent"`
	Input  string `json:"input"`
	Output string `json:"output"`
	Error  string `json:"error,omitempty"`
}

// Comparison sets a run against an earlier one, on the cases that both scored.
type Comparison struct {
	Before Tally        `json:"before"`
	After  Tally        `json:"after"`
	Gained []CaseChange `json:"gained"`
	Lost   []CaseChange `json:"lost"`
	// Worsened lists the cases that had no answer, and now have a wrong one.
	Worsened []CaseChange `json:"worsened"`
	// Chance is the p-value of the sign test: how often luck alone splits gained and lost at least this unevenly.
	Chance float64 `json:"chance"`
}

// CaseChange is a case whose verdict differs between two runs.
type CaseChange struct {
	ID       string  `json:"id"`
	Question string  `json:"question"`
	Before   Verdict `json:"before"`
	After    Verdict `json:"after"`
}

// Spend sums up calls to models.
type Spend struct {
	Calls        int `json:"calls"`
	InputTokens  int `json:"input_tokens"`
	OutputTokens int `json:"output_tokens"`
	// Cost is in US dollars, and nil when the price of any call is unknown.
	Cost *float64 `json:"cost"`
}
