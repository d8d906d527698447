package agent

// Explainer sums up a result.
var Explainer = New[ExplainerInput, Explained]("explainer")

// ExplainerInput is a question and its result.
type ExplainerInput struct {
	Earlier  []string // the questions that this one follows up
	Question string
	SQL      string
	Rows     string   // as many as Shown, taken from both ends of the result
	Overview []string // of all the rows: ranges, ties and sums
	Caveats  []string // assumptions, and periods that are only partly in the data
	Shown    int
	Count    int
	Cut      bool // the query has more than Count rows
}

// Explained is the explainer's reply.
type Explained struct {
	Summary   string `json:"summary"`
	ChartHint string `json:"chart_hint,omitempty" jsonschema:"enum=table,enum=bar,enum=line,enum=pie,enum=none"`
}
