package catalog

// Usage records one call to a model.
type Usage struct {
	Agent        string  `json:"agent"`
	Model        string  `json:"model"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Seconds      float64 `json:"seconds"`
	// Cost is in US dollars, and nil when the model's price is unknown.
	Cost *float64 `json:"cost"`
}
