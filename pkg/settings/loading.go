package settings

// Loading bounds the files that are read, and what is kept about their values.
type Loading struct {
	MaxColumns      int `setting:"max_columns" workspace:"lower" help:"the most columns in a file"`
	MaxRowMB        int `setting:"max_row_mb" workspace:"lower" help:"the longest row or JSON record, and so the largest cell"`
	MaxJSONDepth    int `setting:"max_json_depth" workspace:"lower" help:"the deepest nesting in a JSON file"`
	MaxJSONKeys     int `setting:"max_json_keys" workspace:"lower" help:"a nested object with more keys than this stays one JSON column"`
	MaxUnpackedMB   int `setting:"max_unpacked_mb" workspace:"lower" help:"the most that a gzip file, a workbook or standard input may unpack to"`
	MaxUnpackRatio  int `setting:"max_unpack_ratio" workspace:"lower" help:"how many times its own size a file may unpack to, once past 64 MB"`
	ListedValues    int `setting:"listed_values" workspace:"lower" help:"a column with at most this many distinct values has them all in its profile"`
	IndexedValues   int `setting:"indexed_values" workspace:"lower" help:"a text column with at most this many distinct values is indexed for look-up"`
	IndexedValueLen int `setting:"indexed_value_length" workspace:"lower" help:"a text column with a value longer than this many bytes is not indexed"`
}

func defaultLoading() Loading {
	return Loading{
		MaxColumns:      5000,
		MaxRowMB:        16,
		MaxJSONDepth:    100,
		MaxJSONKeys:     200,
		MaxUnpackedMB:   51200,
		MaxUnpackRatio:  500,
		ListedValues:    60,
		IndexedValues:   50_000,
		IndexedValueLen: 300,
	}
}
