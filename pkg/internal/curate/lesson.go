package curate

import (
	"cmp"
	"fmt"
	"strings"

	"flyquery/pkg/catalog"
)

// Learn stores what a pick teaches: a word as a glossary term, and anything else as a stated fact.
func Learn(cat *catalog.Catalog, lesson catalog.Lesson) (catalog.Memory, error) {
	switch lesson.Kind {
	case catalog.LearnSynonym:
		return learnWord(cat, catalog.Term{Name: lesson.Value, Means: lesson.Subject})
	case catalog.LearnFilter:
		return learnWord(cat, catalog.Term{Name: lesson.Value, Filter: lesson.Subject})
	case catalog.LearnDate:
		return learnDate(cat, lesson.Subject, lesson.Value)
	case catalog.LearnAdds:
		return learnAdds(cat, lesson.Subject, catalog.AddRule(lesson.Value))
	}
	return catalog.Memory{}, fmt.Errorf("unknown kind of lesson %q", lesson.Kind)
}

func learnWord(cat *catalog.Catalog, term catalog.Term) (catalog.Memory, error) {
	undo := []string{"glossary", "remove", term.Name}
	switch old := cat.Term(term.Name); {
	case old != nil && old.Filter != "":
		undo = []string{"glossary", "add", term.Name, "--filter", old.Filter}
	case old != nil && old.Means != "":
		undo = []string{"glossary", "add", term.Name, "--means", old.Means}
	}
	_, err := AddTerm(cat, term, "")
	return catalog.Memory{Text: fmt.Sprintf("“%s” means %s", term.Name, gist(term)), Undo: undo}, err
}

func learnDate(cat *catalog.Catalog, subject, column string) (catalog.Memory, error) {
	memory := catalog.Memory{Text: fmt.Sprintf("the date of %s is %s", subject, column)}
	if m := cat.Metric(subject); m != nil && cat.Table(subject) == nil {
		before := m.Date
		m.Date = column
		if err := SettleMetric(cat, m, ""); err != nil {
			return memory, err
		}
		table, _, _ := strings.Cut(m.Date, ".")
		memory.Undo = []string{"metrics", "add", m.Name, m.Expression, "--date", cmp.Or(before, table+"."+cat.Table(table).Meaning.Date.Value)}
		return memory, nil
	}
	memory.Undo = []string{"tables", "annotate", subject, "--unset", "date"}
	_, err := Annotate(cat, Annotation{Name: subject, Facts: []catalog.Statement{{Fact: "date", Values: []string{column}}}})
	return memory, err
}

func learnAdds(cat *catalog.Catalog, column string, rule catalog.AddRule) (catalog.Memory, error) {
	_, err := Annotate(cat, Annotation{Name: column, Facts: []catalog.Statement{{Fact: "adds", Values: []string{string(rule)}}}})
	return catalog.Memory{Text: fmt.Sprintf("%s adds by %s", column, rule), Undo: []string{"tables", "annotate", column, "--unset", "adds"}}, err
}
