package retrieve

import (
	"slices"
	"strings"
	"unicode"

	"flyquery/pkg/catalog"
)

// mostDefinitions bounds the metrics, and the terms, in a prompt.
const mostDefinitions = 10

// knowledge is what users have published that bears on a question.
type knowledge struct {
	metrics  []catalog.Metric
	terms    []catalog.Term
	examples []catalog.Example
	names    map[string]bool // of the tables and columns that these use, in lower case
}

func bearing(cat *catalog.Catalog, question []string, mostExamples int) knowledge {
	k := knowledge{names: map[string]bool{}}
	k.terms = nearest(cat.Terms, question, mostDefinitions, func(t catalog.Term) []string {
		return published(t.Draft, t.Name, strings.Join(t.Synonyms, " "))
	})
	for _, t := range k.terms {
		k.note(t.Means + " " + t.Filter)
		question = append(slices.Clip(question), terms(t.Means)...) // it may mean a metric
	}
	k.metrics = nearest(cat.Metrics, question, mostDefinitions, func(m catalog.Metric) []string {
		return published(m.Draft, m.Name, m.Description, strings.Join(m.Synonyms, " "))
	})
	for _, m := range k.metrics {
		k.note(m.Expression)
	}
	// A question may put a metric in other words, so where there are few a model sees them all.
	if live := slices.DeleteFunc(slices.Clone(cat.Metrics), func(m catalog.Metric) bool { return m.Draft }); len(live) <= mostDefinitions {
		k.metrics = live
	}
	k.examples = nearest(cat.Examples, question, mostExamples, func(e catalog.Example) []string { return published(e.Draft, e.Question) })
	if len(k.examples) > 0 {
		k.note(k.examples[0].SQL)
	}
	return k
}

// published returns the words to search a definition by. A draft gets none, so it is never found.
func published(draft bool, texts ...string) []string {
	if draft {
		return nil
	}
	return terms(texts...)
}

// nearest returns the items that share words with a question, best first.
func nearest[T any](items []T, question []string, most int, words func(T) []string) []T {
	docs := make([][]string, len(items))
	for i, item := range items {
		docs[i] = words(item)
	}
	scores := bm25(docs, question)
	var near []T
	for _, i := range bestFirst(scores) {
		if scores[i] > 0 && len(near) < most {
			near = append(near, items[i])
		}
	}
	return near
}

func (k knowledge) note(sql string) {
	apart := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	for name := range strings.FieldsFuncSeq(strings.ToLower(sql), apart) {
		k.names[name] = true
	}
}

func (k knowledge) mentions(name string) bool { return k.names[strings.ToLower(name)] }
