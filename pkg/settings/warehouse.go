package settings

// Warehouse governs the use of a Trino server.
type Warehouse struct {
	TrinoSampleRows int `setting:"trino_sample_rows" workspace:"lower" help:"rows that connect reads from each table to profile it"`
}

func defaultWarehouse() Warehouse {
	return Warehouse{TrinoSampleRows: 10_000}
}
