package settings

// Asking governs the stages of a question that a model answers.
type Asking struct {
	Answerer string `setting:"answerer" oneof:"auto planner model" help:"who answers: auto, planner or model"`
	Display  string `setting:"display" oneof:"both user model" workspace:"only=user" help:"both shows rows and summary; user shows the rows and never sends them to a model; model shows the summary alone"`

	Grounding              string  `setting:"grounding" oneof:"auto always" help:"always asks the model for a question's tables first; auto skips that call when the whole schema fits and no metric applies"`
	GroundingMinConfidence float64 `setting:"grounding_min_confidence" help:"a model's confidence below which a question counts as unclear"`
	ExpandIters            int     `setting:"expand_iters" workspace:"lower" help:"how often the search for an unclear question's tables may widen"`
	GenerationCandidates   int     `setting:"generation_candidates" workspace:"lower" help:"the most readings of a question that one request may give"`
	Samples                int     `setting:"samples" workspace:"lower" help:"independent requests for queries, made at once"`
	SampleTemperature      float64 `setting:"sample_temperature" help:"the temperature of each such request but the first"`
	MaxRefineRetries       int     `setting:"max_refine_retries" workspace:"lower" help:"repairs that the critic may try"`
	MaxMends               int     `setting:"max_mends" workspace:"lower" help:"edits that code may make to one of a model's queries"`
	MaxQuestionQueries     int     `setting:"max_question_queries" workspace:"lower" help:"queries that may read data for one question"`
	ExplainerRows          int     `setting:"explainer_rows" workspace:"lower" help:"rows of a result that a model is shown, to sum it up"`

	Lean             string `setting:"lean" oneof:"auto on off" help:"short prompts and fewer calls, for a small model; auto is on for Ollama, llama.cpp and LM Studio"`
	LeanSamples      int    `setting:"lean_samples" workspace:"lower" help:"when lean, the most requests for a query while the best so far is in doubt"`
	LeanOutputTokens int    `setting:"lean_output_tokens" workspace:"lower" help:"when lean, the longest reply of a model that does not think first"`
}

func defaultAsking() Asking {
	return Asking{
		Answerer:               "auto",
		Display:                "both",
		Grounding:              "auto",
		GroundingMinConfidence: 0.55,
		ExpandIters:            2,
		GenerationCandidates:   3,
		Samples:                1,
		MaxRefineRetries:       2,
		MaxMends:               16,
		MaxQuestionQueries:     30,
		ExplainerRows:          50,
		SampleTemperature:      0.7,
		Lean:                   "auto",
		LeanSamples:            4,
		LeanOutputTokens:       400,
	}
}
