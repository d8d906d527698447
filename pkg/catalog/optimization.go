package catalog

// Optimization is the outcome of a search for better instructions.
type Optimization struct {
	Run             int    `json:"run"` // the number under which it is saved
	Suite           string `json:"suite"`
	Model           string `json:"model"`
	ReflectionModel string `json:"reflection_model"`
	Seed            uint64 `json:"seed"`
	Splits          Splits `json:"splits"`
	Rewrites        int    `json:"rewrites"` // how many the reflection model was asked for
	// Candidates are the current prompts, and then each rewrite that was kept.
	Candidates []PromptCandidate `json:"candidates"`
	Winner     int               `json:"winner"` // an index of Candidates
	Stopped    StopReason        `json:"stopped"`
	Changes    []PromptChange    `json:"changes"`
	// Review compares the current prompts and the winner on the test split.
	// It is nil when they are the same, or the budget ran out first.
	Review   *Comparison `json:"review"`
	Finding  Finding     `json:"finding"`
	Spend    Spend       `json:"spend"` // in all, if the run was resumed
	Seconds  float64     `json:"seconds"`
	Warnings []Warning   `json:"warnings"`
}

// Splits lists the ids of the cases in each part of a suite.
type Splits struct {
	Feedback  []string `json:"feedback"`  // the reflection model learns from these
	Selection []string `json:"selection"` // these choose the winner
	Test      []string `json:"test"`      // these only review it
}

// PromptCandidate is one set of instructions that a search scored.
type PromptCandidate struct {
	Parent int     `json:"parent"` // an index of Candidates; -1 for the current prompts
	Agent  string  `json:"agent"`  // whose instructions differ from the parent's
	Score  float64 `json:"score"`  // its mean on the selection split, from 0 to 1
}

// StopReason says why a search ended.
type StopReason string

// The reasons.
const (
	StoppedAtBudget  StopReason = "budget"
	StoppedPerfect   StopReason = "perfect"          // a candidate cannot be beaten on the selection split
	StoppedExhausted StopReason = "nothing_to_learn" // no feedback case is left that a rewrite could improve
)

// Finding is what a search and its review came to.
type Finding string

// The findings.
const (
	FindingUnchanged  Finding = "unchanged"  // the current prompts won
	FindingBetter     Finding = "better"     // on the test split too
	FindingLevel      Finding = "level"      // no better and no worse on the test split
	FindingWorse      Finding = "worse"      // on the test split
	FindingUnreviewed Finding = "unreviewed" // the budget ran out first
)

// Prompt is the instructions that an agent now has.
type Prompt struct {
	Agent        string `json:"agent"`
	Overridden   bool   `json:"overridden"`
	File         string `json:"file"`   // where the override is, or would go
	Tokens       int    `json:"tokens"` // an estimate
	Instructions string `json:"instructions"`
}

// PromptChange is two versions of an agent's instructions. Its tokens are estimates.
type PromptChange struct {
	Agent        string `json:"agent"`
	Before       string `json:"before"`
	After        string `json:"after"`
	Diff         string `json:"diff"` // in the unified format
	TokensBefore int    `json:"tokens_before"`
	TokensAfter  int    `json:"tokens_after"`
}
