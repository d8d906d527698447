package modeltest

import (
	"os"
	"testing"
)

// These use every field that the first release gave a prompt.
func TestAWorkspacesOwnPromptsAreAlwaysUsed(t *testing.T) {
	s := withSales(t)
	server := s.nameModel()
	script(server, "sales", "SELECT nothing FROM sales", "SELECT count(*) FROM sales")
	const question = "{{.Dialect}}{{.Today}}{{.Schema}}{{.Notes}}{{.Earlier}}{{.EarlierSQL}}{{.Hint}}{{.Text}}{{.Hidden}}"
	const scope = "{{.Tables}}{{.Columns}}{{.Joins}}{{.Metrics}}{{.StartingSQL}}"
	own := map[string]string{
		"grounding":  question,
		"generation": question + scope + "{{.Candidates}}{{.Lean}}{{.Patterns}}",
		"critic":     question + scope + "{{.Ranking}}{{range .Attempts}}{{.SQL}}{{.Rows}}{{.Faults}}{{end}}",
		"explainer":  "{{.Earlier}}{{.Question}}{{.SQL}}{{.Rows}}{{.Shown}}{{.Count}}{{.Cut}}",
	}
	s.must(os.Mkdir(".flyquery/prompts", 0o700))
	for agent, fields := range own {
		s.write(".flyquery/prompts/"+agent+".md", "Mine for "+agent+". "+fields)
	}
	s.run("ask", "how many sales", "--answerer", "model")
	for agent := range own {
		requests := server.Requests(agent)
		if len(requests) == 0 {
			t.Fatalf("%s was not called", agent)
		}
		s.says(requests[0].System, "Mine for "+agent)
	}
}
