package repl

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
	"flyquery/pkg/event"
	"flyquery/pkg/settings"
)

const modelHelp = `/model ollama:NAME      a model on this machine
/model anthropic        with ANTHROPIC_API_KEY; also openai:NAME, gemini:NAME
/model NAME URL         any OpenAI-compatible server
/model off              the planner alone; nothing leaves this machine`

func (m *model) model(argument string) tea.Cmd {
	if argument == "" {
		m.print(present.Lines(present.Prose("Answering with: "+m.modelName(), m.textWidth()), present.Aside(modelHelp, m.textWidth())))
		return nil
	}
	to, data := m.settings, m.source
	name, url, _ := strings.Cut(argument, " ")
	to.Models = withModel(m.options.Settings.Models, name, strings.TrimSpace(url))
	if to.Model == "" || to.Answerer == "planner" {
		to.Answerer = "auto"
	}
	return m.start("changing the model", func(ctx context.Context, _ event.Sink) (change, error) {
		return func(m *model) tea.Cmd {
			m.settings = to
			report := "answering with: " + m.modelName()
			if m.usesModel() {
				report += ", which sees " + map[string]string{"values": "the schema and some values", "schema": "the schema and no values"}[to.Share]
			}
			if a := m.asked; a != nil && a.Question != "" && !a.Status.Answered() {
				m.offer(entryChoice("Ask again: "+a.Question, a.Question))
			}
			return done(report)(m)
		}, data.changeModel(ctx, to)
	})
}

// withModel names one model for every agent. The session's server serves only a name without a provider.
func withModel(models settings.Models, name, url string) settings.Models {
	if name == "off" {
		name = ""
	}
	if url != "" || name == "" || name == "anthropic" || strings.Contains(name, ":") {
		models.BaseURL = url
	}
	models.Model = name
	models.GroundingModel, models.GenerationModel, models.CriticModel, models.ExplainerModel = "", "", "", ""
	models.DescribeModel, models.RelationProposerModel, models.RenameDetectModel = "", "", ""
	if name == "" {
		models.EmbeddingModel = ""
	}
	return models
}
