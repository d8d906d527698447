package fit

import (
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/values"
)

var library = &catalog.Catalog{Tables: []catalog.Table{
	{Name: "books", Columns: []catalog.Column{{Name: "author_id"}, {Name: "title"}, {Name: "genre"}, {Name: "price"}}},
	{Name: "authors", Columns: []catalog.Column{{Name: "id"}, {Name: "country"}}},
}}

func TestMisfits(t *testing.T) {
	for _, c := range []struct{ question, sql, want string }{
		{"Which genre has the most books?", "SELECT genre FROM books GROUP BY 1 ORDER BY count(*) DESC LIMIT 1", ""},
		{"genres with at least two books", "SELECT genre FROM books GROUP BY 1 HAVING count(*) > 1", ""},
		{"authors in Peru who don't have a book", "SELECT id FROM authors WHERE country = 'Peru' AND id NOT IN (SELECT author_id FROM books)", ""},
		{"the cheapest book", "SELECT title FROM books", "nothing is ranked"},
		{"titles", "SELECT title FROM books LIMIT 10", "invents the number 10; rows are cut"},
		{"average price of each genre", "SELECT avg(price) FROM books GROUP BY genre", "the groups are not shown"},
		{"title and price of books over 1,000", "SELECT title FROM books", "lacks price; lacks the number 1000"},
		{"authors in Peru", "SELECT id FROM authors WHERE country = 'Chile'", "invents the value 'Chile'; lacks the value Peru"},
		{"book titles", "SELECT title FROM books JOIN authors ON id = author_id", "joins authors for nothing"},
		{"books in poetry and drama", "SELECT title FROM books WHERE genre = 'poetry' AND genre = 'drama'", "a column must have two values"},
	} {
		if got := strings.Join(Misfits(c.question, c.sql, library, []values.Match{{Value: "Peru"}}), "; "); got != c.want {
			t.Errorf("%q and %s: got %q, want %q", c.question, c.sql, got, c.want)
		}
	}
}

func FuzzMisfits(f *testing.F) {
	f.Add("how many books for each genre", "SELECT genre, count(*) FROM books GROUP BY 1")
	f.Fuzz(func(t *testing.T, question, sql string) {
		for _, misfit := range Misfits(question, sql, library, nil) {
			if misfit == "" {
				t.Error("a misfit has no words")
			}
		}
	})
}
