package settings

// Asking governs the stages of a question that a model answers.
type Asking struct {
	Answerer string `setting:"answerer" oneof:"auto planner model" help:"who answers: auto, planner or model"`
	Display  string `setting:"display" oneof:"both user model" workspace:"only=user" help:"both shows rows and summary; user shows the rows and never sends them to a model; model shows the summary alone"`
}

func defaultAsking() Asking {
	return Asking{Answerer: "auto", Display: "both"}
}
