package repl

import (
	"io"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

func TestAnUnapprovedJoinIsNamedOnceAndAKeyApprovesIt(t *testing.T) {
	u := sitDown(t, bookstore(t, "authors", "books"))
	u.enters("number of books by country")
	u.reads("books.author_id = authors.id is not approved yet", "ctrl+y", "answered by")
	u.enters("/new average price by country")
	u.waitFor("answered by", func() string {
		more, _ := io.ReadAll(u.program.Output())
		u.unread += ansi.Strip(string(more))
		return u.unread
	})
	if strings.Contains(u.unread, "not approved") {
		t.Errorf("the warning came again:\n%s", u.unread)
	}
	u.controls('y')
	u.reads("approved relation")
}

func TestAJoinThatAQuestionNeedsIsOffered(t *testing.T) {
	s := settings.Default()
	s.RequireJoinApproval = true
	w, err := flyquery.Open(t.Context(), flyquery.Options{Dir: bookstore(t, "authors", "books").Dir(), Settings: &s})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	u := sitDown(t, w)
	u.enters("average price of books by country")
	u.reads("needs the join books.author_id = authors.id")
	u.sees("1 Approve, and ask again")
	u.types("1")
	u.reads("approved relation", "answered by the planner")
}

func TestAReadingIsTakenWithOneKeyAndRemembered(t *testing.T) {
	url := scriptedModel(t, map[string]string{
		"grounding":  grounded,
		"generation": `{"candidates":[{"sql":"SELECT min(pages) FROM books"},{"sql":"SELECT count(*) FROM books"},{"sql":"SELECT count(DISTINCT genre) FROM books"}]}`,
		"critic":     `{"sql":"SELECT min(pages) FROM books","confidence":0.9}`,
	})
	u := sitDown(t, bookstore(t, "books"))
	u.enters("/model scripted " + url)
	u.enters(oddQuestion)
	u.reads("it could also mean", "answered by the model")
	u.sees("press a number")
	u.types("1")
	u.reads("/pick 1", "36", "remembered", "examples remove 1")
	u.enters("/pick 2")
	u.reads("is 8.", "remembered")
	u.enters(oddQuestion)
	u.reads("is 8.", "answered by an approved example")
	u.enters("/pick 1")
	u.reads("error: /pick takes")
}
