package flyquery

import (
	"context"
	"errors"

	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/settings"
)

// ModelInfo says where a model is served.
type ModelInfo struct {
	Model string `json:"model"` // as the setting of that name takes it
	URL   string `json:"url"`
	// KeyVariable names the environment variable that holds the key, if the server may take one.
	KeyVariable string `json:"key_variable"`
	// Local says that Ollama, llama.cpp or LM Studio runs the model itself, so that it is likely a small one.
	Local bool `json:"local"`
	// Relayed says that the server passes prompts on to Ollama's cloud.
	Relayed bool `json:"relayed"`
}

// FindModels lists the models at hand: one for each provider whose key is in the
// environment, and those of a running Ollama or LM Studio. It contacts no provider, and uses no key.
func FindModels(ctx context.Context) ([]ModelInfo, error) {
	client, err := llm.New(settings.Default().Models)
	if err != nil {
		return nil, err
	}
	var found []ModelInfo
	for _, name := range client.Available(ctx) {
		info, err := LocateModel(ctx, settings.Models{Model: name})
		if err != nil {
			return nil, err
		}
		found = append(found, info)
	}
	return found, ctx.Err()
}

// LocateModel says where the settings' model is served. It contacts only a server given as BaseURL, to ask what it is.
func LocateModel(ctx context.Context, s settings.Models) (ModelInfo, error) {
	team, err := namedTeam(s)
	if err != nil {
		return ModelInfo{}, err
	}
	model := team.Model("")
	local, _ := team.IsLocal(ctx, "") // TryModel reports a server that is down
	return ModelInfo{Model: s.Model, URL: model.URL(), KeyVariable: model.KeyVariable(), Local: local, Relayed: model.Relayed()}, nil
}

// TryModel makes one small call, with no data, to each model that the settings name, and returns the first failure.
func TryModel(ctx context.Context, s settings.Models) error {
	team, err := namedTeam(s)
	if err != nil {
		return err
	}
	for _, probed := range team.BeginQuestion("setup", nil).Probe(ctx) {
		if probed.Err != nil {
			return probed.Err
		}
	}
	return nil
}

func namedTeam(s settings.Models) (*agent.Team, error) {
	if s.Model == "" {
		return nil, errors.New("no model is named")
	}
	return agent.NewTeam(agent.Options{Settings: s})
}
