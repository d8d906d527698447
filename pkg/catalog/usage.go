package catalog

import "math"

// Usage records one call to a model.
type Usage struct {
	Agent        string  `json:"agent"`
	Model        string  `json:"model"`
	InputTokens  int     `json:"input_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Seconds      float64 `json:"seconds"`
	// Cost is in US dollars, and nil when the model's price is unknown.
	Cost *float64 `json:"cost"`
	// CachedTokens are those of InputTokens that the provider had cached, and so billed for less.
	CachedTokens int `json:"cached_tokens,omitempty"`
}

// Spending sums up one agent's calls to one model on one day.
type Spending struct {
	Day   string `json:"day"` // YYYY-MM-DD
	Calls int    `json:"calls"`
	Usage
}

// Add counts one more call.
func (s *Spending) Add(u Usage) {
	s.Calls++
	s.InputTokens += u.InputTokens
	s.CachedTokens += u.CachedTokens
	s.OutputTokens += u.OutputTokens
	s.Seconds = tidy(s.Seconds + u.Seconds)
	if u.Cost == nil {
		return
	}
	if s.Cost == nil {
		s.Cost = new(0.0)
	}
	*s.Cost = tidy(*s.Cost + *u.Cost)
}

// tidy drops the noise that adding binary fractions leaves in the last digits.
func tidy(sum float64) float64 { return math.Round(sum*1e9) / 1e9 }
