package agent

// Grounding picks the part of the catalog that a question is about.
var Grounding = New[Question, Grounded]("grounding")

// Question is what the agents that read the schema are all told.
type Question struct {
	Dialect string
	Today   string
	Schema  string
	Notes   string // the metrics, terms, examples and stored values that bear on the question
	// Earlier holds the questions that this one follows up, and EarlierSQL what answered the last.
	Earlier    []string
	EarlierSQL string
	Hint       string
	Text       string
	// Hidden says that placeholders stand for private values in some of this.
	Hidden bool
	// These say what Notes holds, so that a prompt need not speak of the rest.
	HasMetrics, HasTerms, HasExamples bool
	// MayBeWhy says that the words may ask why a figure changed.
	MayBeWhy bool
	// Lean says that the model is small, and does best with the fewest words.
	Lean bool
}

// GroundingFor is Grounding without the fields of its reply that the question has no use for.
func GroundingFor(q Question) Agent[Question, Grounded] {
	a := Grounding
	if !q.HasMetrics {
		a = a.Without("path", "metrics", "query")
	}
	if !q.MayBeWhy {
		a = a.Without("change")
	}
	if !q.HasTerms {
		a = a.Without("glossary_terms")
	}
	if !q.HasExamples {
		a = a.Without("examples_used", "starting_point_sql")
	}
	return a
}

// The paths that grounding chooses from.
const (
	PathSemanticLayer = "SEMANTIC_LAYER"
	PathHybrid        = "HYBRID"
	PathSynthesis     = "SYNTHESIS"
)

// Grounded is the grounding agent's reply.
type Grounded struct {
	Path             string           `json:"path" jsonschema:"enum=SYNTHESIS,enum=HYBRID,enum=SEMANTIC_LAYER"`
	Tables           []GroundedTable  `json:"tables"`
	Columns          []GroundedColumn `json:"columns,omitempty"`
	Joins            []GroundedJoin   `json:"joins,omitempty"`
	Metrics          []GroundedMetric `json:"metrics,omitempty"`
	ExamplesUsed     []string         `json:"examples_used,omitempty"`
	GlossaryTerms    []string         `json:"glossary_terms,omitempty"`
	Confidence       float64          `json:"confidence" jsonschema:"minimum=0,maximum=1"`
	MissingInfo      []string         `json:"missing_info,omitempty"`
	StartingPointSQL string           `json:"starting_point_sql,omitempty"`
	Query            *MetricQuery     `json:"query,omitempty" jsonschema:"nullable"`
	Change           *Change          `json:"change,omitempty" jsonschema:"nullable"`
}

// Change is a figure whose move between two periods code is to explain.
type Change struct {
	Figure   string   `json:"figure"` // a metric's name, or an aggregate in SQL
	Date     string   `json:"date_column"`
	Filters  []Filter `json:"filters,omitempty"`
	From     string   `json:"from,omitempty"`
	To       string   `json:"to,omitempty"`
	BaseFrom string   `json:"base_from,omitempty"`
	BaseTo   string   `json:"base_to,omitempty"`
	Presumed string   `json:"presumed,omitempty" jsonschema:"enum=none,enum=down,enum=up"`
}

// GroundedTable is a table that the question needs.
type GroundedTable struct {
	Name      string  `json:"table_qualified_name"`
	Relevance float64 `json:"relevance,omitempty" jsonschema:"minimum=0,maximum=1"`
}

// GroundedColumn is a column that the question needs, as table.column.
type GroundedColumn struct {
	Name      string  `json:"column_qualified_name"`
	Relevance float64 `json:"relevance,omitempty" jsonschema:"minimum=0,maximum=1"`
}

// GroundedMetric is a published metric that the question asks for.
type GroundedMetric struct {
	Name      string  `json:"metric_name"`
	Relevance float64 `json:"relevance,omitempty" jsonschema:"minimum=0,maximum=1"`
}

// GroundedJoin is a join that the question needs.
type GroundedJoin struct {
	FromTable    string `json:"from_table"`
	FromColumn   string `json:"from_column"`
	ToTable      string `json:"to_table"`
	ToColumn     string `json:"to_column"`
	Relationship string `json:"relationship,omitempty" jsonschema:"enum=inner,enum=left,enum=right,enum=outer"`
}

// MetricQuery is a flat form of the typed query, since a strict schema cannot recurse.
type MetricQuery struct {
	Metrics    []string    `json:"metrics"`
	GroupBy    []Dimension `json:"group_by,omitempty"`
	Filters    []Filter    `json:"filters,omitempty"`
	Terms      []string    `json:"glossary_filters,omitempty"`
	OrderBy    string      `json:"order_by,omitempty"` // one of the metrics or dimensions
	Descending bool        `json:"descending,omitempty"`
	Limit      int         `json:"limit,omitempty"`
}

// Dimension is a column to group by.
type Dimension struct {
	Column string `json:"column"`
	Grain  string `json:"grain,omitempty" jsonschema:"enum=none,enum=day,enum=week,enum=month,enum=quarter,enum=year"`
}

// Filter is a condition on a column or a metric.
type Filter struct {
	Column   string   `json:"column"`
	Operator string   `json:"operator" jsonschema:"enum=in,enum=not_in,enum=lt,enum=le,enum=gt,enum=ge,enum=contains,enum=is_null,enum=not_null"`
	Values   []string `json:"values,omitempty"`
}
