package agent

import (
	"encoding/json"
	"strings"
)

// Generation writes a query for each reading of a question, likeliest first.
var Generation = New[GenerationInput, Generated]("generation")

// BriefGeneration is Generation with no room for anything but SQL, for a model whose every token takes time.
var BriefGeneration = New[GenerationInput, BrieflyGenerated]("generation")

// GenerationInput is a question, and what grounding made of it.
type GenerationInput struct {
	Question
	Scope
	Candidates int
	// Patterns are worked examples, for a small model to follow.
	Patterns []Pattern
}

// Pattern is a worked example.
type Pattern struct{ Question, SQL string }

// Scope is what a query should keep to.
type Scope struct {
	Tables, Columns, Joins, Metrics []string
	StartingSQL                     string
	Unclear                         []string // what grounding could not settle
}

// Generated is the generation agent's reply. It has no candidate when the tables cannot answer.
type Generated struct {
	Candidates  []Written `json:"candidates"`
	MissingInfo []string  `json:"missing_info,omitempty"`
}

// Written is a query from the generation agent or the critic.
type Written struct {
	SQL         string   `json:"sql"`
	Reasoning   string   `json:"reasoning,omitempty"`
	Assumptions []string `json:"assumptions,omitempty"`
	Confidence  float64  `json:"confidence,omitempty" jsonschema:"minimum=0,maximum=1"`
}

// BrieflyGenerated is BriefGeneration's reply.
type BrieflyGenerated struct {
	Candidates []struct {
		SQL string `json:"sql"`
	} `json:"candidates"`
}

// Generated gives the reply in the full form.
func (b BrieflyGenerated) Generated() (g Generated) {
	for _, c := range b.Candidates {
		g.Candidates = append(g.Candidates, Written{SQL: c.SQL})
	}
	return g
}

// Salvage reads the whole candidates of a reply that was cut. A model that hits
// the limit has often begun to repeat itself, so a repeated query counts once.
func Salvage(cut string) (g Generated) {
	_, list, _ := strings.Cut(cut, "[")
	decoder := json.NewDecoder(strings.NewReader("[" + list))
	if _, err := decoder.Token(); err != nil || !strings.HasPrefix(strings.TrimSpace(cut), "{") {
		return g
	}
	seen := map[string]bool{}
	for {
		var w Written
		if decoder.Decode(&w) != nil {
			return g
		}
		if !seen[w.SQL] {
			g.Candidates, seen[w.SQL] = append(g.Candidates, w), true
		}
	}
}
