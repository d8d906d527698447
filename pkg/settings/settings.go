// Package settings holds every limit, threshold and choice that a user can set.
//
// A field's "setting" tag is its key in config.yaml and, in upper case after
// FLYQUERY_, its environment variable; its "help" tag documents it. Its
// "workspace" tag says what a workspace's own config.yaml, which may come from
// someone else, may do to it: "any", "lower" or "higher" for a number, or
// "only=VALUE" for the one value that is stricter. With no tag, nothing. A
// "oneof" tag lists the values that it may take.
package settings

// Settings are grouped by the part of flyquery that reads them. Start from Default.
type Settings struct {
	Limits     `setting:",squash"`
	Loading    `setting:",squash"`
	Curating   `setting:",squash"`
	Planning   `setting:",squash"`
	Asking     `setting:",squash"`
	Models     `setting:",squash"`
	Warehouse  `setting:",squash"`
	Terminal   `setting:",squash"`
	Evaluating `setting:",squash"`
	Output     `setting:",squash"`
}

// Default returns the settings of a user who has set nothing.
func Default() Settings {
	return Settings{
		Limits:     defaultLimits(),
		Loading:    defaultLoading(),
		Curating:   defaultCurating(),
		Planning:   defaultPlanning(),
		Asking:     defaultAsking(),
		Models:     defaultModels(),
		Warehouse:  defaultWarehouse(),
		Terminal:   defaultTerminal(),
		Evaluating: defaultEvaluating(),
		Output:     defaultOutput(),
	}
}
