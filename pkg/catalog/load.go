package catalog

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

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
	Ragged     string `json:"ragged,omitempty"      yaml:"ragged,omitempty"`      // "pad" keeps rows with too few fields; "skip" leaves out all with too few or too many

	Decimal    string            `json:"decimal,omitempty"     yaml:"decimal,omitempty"`     // "point" or "comma"
	DateOrder  string            `json:"date_order,omitempty"  yaml:"date_order,omitempty"`  // "dmy", "mdy" or "ymd"
	Nulls      []string          `json:"nulls,omitempty"       yaml:"nulls,omitempty"`       // values that mean missing, in any column
	Types      map[string]string `json:"types,omitempty"       yaml:"types,omitempty"`       // by column: "text", "number", "date" or "boolean"
	KeepSpaces bool              `json:"keep_spaces,omitempty" yaml:"keep_spaces,omitempty"` // text is neither trimmed nor normalised
}

// With returns the options, overridden by those that later sets.
func (o LoadOptions) With(later LoadOptions) LoadOptions {
	o.Delimiter, o.Quote = cmp.Or(later.Delimiter, o.Delimiter), cmp.Or(later.Quote, o.Quote)
	o.Encoding, o.Ragged = cmp.Or(later.Encoding, o.Encoding), cmp.Or(later.Ragged, o.Ragged)
	o.Sheet, o.Records = cmp.Or(later.Sheet, o.Sheet), cmp.Or(later.Records, o.Records)
	o.HeaderRow, o.HeaderRows = cmp.Or(later.HeaderRow, o.HeaderRow), cmp.Or(later.HeaderRows, o.HeaderRows)
	o.SkipFooter, o.KeepSpaces = cmp.Or(later.SkipFooter, o.SkipFooter), later.KeepSpaces || o.KeepSpaces
	o.Decimal, o.DateOrder = cmp.Or(later.Decimal, o.Decimal), cmp.Or(later.DateOrder, o.DateOrder)
	o.Nulls = slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.Nulls, later.Nulls))))
	if len(later.Types) > 0 {
		types := maps.Collect(maps.All(o.Types))
		maps.Copy(types, later.Types)
		o.Types = types
	}
	return o
}

// Validate reports the first option that has no meaning.
func (o LoadOptions) Validate() error {
	var err error
	oneOf := func(option, value string, choices ...string) {
		if err == nil && value != "" && !slices.Contains(choices, value) {
			err = fmt.Errorf("%s cannot be %q; choose from %s", option, value, strings.Join(choices, ", "))
		}
	}
	if utf8.RuneCountInString(o.Delimiter) > 1 && o.Delimiter != `\t` || strings.ContainsAny(o.Delimiter, "\"\r\n\x00") {
		oneOf("the delimiter", o.Delimiter, "tab", "space", "none", "or one character")
	}
	oneOf("the quoting", o.Quote, "double", "single", "backslash", "none")
	oneOf("the treatment of ragged rows", o.Ragged, "pad", "skip")
	oneOf("the decimal mark", o.Decimal, "point", "comma")
	oneOf("the date order", o.DateOrder, "dmy", "mdy", "ymd")
	for _, column := range slices.Sorted(maps.Keys(o.Types)) {
		oneOf("the type of "+column, o.Types[column], "text", "number", "date", "boolean")
	}
	const most = 1_000_000
	for _, lines := range []*int{&o.HeaderRow, o.HeaderRows, o.SkipFooter} {
		if err == nil && lines != nil && (*lines < 0 || *lines > most) {
			err = fmt.Errorf("a header's or footer's lines are counted from 0 to %d, and cannot be %d", most, *lines)
		}
	}
	return err
}

// Conventions are what a table's data has shown about the way its source
// writes values. They settle a later file that could be read in two ways.
type Conventions struct {
	Decimal   string `json:"decimal,omitempty"`
	DateOrder string `json:"date_order,omitempty"`
}
