package retrieve

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// Linked returns the fewest tables that account for the question's words, likeliest first. It
// reports whether they account for enough of them that no model need be asked.
func (c *Context) Linked() (tables []string, certain bool) {
	s := c.search
	words := slices.Compact(slices.Sorted(slices.Values(s.words)))
	claims, best := make([][]float64, len(c.Tables)), make([]float64, len(words))
	for i, t := range c.Tables {
		claims[i] = s.claims(t, words)
		for w, claim := range claims[i] {
			best[w] = max(best[w], claim)
		}
	}
	placed := 0
	for slices.ContainsFunc(best, func(claim float64) bool { return claim > 0 }) {
		gains := make([]float64, len(claims))
		for i := range claims {
			for w, claim := range claims[i] {
				if claim == best[w] {
					gains[i] += claim
				}
			}
		}
		pick := bestFirst(gains)[0]
		for w, claim := range claims[pick] {
			if claim > 0 && claim == best[w] {
				best[w], placed = 0, placed+1
			}
		}
		tables = append(tables, c.Tables[pick].Name)
	}
	for _, t := range c.Tables {
		name := terms(t.Name)
		named := len(name) > 0 && !slices.ContainsFunc(name, func(word string) bool { return !slices.Contains(words, word) })
		if named || slices.Contains(s.Keep, t.Name) || s.knowledge.mentions(t.Name) {
			tables = append(tables, t.Name)
		}
	}
	const wordsForEachPlaced = 4
	return tables, placed > 0 && placed*wordsForEachPlaced >= len(words)
}

// claims says how strongly each word points to a table: by its name, then by a stored value, then by a column.
func (s *search) claims(t catalog.Table, words []string) []float64 {
	name := terms(t.Name)
	var columns, stored []string
	for _, c := range t.Columns {
		if _, foreign := s.reference(t.Name, c.Name); !foreign {
			columns = append(columns, terms(c.Name, c.Header, strings.Join(c.Synonyms, " "))...)
		}
	}
	for _, m := range s.matches {
		if m.Table == t.Name {
			stored = append(stored, terms(m.Key)...)
		}
	}
	named := 0.0
	for _, word := range name {
		if hasNear(words, word) {
			named += 1 / float64(len(name))
		}
	}
	claims := make([]float64, len(words))
	for w, word := range words {
		switch {
		case word == "id" || word == "number" || word == "name":
		case hasNear(name, word):
			claims[w] = 1 + named
		case slices.Contains(stored, word) || hasNear(terms(t.Synonyms...), word):
			claims[w] = 1.5
		case hasNear(columns, word):
			claims[w] = 1
		}
	}
	return claims
}

func hasNear(stems []string, stem string) bool {
	return slices.ContainsFunc(stems, func(s string) bool {
		return s == stem || min(len(s), len(stem)) >= 4 && (strings.HasPrefix(s, stem) || strings.HasPrefix(stem, s))
	})
}

// reference finds the usable relation that starts at a column.
func (s *search) reference(table, column string) (catalog.Relation, bool) {
	for _, r := range s.joins[table] {
		if r.FromTable == table && r.FromColumn == column {
			return r, true
		}
	}
	return catalog.Relation{}, false
}

// Brief is Schema in the fewest tokens. It lists no values, from which a small
// model would make up filters, and keeps only what a user said, and the facts that change a sum.
func (c *Context) Brief() string {
	var schema strings.Builder
	for _, t := range c.Tables {
		var columns []string
		var notes string
		for _, column := range t.Columns {
			definition := sqlName(column.Name) + " " + oneLine(column.Type)
			if r, ok := c.search.reference(t.Name, column.Name); ok && slices.Contains(c.tableNames(), r.ToTable) {
				if r.AlsoFrom != "" {
					notes += renderJoin(r)
				} else {
					definition += fmt.Sprintf(" REFERENCES %s(%s)", sqlName(r.ToTable), sqlName(r.ToColumn))
				}
			}
			columns = append(columns, definition)
			facts := addsFact(column.Meaning.Adds)
			if column.DescribedBy != catalog.AuthorModel {
				facts = joinFacts(oneLine(column.Description), alsoCalled(column.Synonyms), facts)
			}
			if facts != "" {
				notes += fmt.Sprintf("-- %s: %s\n", sqlName(column.Name), facts)
			}
		}
		var date string
		if t.Meaning.Date.Basis == catalog.Stated {
			date = dateFact(t)
		}
		fmt.Fprintf(&schema, "CREATE TABLE %s (%s);%s\n%s", sqlName(t.Name), strings.Join(columns, ", "), comment(oneLine(t.Description), alsoCalled(t.Synonyms), date, totalsFact(t)), notes)
	}
	return strings.TrimSpace(schema.String() + renderCalendar(c.search.Catalog.Calendar) + renderOthers(c.Others, c.tokens))
}
