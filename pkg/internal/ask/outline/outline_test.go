package outline

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
)

var library = &catalog.Catalog{Tables: []catalog.Table{
	{Name: "books", Columns: []catalog.Column{{Name: "id"}, {Name: "author_id"}, {Name: "title"}}},
	{Name: "authors", Columns: []catalog.Column{{Name: "id"}, {Name: "name"}}},
}}

var bindingCases = map[string]string{
	`SELECT title t, "Name" FROM books b JOIN authors AS a ON b.author_id = a.id`:      "books.title authors.name books.author_id authors.id",
	"SELECT id FROM books, authors":                                                    "?",
	"SELECT 1 FROM books WHERE EXISTS (SELECT name FROM authors WHERE id = author_id)": "authors.name authors.id books.author_id",
	"WITH books AS (SELECT name FROM authors) SELECT title FROM books":                 "authors.name ?",
	"SELECT 1 FROM books WHERE id IN (SELECT title FROM (VALUES (1)) v(title))":        "books.id ?",
	"SELECT id FROM books UNION SELECT id FROM authors":                                "books.id authors.id",
	"SELECT extract(year FROM title), 'id' /* id */ FROM books -- id":                  "? books.title",
	"SELECT title IS DISTINCT FROM id, left(title, 1) FROM books":                      "books.title books.id books.title",
}

func TestNamesAreBoundInTheirOwnScope(t *testing.T) {
	for sql, want := range bindingCases {
		o := Of(sql, library)
		var got []string
		for _, ref := range o.Refs(o.All()) {
			if b, ok := ref.Binding(); ok {
				got = append(got, b.Qualified())
			} else {
				got = append(got, "?")
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\ngot %s, want %s", sql, got, want)
		}
	}
}

func TestOnlyWholeTermsAreCompared(t *testing.T) {
	o := Of("SELECT 1 FROM books WHERE title NOT IN ('a', 'b' || 'c') AND 'd' = title AND 'x' || title = 'e' AND id BETWEEN 1 AND 2 AND lower(title) = 'f'", library)
	var got []string
	for _, c := range o.Comparisons() {
		got = append(got, o.Text(c.Other))
	}
	if strings.Join(got, " ") != "'a' 'd' 1 2" {
		t.Errorf("got %s", got)
	}
}

func TestEditsLeaveTheRestAsItWas(t *testing.T) {
	o := Of("select  é /* x */\nFROM t -- end", library)
	if got := o.Apply(Insert(4, "LIMIT 1"), Edit{One(1), "a"}, Edit{One(1), "b"}); got != "select  a /* x */\nFROM t LIMIT 1 -- end" {
		t.Errorf("got %q", got)
	}
}

func FuzzOutline(f *testing.F) {
	for sql := range bindingCases {
		f.Add(sql)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		o := Of(sql, library)
		var same []Edit
		for _, ref := range o.Refs(o.All()) {
			same = append(same, Edit{ref.Span, o.Text(ref.Span)})
		}
		for _, e := range o.Equations() {
			same = append(same, Edit{e.Span, o.Text(e.Span)})
		}
		for _, s := range o.Selects {
			same = append(same, Edit{s.Span, o.Text(s.Span)}, Edit{s.OrderBy, o.Text(s.OrderBy)})
		}
		if got := o.Apply(same...); got != sql {
			t.Errorf("%q became %q", sql, got)
		}
	})
}
