package catalog

// Choice is one reading of a question that has several.
type Choice struct {
	Reading string `json:"reading"`
	SQL     string `json:"sql"`
	// Lessons are what picking it would settle, so that the same doubt does not return.
	Lessons []Lesson `json:"lessons,omitempty"`
	// Thread is the state from which a follow-up starts once this is picked. It is opaque: its format may change.
	Thread []byte `json:"-"`
}

// Memory is one thing that a workspace learnt from a pick.
type Memory struct {
	Text string `json:"text"`
	// Undo holds the arguments of the flyquery command that takes it back.
	Undo []string `json:"undo"`
}

// Lesson is one thing that a pick teaches the workspace.
type Lesson struct {
	Kind LessonKind `json:"kind"`
	// Subject is a table, a table.column or a metric; for LearnFilter, a condition in SQL.
	Subject string `json:"subject"`
	Value   string `json:"value"`
}

// LessonKind says how a Lesson's subject and value are to be read.
type LessonKind string

// The kinds of lesson.
const (
	LearnSynonym LessonKind = "synonym" // the word in Value means Subject
	LearnFilter  LessonKind = "filter"  // the word in Value means the rows that meet Subject
	LearnDate    LessonKind = "date"    // the date of the table or metric is the column in Value
	LearnAdds    LessonKind = "adds"    // the column adds by the AddRule in Value
)
