// Package setup is what `flyquery setup` and the REPL's /model share: naming
// one model for every agent, saying what it will be sent, and keeping the choice.
package setup

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"flyquery/cmd/internal/config"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

// Off stands in place of a model's name for none.
const Off = "off"

// NoneFound says how to come by a model.
const NoneFound = "No model was found. Set ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY or OPENROUTER_API_KEY, or start Ollama or LM Studio, and look again."

// With names one model for every agent. The server that was set before serves only a name without a provider.
func With(models settings.Models, name, url string) settings.Models {
	if name == Off {
		name, models.EmbeddingModel = "", ""
	}
	if url != "" || name == "" || name == "anthropic" || strings.Contains(name, ":") {
		models.BaseURL = url
	}
	models.Model = name
	models.GroundingModel, models.GenerationModel, models.CriticModel, models.ExplainerModel = "", "", "", ""
	models.DescribeModel, models.RelationProposerModel, models.RenameDetectModel = "", "", ""
	return models
}

// Note says in a few words what kind of model was found.
func Note(m flyquery.ModelInfo) string {
	switch {
	case m.Relayed:
		return "hosted by ollama.com"
	case m.Local:
		return "local: private, but a small model is often wrong"
	default:
		return "hosted, and paid for with " + m.KeyVariable
	}
}

// Notice says what a model will be sent, and where. It is what the user consents to.
func Notice(m flyquery.ModelInfo, share string) []string {
	where := m.URL
	if m.Relayed {
		where += ", which passes it on to ollama.com"
	}
	values := "It also gets sample values, ranges, and some rows of each result, but none from columns that hold personal data."
	if share == "schema" {
		values = "It gets no cell value."
	}
	notice := []string{fmt.Sprintf("%s is served at %s. When you ask or load, it gets your questions, the names of tables and columns, and what you wrote about them. %s",
		m.Model, where, values)}
	if m.KeyVariable != "" && os.Getenv(m.KeyVariable) != "" {
		notice = append(notice, "The key is read from "+m.KeyVariable+" each time, and never stored.")
	}
	if m.Local {
		notice = append(notice, "Do not trust a small model alone: it can be wrong almost as often as right. Check the reading of each answer.")
	}
	return notice
}

// Keep tests the model and, if it answers, saves it in the user's settings. With saveShare it saves
// what may be shared too, which may otherwise be one workspace's. It returns what to tell the user.
func Keep(ctx context.Context, models settings.Models, saveShare bool) (report string, err error) {
	keys := []string{"model", "base_url", "grounding_model", "generation_model", "critic_model", "explainer_model", "describe_model", "relation_proposer_model", "rename_detect_model"}
	if saveShare {
		keys = append(keys, "share")
	}
	if models.Model == "" {
		report, keys = "no model is used", append(keys, "embedding_model")
	} else {
		if err := flyquery.TryModel(ctx, models); err != nil {
			return "", fmt.Errorf("nothing was saved, since the test failed: %w", err)
		}
		report = models.Model + " answered the test"
	}
	path, err := config.Save(settings.Settings{Models: models}, keys...)
	if err != nil {
		return "", err
	}
	report += "; saved in " + path
	for _, e := range config.Entries(&settings.Settings{Models: models}) {
		if given := os.Getenv(e.Variable()); slices.Contains(keys, e.Key) && given != "" && given != e.String() {
			report += "; but " + e.Variable() + " is set, and overrides that until you unset it"
		}
	}
	return report, nil
}
