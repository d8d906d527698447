package settings

import "time"

// Limits bound what a query or a load may use.
type Limits struct {
	QueryTimeout  time.Duration `setting:"query_timeout" workspace:"lower" help:"how long a query may run; an export has no limit"`
	MemoryLimitMB int           `setting:"memory_limit_mb" workspace:"lower" help:"memory for a query or a load, beyond which it spills to disk"`
	SpillLimitMB  int           `setting:"spill_limit_mb" workspace:"lower" help:"disk space that one query or load may spill to"`
	LockTimeout   time.Duration `setting:"lock_timeout" workspace:"lower" help:"how long to wait for another flyquery that is using the workspace"`
	MaxSQLBytes   int           `setting:"max_sql_bytes" workspace:"lower" help:"the longest query"`
	KeepSnapshots int           `setting:"keep_snapshots" workspace:"higher" help:"snapshots kept of each table"`
	TerminalRows  int           `setting:"terminal_rows" workspace:"lower" help:"rows shown in a table on a terminal"`
}

func defaultLimits() Limits {
	return Limits{
		QueryTimeout:  30 * time.Second,
		MemoryLimitMB: 4096,
		SpillLimitMB:  20480,
		LockTimeout:   10 * time.Minute,
		MaxSQLBytes:   100_000,
		KeepSnapshots: 5,
		TerminalRows:  1000,
	}
}
