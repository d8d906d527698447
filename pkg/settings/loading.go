package settings

// Loading bounds the files that are read.
type Loading struct {
	MaxColumns int `setting:"max_columns" workspace:"lower" help:"the most columns in a file"`
}

func defaultLoading() Loading {
	return Loading{MaxColumns: 5000}
}
