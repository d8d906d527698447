package catalog

// LoadOptions override what the reader would guess about a file. A table
// remembers them for its next load.
type LoadOptions struct {
	Delimiter string `json:"delimiter,omitempty" yaml:"delimiter,omitempty"` // one character, or "tab", "space" or "none"
	Quote     string `json:"quote,omitempty"     yaml:"quote,omitempty"`     // "double", "single", "backslash" or "none"
	Encoding  string `json:"encoding,omitempty"  yaml:"encoding,omitempty"`  // such as "utf-8" or "windows-1252"
	Sheet     string `json:"sheet,omitempty"     yaml:"sheet,omitempty"`     // the one sheet of a workbook to load
	Records   string `json:"records,omitempty"   yaml:"records,omitempty"`   // the dotted path of a JSON document's records, or "." for the document

	HeaderRow  int    `json:"header_row,omitempty"  yaml:"header_row,omitempty"`  // the line, from 1, on which the table starts
	HeaderRows *int   `json:"header_rows,omitempty" yaml:"header_rows,omitempty"` // how many rows name the columns; 0 for none
	SkipFooter *int   `json:"skip_footer,omitempty" yaml:"skip_footer,omitempty"` // how many filled lines at the end are not data
	Ragged     string `json:"ragged,omitempty"      yaml:"ragged,omitempty"`      // "pad" keeps rows with too few fields; "skip" leaves out all malformed rows

	Decimal    string            `json:"decimal,omitempty"     yaml:"decimal,omitempty"`     // "point" or "comma"
	DateOrder  string            `json:"date_order,omitempty"  yaml:"date_order,omitempty"`  // "dmy", "mdy" or "ymd"
	Nulls      []string          `json:"nulls,omitempty"       yaml:"nulls,omitempty"`       // values that mean missing, in any column
	Types      map[string]string `json:"types,omitempty"       yaml:"types,omitempty"`       // by column: "text", "number", "date" or "boolean"
	KeepSpaces bool              `json:"keep_spaces,omitempty" yaml:"keep_spaces,omitempty"` // text is neither trimmed nor normalised
}

// Conventions are what a table's data has shown about the way its source
// writes values. They settle a later file that could be read in two ways.
type Conventions struct {
	Decimal   string `json:"decimal,omitempty"`
	DateOrder string `json:"date_order,omitempty"`
}
