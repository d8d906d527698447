package repair

import (
	"regexp"
	"slices"
	"strings"

	"github.com/xwb1989/sqlparser"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

var fence = regexp.MustCompile("(?s)^```[a-zA-Z]*\\s(.*?)(```|$)")

// unfenced drops what is no part of a query in any dialect: a code fence around it, and a closing semicolon.
func unfenced(sql string) string {
	sql = strings.TrimSpace(sql)
	if inside := fence.FindStringSubmatch(sql); inside != nil {
		sql = inside[1]
	}
	return strings.TrimLeft(strings.TrimRight(sql, "; \t\r\n"), " \t\r\n")
}

var prose = regexp.MustCompile(`^(\p{Lu}\p{Ll}+(:| [\pL']+ \pL)|#)`)

// trailingText cuts off prose after the query. It is tried only on text that
// does not parse, so a second statement still meets the firewall.
func (d *draft) trailingText() *mend {
	for i := 1; i < len(d.Tokens) && (d.fault < 0 || i <= d.fault); i = d.Next(i) {
		t := d.At(i)
		paragraph := strings.Count(d.Gap(i), "\n") > 1 && d.EndsValue(i-1) && !t.Keyword() &&
			prose.MatchString(d.Text(outline.Span{From: i, To: len(d.Tokens)}))
		if t.Is(";") || strings.HasPrefix(t.Text, "``") || paragraph {
			return &mend{sql: d.Text(outline.Span{To: i}), reason: "dropped the text after the query"}
		}
	}
	return nil
}

var mysqlString = regexp.MustCompile(`(?s)'(?:\\.|''|[^'\\])*'`)

// escapedStrings rewrites a quote after a backslash. Where such a string ends
// depends on the dialect, so MySQL's parser must accept the whole query.
func (d *draft) escapedStrings() *mend {
	if !strings.Contains(d.SQL, `\'`) {
		return nil
	}
	if _, err := sqlparser.Parse(d.SQL); err != nil {
		return nil
	}
	sql := mysqlString.ReplaceAllStringFunc(d.SQL, func(literal string) string {
		if !strings.Contains(literal, `\'`) {
			return literal
		}
		_, value := sqlparser.NewStringTokenizer(literal).Scan()
		return text.QuoteString(string(value))
	})
	return &mend{sql: sql, reason: `wrote MySQL's \' as ''`}
}

func (d *draft) backticks() *mend {
	var edits []outline.Edit
	for i, t := range d.Tokens {
		if t.Kind == outline.Quoted && t.Text[0] == '`' {
			edits = append(edits, replace(outline.One(i), text.QuoteName(t.Value()))...)
		}
	}
	return d.mend(edits, "put names in double quotes, not backticks")
}

// brackets reads [name] as a name. DuckDB would make a list of it.
func (d *draft) brackets() *mend {
	var edits []outline.Edit
	for i, t := range d.Tokens {
		if !t.Is("[") || d.EndsValue(i-1) && d.Gap(i) == "" || d.At(i+1).Kind != outline.Word {
			continue
		}
		name := d.Text(outline.Span{From: i + 1, To: d.Mate(i)})
		if d.known(name) && d.Find(outline.Span{From: i + 1, To: d.Mate(i)}, ",") == d.Mate(i) || d.At(i-1).Is("as") && name != "" {
			edits = append(edits, replace(outline.Span{From: i, To: d.Mate(i) + 1}, text.QuoteName(name))...)
		}
	}
	return d.mend(edits, "put names in double quotes, not square brackets")
}

// known reports whether some table or column goes by a name or header.
func (d *draft) known(name string) bool {
	return d.Catalog.Table(name) != nil || slices.ContainsFunc(d.Catalog.Tables, func(t catalog.Table) bool {
		return t.Column(name) != nil || byHeader(&t, name) != nil
	})
}

func (d *draft) limitComma() *mend {
	for i, t := range d.Tokens {
		if skip, keep := d.At(i+1), d.At(i+3); t.Is("limit") && skip.Kind == outline.Number && d.At(i+2).Is(",") && keep.Kind == outline.Number {
			// Trino takes OFFSET only before LIMIT, and DuckDB in either order.
			standard := "OFFSET " + skip.Text + " LIMIT " + keep.Text
			return d.mend(replace(outline.Span{From: i, To: i + 4}, standard), "wrote LIMIT %s, %s as %s", skip.Text, keep.Text, standard)
		}
	}
	return nil
}

func (d *draft) top() *mend {
	for _, s := range d.Selects {
		i := s.Outputs.From
		alone := !d.At(s.Span.To).Is("union", "intersect", "except") && !d.At(s.Span.From-1).Is("union", "all", "intersect", "except")
		if n := d.At(i + 1); d.At(i).Is("top") && n.Kind == outline.Number && !d.At(i+2).Is("percent", "with") && s.Limit.Empty() && alone {
			edits := append(replace(outline.Span{From: i, To: i + 3}, d.At(i+2).Text), outline.Insert(s.Span.To, "LIMIT "+n.Text))
			return d.mend(edits, "wrote TOP %s as LIMIT %[1]s", n.Text)
		}
	}
	return nil
}

// reservedName quotes a table or column that the parser took for a keyword.
// The parser stumbles on the word itself or just after it.
func (d *draft) reservedName() *mend {
	for _, i := range []int{d.fault, d.fault - 1} {
		word := d.At(i)
		if word.Kind != outline.Word || !d.known(word.Text) || !d.placeOfName(i) || query.Identifier(strings.ToLower(word.Text)) == strings.ToLower(word.Text) {
			continue
		}
		var edits []outline.Edit
		for j, t := range d.Tokens {
			if t.Is(word.Text) && d.placeOfName(j) {
				edits = append(edits, replace(outline.One(j), text.QuoteName(t.Text))...)
			}
		}
		return d.mend(edits, "quoted %s, which is a reserved word", word.Text)
	}
	return nil
}

// placeOfName tells the column "order" from ORDER BY, and "desc" from a direction.
func (d *draft) placeOfName(i int) bool {
	before := d.At(i - 1)
	afterValue := d.EndsValue(i-1) && !before.Is("by") || before.Is("null", "true", "false") || before.Is("*") && d.At(i).Is("from")
	return !afterValue && !d.At(i+1).Is("by", "(")
}

// joinWithoutOn makes a cross join of a JOIN whose condition comes later, as SQLite and MySQL do.
func (d *draft) joinWithoutOn() *mend {
	for _, s := range d.Selects {
		for _, source := range s.Sources {
			if source.Join.Empty() || !source.On.Empty() || !source.Using.Empty() || !d.equated(source) {
				continue
			}
			if d.At(source.Join.From).Is("join", "inner") {
				return d.mend(replace(source.Join, "CROSS JOIN"), "wrote a JOIN with no ON as CROSS JOIN")
			}
		}
	}
	return nil
}

func (d *draft) equated(source *outline.Source) bool {
	return slices.ContainsFunc(d.Equations(), func(e outline.Equation) bool { return e.Left.Source == source || e.Right.Source == source })
}
