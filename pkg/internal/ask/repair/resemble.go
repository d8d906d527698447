package repair

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// likeness is a way in which a name that a model wrote can stand for a real one. Both are given as words.
type likeness func(written, actual []string) bool

// spelt allows for underscores, plurals, abbreviations and a slip of one letter.
func spelt(written, actual []string) bool {
	return len(written) > 0 && (strings.Join(written, "") == strings.Join(actual, "") || slices.EqualFunc(written, actual, sameWord))
}

// shortened is a name with words left out: assets for assets_billion.
func shortened(written, actual []string) bool {
	return len(written) > 0 && !slices.ContainsFunc(written, func(w string) bool { return !hasWord(actual, w) })
}

func hasWord(words []string, word string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return sameWord(w, word) })
}

func sameWord(a, b string) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	switch {
	case a == b, a == "name" && b == "title":
		return true
	case len(a) < 3 || isNumber(a):
		return false
	}
	return text.Stem(a) == text.Stem(b) || len(a) <= 4 && len(b) > 5 && text.Abbreviates(a, b) ||
		len(a) > 5 && a[:2] == b[:2] && levenshtein.ComputeDistance(a, b) == 1
}

func byHeader(t *catalog.Table, name string) *catalog.Column {
	i := slices.IndexFunc(t.Columns, func(c catalog.Column) bool {
		return strings.EqualFold(strings.TrimSpace(c.Header), strings.TrimSpace(name))
	})
	if i < 0 {
		return nil
	}
	return &t.Columns[i]
}

// resembling lists the columns of a table that a name could stand for. The
// table's own name may be added or left out: singer_name for name, id for singer_id.
func resembling(t *catalog.Table, name string, like likeness) []*catalog.Column {
	if exact := byHeader(t, name); exact != nil {
		return []*catalog.Column{exact}
	}
	table := text.NameWords(t.Name)
	short := func(words []string) []string {
		return slices.DeleteFunc(slices.Clone(words), func(w string) bool { return hasWord(table, w) })
	}
	written := text.NameWords(name)
	var found []*catalog.Column
	for i, c := range t.Columns {
		matches := func(actual []string) bool { return like(written, actual) || spelt(short(written), short(actual)) }
		if matches(text.NameWords(c.Name)) || matches(text.NameWords(c.Header)) {
			found = append(found, &t.Columns[i])
		}
	}
	return found
}

// tablesResembling lists the tables that a name could stand for.
func tablesResembling(cat *catalog.Catalog, name string) []*catalog.Table {
	var found []*catalog.Table
	written := text.NameWords(name)
	for i, t := range cat.Tables {
		if actual := text.NameWords(t.Name); spelt(written, actual) || shortened(written, actual) && shortened(actual, written) {
			found = append(found, &cat.Tables[i])
		}
	}
	return found
}
