package sqllex

import (
	"slices"
	"strings"
	"testing"
)

func TestEachSyntaxReadsItsOwnQuotesAndComments(t *testing.T) {
	for _, c := range []struct {
		syntax Syntax
		sql    string
		want   []string
	}{
		{PostgreSQL, `E'a\'b\n''' 'a\' "x""y"`, []string{"a'b\n'", `a\`, `x"y`}},
		{Trino, `E'a\' b`, []string{"E", `a\`, "b"}},
		{PostgreSQL, `$$a'b$$ $t$ $$ $t$ $1 a$$b`, []string{"a'b", " $$ ", "$", "1", "a$$b"}},
		{MySQL, "$$ `a``b`", []string{"$", "$", "a`b"}},
		{PostgreSQL, "a /* /* */ b */ c", []string{"a", "c"}},
		{Trino, "a /* /* */ b -- c\rd", []string{"a", "b", "d"}},
		{MySQL, "1--2 # a\rb\n3 -- c", []string{"1", "-", "-", "2", "3"}},
		{Lenient, "1.5e-3 .5 1_000 2e x::int->>'k'<>città", []string{"1.5e-3", ".5", "1_000", "2", "e", "x", "::", "int", "->>", "k", "<>", "città"}},
		{Lenient, "'never''", []string{"never'"}},
	} {
		var got []string
		for _, token := range c.syntax.Tokens(c.sql) {
			got = append(got, token.Value())
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s gave %q, want %q", c.sql, got, c.want)
		}
	}
}

func FuzzTokensCoverTheText(f *testing.F) {
	for _, seed := range []string{`select E'\`, "$a$", "$$$", "/*/", "'", "1e+", "`a", "\xff--"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		for _, syntax := range []Syntax{Lenient, MySQL, Trino} {
			at := 0
			for _, token := range append(syntax.WithComments(sql), Token{Start: len(sql)}) {
				if strings.Trim(sql[at:token.Start], spaces) != "" || sql[token.Start:token.End()] != token.Text || len(token.Value()) > len(token.Text) {
					t.Fatalf("%q has the token %+v", sql, token)
				}
				at = token.End()
			}
		}
	})
}
