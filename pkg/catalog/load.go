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
	Sheet     string `json:"sheet,omitempty"     yaml:"sheet,omitempty"`     // the one sheet, database table or file of a zip archive to load
	Records   string `json:"records,omitempty"   yaml:"records,omitempty"`   // the dotted path of a JSON document's records, or "." for the document

	HeaderRow  int    `json:"header_row,omitempty"  yaml:"header_row,omitempty"`  // the line, from 1, on which the table starts
	HeaderRows *int   `json:"header_rows,omitempty" yaml:"header_rows,omitempty"` // how many rows name the columns; 0 for none
	SkipFooter *int   `json:"skip_footer,omitempty" yaml:"skip_footer,omitempty"` // how many filled lines at the end are not data
	Ragged     string `json:"ragged,omitempty"      yaml:"ragged,omitempty"`      // "pad" keeps rows with too few fields; "skip" leaves out all with too few or too many
	// LabelRows is how many rows under the header describe the columns, as a survey's questions do.
	LabelRows *int `json:"label_rows,omitempty" yaml:"label_rows,omitempty"`
	OneTable  bool `json:"one_table,omitempty"  yaml:"one_table,omitempty"` // a file or sheet is not divided into tables

	Decimal    string            `json:"decimal,omitempty"     yaml:"decimal,omitempty"`     // "point" or "comma"
	DateOrder  string            `json:"date_order,omitempty"  yaml:"date_order,omitempty"`  // "dmy", "mdy" or "ymd"
	Nulls      []string          `json:"nulls,omitempty"       yaml:"nulls,omitempty"`       // values that mean missing, in any column
	Types      map[string]string `json:"types,omitempty"       yaml:"types,omitempty"`       // by column: "text", "number", "date" or "boolean"
	KeepSpaces bool              `json:"keep_spaces,omitempty" yaml:"keep_spaces,omitempty"` // text is neither trimmed nor normalised

	// Coerce is like Types, but a value that does not fit is read as missing.
	Coerce map[string]string `json:"coerce,omitempty" yaml:"coerce,omitempty"`
	// Map gives, by column, the spelling that replaces another before types are chosen.
	Map map[string]map[string]string `json:"map,omitempty" yaml:"map,omitempty"`
	// Key names the columns by which a later file's rows replace an earlier one's.
	Key    []string `json:"key,omitempty"    yaml:"key,omitempty"`
	Dedupe bool     `json:"dedupe,omitempty" yaml:"dedupe,omitempty"` // of rows that are the same, only the first is kept
	// Unpivot names the columns that become rows. FIRST..LAST is a range, and either end may be left open.
	Unpivot  []string `json:"unpivot,omitempty"   yaml:"unpivot,omitempty"`
	NamesTo  string   `json:"names_to,omitempty"  yaml:"names_to,omitempty"`  // the column for their headers; "name" by default
	ValuesTo string   `json:"values_to,omitempty" yaml:"values_to,omitempty"` // the column for their values; "value" by default
}

// With returns the options, overridden by those that later sets.
func (o LoadOptions) With(later LoadOptions) LoadOptions {
	o.Delimiter, o.Quote = cmp.Or(later.Delimiter, o.Delimiter), cmp.Or(later.Quote, o.Quote)
	o.Encoding, o.Ragged = cmp.Or(later.Encoding, o.Encoding), cmp.Or(later.Ragged, o.Ragged)
	o.Sheet, o.Records = cmp.Or(later.Sheet, o.Sheet), cmp.Or(later.Records, o.Records)
	o.HeaderRow, o.HeaderRows = cmp.Or(later.HeaderRow, o.HeaderRow), cmp.Or(later.HeaderRows, o.HeaderRows)
	o.SkipFooter, o.KeepSpaces = cmp.Or(later.SkipFooter, o.SkipFooter), later.KeepSpaces || o.KeepSpaces
	o.LabelRows, o.OneTable = cmp.Or(later.LabelRows, o.LabelRows), later.OneTable || o.OneTable
	o.Decimal, o.DateOrder = cmp.Or(later.Decimal, o.Decimal), cmp.Or(later.DateOrder, o.DateOrder)
	o.Nulls = slices.Compact(slices.Sorted(slices.Values(slices.Concat(o.Nulls, later.Nulls))))
	o.Types, o.Coerce = overlay(o.Types, later.Types, later.Coerce), overlay(o.Coerce, later.Coerce, later.Types)
	spellings := overlay(o.Map, later.Map, nil)
	for column := range later.Map {
		spellings[column] = overlay(o.Map[column], later.Map[column], nil)
	}
	o.Map, o.Dedupe = spellings, later.Dedupe || o.Dedupe
	o.NamesTo, o.ValuesTo = cmp.Or(later.NamesTo, o.NamesTo), cmp.Or(later.ValuesTo, o.ValuesTo)
	if len(later.Key) > 0 {
		o.Key = later.Key
	}
	if len(later.Unpivot) > 0 {
		o.Unpivot = later.Unpivot
	}
	return o
}

// overlay returns a new map: the entries of earlier whose keys are not in removed, and then those of later. It is nil if empty.
func overlay[V any](earlier, later, removed map[string]V) map[string]V {
	merged := maps.Collect(maps.All(earlier))
	for key := range removed {
		delete(merged, key)
	}
	if maps.Copy(merged, later); len(merged) == 0 {
		return nil
	}
	return merged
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
	for _, column := range slices.Sorted(maps.Keys(o.Coerce)) {
		oneOf("the type to which "+column+" is coerced", o.Coerce[column], "number", "date", "boolean")
	}
	const most = 1_000_000
	for _, lines := range []*int{&o.HeaderRow, o.HeaderRows, o.LabelRows, o.SkipFooter} {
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

// Notation records how the source wrote a column's values, such as the currency sign that loading stripped.
// It is empty for a column that the source typed itself, as Parquet does.
type Notation struct {
	// Unit is what stood beside the numbers: a currency's sign or code, such as $ or EUR, or %, or a unit such as kg.
	Unit string `json:"unit,omitempty"`
	// Duration says that the values are lengths of time. They are stored as INTERVAL.
	Duration bool `json:"duration,omitempty"`
	// Zoned says that the times had an offset or a zone, and were converted to UTC.
	Zoned bool `json:"zoned,omitempty"`
	// Offset is that of all the zoned times, as +01:00, if they had the same one.
	Offset string `json:"offset,omitempty"`
	// Bare says that some of the numbers had no Unit, or some of the times no zone.
	Bare bool `json:"bare,omitempty"`
	// Negative says, of amounts that were marked Dr or Cr, which became negative: "Dr", "Cr" where debits had no mark, or "none" where all were credits.
	Negative string `json:"negative,omitempty"`
	// Convention is the decimal mark or the date order that the values were read with, if it mattered.
	Convention string `json:"convention,omitempty"`
	// Assumed says that neither the values nor the user settled the Convention.
	Assumed bool `json:"assumed,omitempty"`
}
