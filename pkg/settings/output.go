package settings

// Output says how the commands print.
type Output struct {
	Format    string `setting:"format" oneof:"table csv tsv json jsonl markdown" help:"table, csv, tsv, json, jsonl or markdown; table on a terminal and csv in a pipe by default"`
	Formatted bool   `setting:"formatted" help:"write Markdown for reading, with rounded numbers, money and percent, and head it and workbooks with labels in words"`
}
