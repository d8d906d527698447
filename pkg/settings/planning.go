package settings

// Planning governs how a question is read.
type Planning struct {
	Today             string  `setting:"today" help:"the date, as YYYY-MM-DD, that \"last month\" counts from; the clock's by default"`
	WeekStart         string  `setting:"week_start" workspace:"any" help:"the first day of a week, such as monday or sunday"`
	PlannerMaxDoubt   float64 `setting:"planner_max_doubt" workspace:"lower" help:"how much guessing makes the planner decline; higher answers more questions, and more of them wrongly"`
	MaxQuestionLength int     `setting:"max_question_length" workspace:"lower" help:"the longest question, in characters"`
}

func defaultPlanning() Planning {
	return Planning{WeekStart: "monday", PlannerMaxDoubt: 1.5, MaxQuestionLength: 1000}
}
