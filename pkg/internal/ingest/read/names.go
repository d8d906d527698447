package read

import (
	"fmt"
	"path/filepath"
	"slices"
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

// Extensions are those of the files that are loaded from a folder or an archive.
var Extensions = append([]string{".csv", ".tsv", ".tab", ".psv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".parquet"}, jsonExtensions...)

// Extension is that of a file's format, in lower case, even when the file is packed.
func Extension(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

// Stem is the Name of a file without its folder and its extensions.
func Stem(path string) string {
	base := strings.ToLower(filepath.Base(path))
	if inner, zipped := strings.CutSuffix(base, ".zip"); zipped && slices.Contains(Extensions, filepath.Ext(inner)) {
		base = inner
	}
	return Name(strings.TrimSuffix(strings.TrimSuffix(base, ".gz"), Extension(base)))
}

// IsHidden reports whether a file or folder is one that programs leave beside the user's own.
func IsHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || slices.Contains([]string{"__MACOSX", "_SUCCESS", "node_modules"}, name)
}

// IsData reports whether a file among others is to be loaded, by its name.
func IsData(path string) bool {
	return slices.Contains(Extensions, Extension(path)) && !slices.Contains([]string{"readme", "license", "licence"}, Stem(path))
}

// IsProse reports whether a file among others turned out to be a note, and not a table.
func IsProse(path string, first *Part) bool {
	return Extension(path) == ".txt" && len(first.Columns) == 1
}
