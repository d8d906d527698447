package catalog

import "time"

// Answer is the outcome of a question or a query, whether or not it succeeded.
type Answer struct {
	ID          int      `json:"id"` // in the history; 0 when it was not recorded
	Question    string   `json:"question"`
	FollowUp    bool     `json:"follow_up,omitempty"` // the question leans on earlier ones
	Status      Status   `json:"status"`
	AnsweredBy  Answerer `json:"answered_by"`
	Reading     string   `json:"reading"` // what was computed, in English
	Assumptions []string `json:"assumptions"`
	SQL         string   `json:"sql"`
	Result
	Summary   string    `json:"summary"`
	ChartHint ChartHint `json:"chart_hint"`
	// Title heads the answer's chart, or its part of a report.
	Title string `json:"title,omitempty"`
	// Presentation is how the rows were laid out. With a pivot, a total or Other, they differ from the rows of SQL.
	Presentation Presentation `json:"presentation,omitzero"`
	// TotalRows counts the rows at the end that are totals.
	TotalRows int `json:"total_rows,omitempty"`
	// Plot holds the rows to chart, where they are not the result's.
	Plot *Result `json:"-"`
	// Clarification says what is unclear, or why the question was declined.
	Clarification []string `json:"clarification"`
	// Suggestions are near questions, each of which can be asked as it stands.
	Suggestions []string `json:"suggestions"`
	// Choices are at most three rival readings, likeliest first, each checked and each with a different result.
	Choices []Choice `json:"choices"`
	// Remembered is what the workspace learnt from the pick that gave this answer.
	Remembered []Memory `json:"remembered,omitempty"`
	// PendingJoins are the ids of relations, not yet approved, that the SQL uses or that a declined question needs.
	PendingJoins []int       `json:"pending_joins,omitempty"`
	Warnings     []Warning   `json:"warnings"`
	Grounding    Grounding   `json:"grounding"`
	Candidates   []Candidate `json:"candidates"`
	// Confidence is the planner's estimate that it is right, or the share of a model's candidates that agree.
	Confidence float64  `json:"confidence,omitempty"`
	Repairs    []Repair `json:"repairs"`
	Usage      []Usage  `json:"usage"`
	Error      string   `json:"error,omitempty"`
	// Snapshots holds, by table, the snapshot that the SQL read.
	Snapshots map[string]int `json:"snapshots,omitempty"`
	AskedAt   time.Time      `json:"asked_at"`
	Seconds   float64        `json:"seconds"`
	// Thread is the state from which a follow-up to this answer starts. It is opaque: its format may change.
	Thread []byte `json:"-"`
}

// Status says how a question ended.
type Status string

// The statuses.
const (
	StatusOK        Status = "OK"
	StatusRefinedOK Status = "REFINED_OK" // after a repair
	StatusDeclined  Status = "DECLINED"
	StatusRejected  Status = "REJECTED" // by the firewall
	StatusFailed    Status = "FAILED"
)

// Answered reports whether the question got its SQL.
func (s Status) Answered() bool { return s == StatusOK || s == StatusRefinedOK }

// Answerer says who wrote a query.
type Answerer string

// The answerers.
const (
	ByExample Answerer = "example"
	ByPlanner Answerer = "planner"
	ByModel   Answerer = "model"
)

// ChartHint names the chart that suits a result.
type ChartHint string

// The hints.
const (
	ChartNone  ChartHint = "none"
	ChartTable ChartHint = "table"
	ChartBar   ChartHint = "bar"
	ChartLine  ChartHint = "line"
	ChartPie   ChartHint = "pie"

	// These are drawn only when they are asked for.
	ChartStacked   ChartHint = "stacked"
	ChartScatter   ChartHint = "scatter"
	ChartHistogram ChartHint = "histogram"
	ChartHeatMap   ChartHint = "heatmap"
	ChartWaterfall ChartHint = "waterfall"
	// ChartAuto asks for whichever chart suits the rows.
	ChartAuto ChartHint = "auto"
)

// Warning is something that a user should know about a result. Its code is stable.
type Warning struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Grounding is the part of the catalog that a question is about.
type Grounding struct {
	Path       string   `json:"path,omitempty"` // SEMANTIC_LAYER, HYBRID or SYNTHESIS
	Tables     []string `json:"tables,omitempty"`
	Columns    []string `json:"columns,omitempty"` // table.column
	Joins      []string `json:"joins,omitempty"`   // table.column = table.column
	Metrics    []string `json:"metrics,omitempty"`
	Terms      []string `json:"glossary_terms,omitempty"`
	Confidence float64  `json:"confidence,omitempty"`
}

// Candidate is one proposed query.
type Candidate struct {
	SQL   string   `json:"sql"`
	By    Answerer `json:"by"`
	Votes int      `json:"votes"` // how many candidates gave its result
	Error string   `json:"error"`
}

// Repair is one change made to a query.
type Repair struct {
	By     string `json:"by"` // "rescue" for code, "critic" for the agent
	Before string `json:"before"`
	After  string `json:"after"`
	Reason string `json:"reason"`
	Error  string `json:"error,omitempty"` // set when the changed query failed too
}
