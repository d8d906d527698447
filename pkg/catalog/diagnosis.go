package catalog

// Diagnosis is the outcome of one of the doctor's checks.
type Diagnosis struct {
	Check  string `json:"check"` // such as "workspace", "data" or "model"
	Status Health `json:"status"`
	Detail string `json:"detail"` // what was found, and how to mend it
}

// Health says how serious a finding is.
type Health string

// Only a failure keeps flyquery from working.
const (
	HealthOK      Health = "ok"
	HealthWarning Health = "warning"
	HealthFailed  Health = "failed"
)
