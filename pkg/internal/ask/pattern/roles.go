package pattern

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// roles holds the SQL for each role that some table or column can play.
type roles map[string]string

var role = regexp.MustCompile(`\{\w+\}`)

// fill replaces each role in a text with its SQL, and reports whether all of them had one.
func (r roles) fill(s string, write func(string) string) (filled string, complete bool) {
	complete = true
	return role.ReplaceAllStringFunc(s, func(name string) string {
		complete = complete && r[name] != ""
		return write(r[name])
	}), complete
}

func (r roles) give(role, name string) {
	if name != "" {
		r[role] = query.Identifier(name)
	}
}

// cast picks a table or column for each role, preferring those that the question mentions.
func cast(question string, tables []catalog.Table, relations []catalog.Relation) roles {
	c := caster{words: text.Stems(question), relations: relations}
	r, t := roles{}, tables[0]
	r.give("{table}", t.Name)
	r.give("{label}", c.best(t, isText, isName))
	r.give("{category}", c.best(t, isText, func(column catalog.Column) bool { return !column.Profile.Unique }))
	measure := c.best(t, func(column catalog.Column) bool { return column.Kind.Numeric() && !c.isKey(t, column) }, isName)
	if r.give("{measure}", measure); c.place(measure) < len(c.words) {
		r.give("{quantity}", measure) // a measure that the question mentions
	}
	r.give("{date}", c.best(t, func(column catalog.Column) bool { return column.Kind.Temporal() }, isName))

	cat := catalog.Catalog{Tables: tables}
	joins := slices.DeleteFunc(slices.Clone(relations), func(j catalog.Relation) bool {
		return j.FromTable == j.ToTable || cat.Table(j.FromTable) == nil || cat.Table(j.ToTable) == nil
	})
	if len(joins) == 0 {
		return r
	}
	j := slices.MinFunc(joins, func(a, b catalog.Relation) int { return c.place(a.ToTable) - c.place(b.ToTable) })
	child := *cat.Table(j.FromTable)
	r.give("{parent}", j.ToTable)
	r.give("{key}", j.ToColumn)
	r.give("{child}", j.FromTable)
	r.give("{reference}", j.FromColumn)
	r.give("{name}", c.best(*cat.Table(j.ToTable), isText, isName))
	r.give("{detail}", cmp.Or(c.best(child, func(column catalog.Column) bool { return !c.isKey(child, column) }, isName), j.FromColumn))
	r["{joined}"] = joined(j, joins)
	return r
}

// joined writes a FROM clause that starts with one join, and takes in every table that the others reach.
func joined(first catalog.Relation, joins []catalog.Relation) string {
	column := func(table, name string) string { return query.Identifier(table) + "." + query.Identifier(name) }
	sql, taken := query.Identifier(first.ToTable), []string{first.ToTable}
	for _, j := range slices.Concat([]catalog.Relation{first}, joins, joins) {
		next := j.FromTable
		if slices.Contains(taken, next) {
			next = j.ToTable
		}
		if slices.Contains(taken, j.FromTable) != slices.Contains(taken, j.ToTable) {
			sql += " JOIN " + query.Identifier(next) + " ON " + column(j.ToTable, j.ToColumn) + " = " + column(j.FromTable, j.FromColumn)
			taken = append(taken, next)
		}
	}
	return sql
}

type caster struct {
	words     []string // the question's, stemmed
	relations []catalog.Relation
}

// place is where the question first has a word of a name, or past its end.
func (c caster) place(name string) int {
	stems := text.Stems(name)
	if i := slices.IndexFunc(c.words, func(word string) bool { return slices.Contains(stems, word) }); i >= 0 {
		return i
	}
	return len(c.words)
}

// best picks, of the columns that suit the role, the one that the question mentions most fully, and then a preferred one.
func (c caster) best(t catalog.Table, able, preferred func(catalog.Column) bool) (name string) {
	top := -1.0
	for _, column := range t.Columns {
		own := slices.DeleteFunc(text.Stems(column.Name), func(stem string) bool { return slices.Contains(text.Stems(t.Name), stem) })
		score := 0.0
		for _, stem := range own {
			if slices.Contains(c.words, stem) {
				score += 1 / float64(len(own))
			}
		}
		if preferred(column) {
			score += 0.1
		}
		if able(column) && score > top {
			name, top = column.Name, score
		}
	}
	return name
}

func (c caster) isKey(t catalog.Table, column catalog.Column) bool {
	return slices.Contains(text.NameWords(column.Name), "id") || slices.ContainsFunc(c.relations, func(r catalog.Relation) bool {
		return r.FromTable == t.Name && r.FromColumn == column.Name || r.ToTable == t.Name && r.ToColumn == column.Name
	})
}

func isText(column catalog.Column) bool { return column.Kind == catalog.KindText }

func isName(column catalog.Column) bool {
	return slices.ContainsFunc(text.NameWords(column.Name), func(word string) bool { return word == "title" || strings.HasSuffix(word, "name") })
}
