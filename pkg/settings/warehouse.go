package settings

import "time"

// Warehouse governs the use of a PostgreSQL, MySQL or Trino server. A password
// or token is no setting: it comes from the environment or the server's own files.
type Warehouse struct {
	TrinoUser   string `setting:"trino_user" help:"who logs in to Trino, in place of the user in its URL"`
	TrinoCAFile string `setting:"trino_ca_file" help:"a PEM file of certificates to trust for Trino, beside the system's"`
	// TrinoConnectTimeout, and the fields from TrinoSampleRows to TrinoMaxTables, are older
	// names for those that start with Server. Where both are changed, the lower holds.
	TrinoConnectTimeout time.Duration `setting:"trino_connect_timeout" workspace:"lower" help:"an older name for server_connect_timeout"`
	TrinoAttempts       int           `setting:"trino_attempts" workspace:"lower" help:"how often a request is sent to a Trino server that is unreachable or busy"`
	TrinoSampleRows     int           `setting:"trino_sample_rows" workspace:"lower" help:"an older name for server_sample_rows"`
	TrinoSampleMB       int           `setting:"trino_sample_mb" workspace:"lower" help:"an older name for server_sample_mb"`
	TrinoKeyRows        int           `setting:"trino_key_rows" workspace:"lower" help:"an older name for server_key_rows"`
	TrinoParallel       int           `setting:"trino_parallel" workspace:"lower" help:"an older name for server_parallel"`
	TrinoMaxTables      int           `setting:"trino_max_tables" workspace:"lower" help:"an older name for server_max_tables"`

	ServerConnectTimeout time.Duration `setting:"server_connect_timeout" workspace:"lower" help:"how long a server may take to answer a login, and Trino any request"`
	ServerSampleRows     int           `setting:"server_sample_rows" workspace:"lower" help:"rows that connect reads from each table to profile it"`
	ServerSampleMB       int           `setting:"server_sample_mb" workspace:"lower" help:"size at which the sample of a table ends early"`
	ServerKeyRows        int           `setting:"server_key_rows" workspace:"lower" help:"rows that are read of a key to test a join"`
	ServerParallel       int           `setting:"server_parallel" workspace:"lower" help:"tables that connect profiles at once"`
	ServerMaxTables      int           `setting:"server_max_tables" workspace:"lower" help:"the most tables that connect takes from a server"`
}

func defaultWarehouse() Warehouse {
	w := Warehouse{
		TrinoAttempts:        6,
		ServerConnectTimeout: 15 * time.Second,
		ServerSampleRows:     10_000,
		ServerSampleMB:       64,
		ServerKeyRows:        50_000,
		ServerParallel:       4,
		ServerMaxTables:      1000,
	}
	w.TrinoConnectTimeout, w.TrinoSampleRows, w.TrinoSampleMB = w.ServerConnectTimeout, w.ServerSampleRows, w.ServerSampleMB
	w.TrinoKeyRows, w.TrinoParallel, w.TrinoMaxTables = w.ServerKeyRows, w.ServerParallel, w.ServerMaxTables
	return w
}
