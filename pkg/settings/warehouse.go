package settings

import "time"

// Warehouse governs the use of a Trino server. Its password or token is no
// setting: it comes from FLYQUERY_TRINO_PASSWORD or FLYQUERY_TRINO_TOKEN alone.
type Warehouse struct {
	TrinoUser           string        `setting:"trino_user" help:"who logs in to Trino, in place of the user in its URL"`
	TrinoCAFile         string        `setting:"trino_ca_file" help:"a PEM file of the certificates to trust for Trino, in place of the system's"`
	TrinoConnectTimeout time.Duration `setting:"trino_connect_timeout" workspace:"lower" help:"how long Trino may stay silent before it counts as lost"`
	TrinoAttempts       int           `setting:"trino_attempts" workspace:"lower" help:"how often a request is sent to a Trino server that is unreachable or busy"`
	TrinoSampleRows     int           `setting:"trino_sample_rows" workspace:"lower" help:"rows that connect reads from each table to profile it"`
	TrinoSampleMB       int           `setting:"trino_sample_mb" workspace:"lower" help:"size at which the sample of a table ends early"`
	TrinoKeyRows        int           `setting:"trino_key_rows" workspace:"lower" help:"rows that are read of a key to test a join"`
	TrinoParallel       int           `setting:"trino_parallel" workspace:"lower" help:"tables that connect profiles at once"`
	TrinoMaxTables      int           `setting:"trino_max_tables" workspace:"lower" help:"the most tables that connect takes from a schema"`
}

func defaultWarehouse() Warehouse {
	return Warehouse{
		TrinoConnectTimeout: 15 * time.Second,
		TrinoAttempts:       6,
		TrinoSampleRows:     10_000,
		TrinoSampleMB:       64,
		TrinoKeyRows:        50_000,
		TrinoParallel:       4,
		TrinoMaxTables:      1000,
	}
}
