package repl

import (
	"context"
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/setup"
	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

const modelHelp = `For this session alone:
/model ollama:NAME      a model on this machine; also lmstudio:NAME
/model anthropic        with ANTHROPIC_API_KEY; also openai:NAME, gemini:NAME
/model NAME URL         any OpenAI-compatible server
/model off              the planner alone; nothing leaves this machine`

func (m *model) model(argument string) tea.Cmd {
	if argument == "" {
		return m.findModels()
	}
	name, url, _ := strings.Cut(argument, " ")
	to, data := m.naming(name, strings.TrimSpace(url)), m.source
	return m.start("changing the model", func(ctx context.Context, _ event.Sink) (change, error) {
		return modelChanged(to), data.changeModel(ctx, to)
	})
}

// naming returns the session's settings with another model.
func (m *model) naming(name, url string) settings.Settings {
	to := m.settings
	to.Models = setup.With(m.options.Settings.Models, name, url)
	to.Share = m.settings.Share
	if to.Model == "" || to.Answerer == "planner" {
		to.Answerer = "auto"
	}
	return to
}

func modelChanged(to settings.Settings) change {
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
	}
}

// findModels offers the models at hand.
func (m *model) findModels() tea.Cmd {
	return m.start("looking for models", func(ctx context.Context, _ event.Sink) (change, error) {
		found, err := flyquery.FindModels(ctx)
		return func(m *model) tea.Cmd {
			next := setup.NoneFound
			var choices []choice
			for _, info := range found {
				next = "Pick a model to test and keep:"
				choices = append(choices, choice{label: info.Model, note: setup.Note(info), pick: func(m *model) tea.Cmd { return m.askConsent(info) }})
			}
			width := m.textWidth()
			m.print(present.Lines(present.Prose("Answering with: "+m.modelName(), width), present.Aside(modelHelp, width), present.Prose(next, width)))
			m.offer(choices...)
			return nil
		}, err
	})
}

// askConsent says what a model would be sent, and offers to go on.
func (m *model) askConsent(info flyquery.ModelInfo) tea.Cmd {
	m.print(present.Prose(strings.Join(setup.Notice(info, m.settings.Share), " "), m.textWidth()))
	sharing := func(label, share string) choice {
		return choice{label: label, pick: func(m *model) tea.Cmd { return m.keepModel(info.Model, share) }}
	}
	choices := []choice{sharing("Use it", m.settings.Share)}
	if m.settings.Share != "schema" {
		choices = append(choices, sharing("Use it, but send no cell values", "schema"))
	}
	m.offer(append(choices, choice{label: "Leave things as they are", pick: func(*model) tea.Cmd { return nil }})...)
	return nil
}

func (m *model) keepModel(name, share string) tea.Cmd {
	to, data, saveShare := m.naming(name, ""), m.source, share != m.settings.Share
	to.Share = share
	return m.start("testing the model", func(ctx context.Context, _ event.Sink) (change, error) {
		report, err := setup.Keep(ctx, to.Models, saveShare)
		if err != nil {
			return nil, err
		}
		return func(m *model) tea.Cmd { return tea.Batch(done(report)(m), modelChanged(to)(m)) }, data.changeModel(ctx, to)
	})
}
