package settings

// Output says how the commands print.
type Output struct {
	Format     string `setting:"format" oneof:"table csv tsv json jsonl markdown" help:"table, csv, tsv, json, jsonl or markdown; table on a terminal and csv in a pipe by default"`
	Formatted  bool   `setting:"formatted" help:"write Markdown for reading, with rounded numbers, money and percent, and head it and workbooks with labels in words"`
	ReportRows int    `setting:"report_rows" workspace:"lower" help:"the most rows of one answer on a report's page; its workbook holds all"`
}

func defaultOutput() Output { return Output{ReportRows: 500} }
