package settings

import "time"

// Models names the models, and says what they may see and cost. Keys are no
// settings: they are read from the environment alone, and never stored.
type Models struct {
	Model   string `setting:"model" help:"the model, as anthropic, PROVIDER:NAME, or NAME with base_url; none by default"`
	BaseURL string `setting:"base_url" help:"an OpenAI-compatible server"`
	Share   string `setting:"share" oneof:"values schema" workspace:"only=schema" help:"values lets a model see cell values; schema lets it see none"`

	GroundingModel        string `setting:"grounding_model" help:"another model for choosing a question's tables"`
	GenerationModel       string `setting:"generation_model" help:"another model for writing SQL"`
	CriticModel           string `setting:"critic_model" help:"another model for ranking and repairing SQL"`
	ExplainerModel        string `setting:"explainer_model" help:"another model for summing up a result"`
	DescribeModel         string `setting:"describe_model" help:"another model for describing columns"`
	RelationProposerModel string `setting:"relation_proposer_model" help:"another model for proposing joins"`
	RenameDetectModel     string `setting:"rename_detect_model" help:"another model for matching renamed columns"`
	EmbeddingModel        string `setting:"embedding_model" help:"a model that helps to find tables in a large schema; none by default"`

	ReasoningEffort      string        `setting:"reasoning_effort" help:"how long a model thinks before it replies, such as none, low or high; by default none on Ollama, and elsewhere the model's own choice"`
	AgentMaxOutputTokens int           `setting:"agent_max_output_tokens" workspace:"lower" help:"the longest reply of a model"`
	ModelTimeout         time.Duration `setting:"model_timeout" workspace:"lower" help:"how long to wait for one reply"`
	ModelRetries         int           `setting:"model_retries" workspace:"lower" help:"further tries after a rate limit, a server error or a lost connection"`
	ModelMaxWait         time.Duration `setting:"model_max_wait" workspace:"lower" help:"the longest pause before such a try"`

	Prices                    string  `setting:"prices" help:"US dollars for a million tokens in and out, as NAME=IN/OUT or NAME=IN/OUT/CACHED, separated by commas"`
	QuestionBudgetCents       float64 `setting:"question_budget_cents" workspace:"lower" help:"what one question may spend"`
	DescribeBudgetCentsPerRun float64 `setting:"describe_budget_cents_per_run" workspace:"lower" help:"what one ingest or describe may spend"`
	UnpricedTokensPerCent     int     `setting:"unpriced_tokens_per_cent" workspace:"lower" help:"tokens that a cent of budget allows a model with no known price"`

	SchemaTokens      int `setting:"schema_tokens" workspace:"lower" help:"tokens of schema in a prompt; a larger schema is searched for the tables that matter"`
	RetrievedTables   int `setting:"retrieved_tables" workspace:"lower" help:"the most tables that such a search picks, besides those that join them"`
	RetrievedExamples int `setting:"retrieved_examples" workspace:"lower" help:"the most approved examples in a prompt"`
	ShownValues       int `setting:"shown_values" workspace:"lower" help:"a model sees all of a column's values when there are no more than these"`
}

func defaultModels() Models {
	return Models{
		Share:                     "values",
		AgentMaxOutputTokens:      8192,
		ModelTimeout:              5 * time.Minute,
		ModelRetries:              2,
		ModelMaxWait:              time.Minute,
		QuestionBudgetCents:       100,
		DescribeBudgetCentsPerRun: 200,
		UnpricedTokensPerCent:     2500,
		SchemaTokens:              8000,
		RetrievedTables:           30,
		RetrievedExamples:         3,
		ShownValues:               25,
	}
}
