package settings

// Evaluating governs scoring a suite, and improving the prompts on one.
type Evaluating struct {
	EvalParallel   int `setting:"eval_parallel" workspace:"lower" help:"cases of a suite that are asked at once"`
	EvalMaxRows    int `setting:"eval_max_rows" workspace:"lower" help:"the most rows that a case's gold may have"`
	EvalKeptRows   int `setting:"eval_kept_rows" workspace:"lower" help:"rows that a transcript keeps, and that stand in for the checks of a case with none"`
	EvalMaxOutages int `setting:"eval_max_outages" workspace:"lower" help:"cases in a row on which the endpoint may fail before a run stops"`

	ReflectionModel   string `setting:"reflection_model" help:"the model that rewrites instructions for optimize; by default the one that answers"`
	OptimizeBatch     int    `setting:"optimize_batch" help:"feedback cases that each rewrite learns from"`
	OptimizeWarnBelow int    `setting:"optimize_warn_below" help:"optimize warns when a split has fewer cases than this"`
}

func defaultEvaluating() Evaluating {
	return Evaluating{EvalParallel: 4, EvalMaxRows: 10_000, EvalKeptRows: 20, EvalMaxOutages: 5, OptimizeBatch: 3, OptimizeWarnBelow: 20}
}
