package settings

// Models names the models, and says what they may see and cost.
type Models struct {
	Model   string `setting:"model" help:"the model, as anthropic, PROVIDER:NAME, or NAME with base_url; none by default"`
	BaseURL string `setting:"base_url" help:"an OpenAI-compatible server"`
	Share   string `setting:"share" oneof:"values schema" workspace:"only=schema" help:"values lets a model see cell values; schema lets it see none"`
}

func defaultModels() Models {
	return Models{Share: "values"}
}
