package read

import (
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Name makes the name of a table or column: lower case, with one "_" for each
// run of anything but letters and digits, and none at the ends. It may be empty.
func Name(original string) string {
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(original)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) || unicode.Is(unicode.Variation_Selector, r)
	})
	return strings.Join(words, "_")
}

// Namer makes names unique, by numbering those that it has given before.
type Namer map[string]int

// Unique returns the name, or else name_2, name_3 and so on.
func (taken Namer) Unique(name string) string {
	unique := name
	for taken[unique] > 0 {
		taken[name]++
		unique = fmt.Sprintf("%s_%d", name, taken[name])
	}
	taken[unique] = 1
	return unique
}

// nameColumns gives a column that has a name to itself that name, before it numbers the rest.
func nameColumns(columns []Column) {
	taken := Namer{}
	for i, c := range columns {
		if name := Name(c.Header); name != "" && taken[name] == 0 {
			columns[i].Name = taken.Unique(name)
		}
	}
	for i, c := range columns {
		if name := Name(c.Header); name == "" {
			columns[i].Name = taken.Unique(fmt.Sprintf("column_%d", i+1))
		} else if c.Name == "" {
			columns[i].Name = taken.Unique(name)
		}
	}
}
