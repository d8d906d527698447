package ask

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/audit"
)

// examplesIn lists the approved examples of the same question. A hint may change what a question means, so none matches one that has a hint.
func (t *turn) examplesIn(cat *catalog.Catalog) []catalog.Example {
	if t.settings.Answerer != "auto" || t.Hint != "" {
		return nil
	}
	asked := gist(t.Question)
	return slices.DeleteFunc(slices.Clone(cat.Examples), func(e catalog.Example) bool { return e.Draft || gist(e.Question) != asked })
}

// byExample answers with the newest such example that still holds.
func (t *turn) byExample(ctx context.Context) (found bool, err error) {
	for _, example := range slices.Backward(t.examplesIn(t.catalog)) {
		if example.Outdates() {
			t.warn(codeExampleSkipped, "example %d was passed over: its question counts from today, but its SQL has fixed dates", example.ID)
			continue
		}
		t.start("example")
		reading := "the approved example “" + example.Question + "”"
		t.Events.Emit(event.Proposed{By: catalog.ByExample, Reading: reading, Candidates: []catalog.Candidate{{SQL: example.SQL, By: catalog.ByExample}}})
		if err := t.run(ctx, example.SQL); outdated(err) {
			t.warn(codeExampleSkipped, "example %d no longer runs, and `flyquery examples remove %[1]d` drops it: %v", example.ID, err)
			continue
		} else if err != nil {
			return false, err
		}
		t.pass(audit.SQL(ctx, example.SQL, t.catalog)...)
		t.answer.AnsweredBy, t.answer.Reading = catalog.ByExample, reading
		t.answer.Candidates = []catalog.Candidate{{SQL: example.SQL, By: catalog.ByExample, Votes: 1}}
		return true, nil
	}
	return false, nil
}

var (
	// Punctuation that could change a word's meaning is kept: a sign, a decimal point, an apostrophe, a symbol.
	gistWord = regexp.MustCompile(`-?\.?\d+(?:[.,]\d+)*|[\pL\pM]+(?:'\pL+)?|!=|[^\s?.,!:;"'“”‘-]`)
	courtesy = regexp.MustCompile(`^(please |(can|could) you )*((show|give|tell)( me| us)?|list|find|what (is|are|was|were)|what's) `)
)

// gist is equal for two questions that differ only in case, punctuation and courtesies.
func gist(question string) string {
	words := gistWord.FindAllString(strings.ToLower(strings.ReplaceAll(question, "’", "'")), -1)
	words = slices.DeleteFunc(words, func(word string) bool { return word == "the" || word == "please" })
	return courtesy.ReplaceAllString(strings.Join(words, " "), "")
}
