package planner

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"flyquery/pkg/internal/ask/planner/compose"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/ask/planner/link"
	"flyquery/pkg/internal/english"
)

const (
	nearQuestions = 3
	namesShown    = 25
)

// decline says why a question has no plan, what the data holds instead, and what could be asked.
func (p *Planner) decline(ctx context.Context, turn Turn, u *unanswered) *Declined {
	d := &Declined{}
	var tables, near []string
	var gaps []link.Gap
	if u.sentence != nil {
		gaps = u.sentence.Gaps()
		for _, tag := range u.sentence.Named() {
			if !slices.Contains(tables, tag.Table()) {
				tables = append(tables, tag.Table())
			}
		}
	}
	if len(gaps) > 0 {
		d.Reasons = append(d.Reasons, unplaced(gaps), p.holdings(gaps, tables))
		near = p.mended(turn.Question, gaps)
	}
	if u.reason != "" && (len(gaps) == 0 || u.firm) {
		d.Reasons = append([]string{strings.TrimSpace(u.reason)}, d.Reasons...)
	}
	if len(d.Reasons) == 0 {
		d.Reasons = []string{"The words are known, but they do not make a question that the planner can answer."}
	}
	for _, rival := range u.rivals {
		near = append(near, strings.Replace(turn.Question, rival.Said, p.spelledOut(rival), 1))
	}
	d.Suggestions = p.answerable(ctx, slices.Concat(near, p.examples(tables)), nearQuestions)
	return d
}

func unplaced(gaps []link.Gap) string {
	var words []string
	for _, g := range gaps {
		words = append(words, strconv.Quote(g.Said))
	}
	return "Nothing in the data matches " + strings.Join(words, " or ") + "."
}

// holdings lists the values of a field named beside a gap, or else the columns of the table named, or else the tables.
func (p *Planner) holdings(gaps []link.Gap, tables []string) string {
	if f := beside(gaps); f != nil {
		return compose.Holdings(f)
	}
	cat := p.lexicon.Catalog
	if len(tables) == 0 && len(cat.Tables) != 1 {
		return "The tables are " + some(cat.TableNames()) + "."
	}
	t := &cat.Tables[0]
	if len(tables) > 0 {
		t = cat.Table(tables[0])
	}
	return fmt.Sprintf("The columns of %s are %s.", t.Name, some(t.ColumnNames()))
}

// beside finds a field of which the words in a gap were probably meant as a value.
func beside(gaps []link.Gap) *lexicon.Field {
	for _, g := range gaps {
		for _, tag := range g.Beside {
			if f := tag.Field; f != nil && f.Use == lexicon.Category && compose.Holdings(f) != "" {
				return f
			}
		}
	}
	return nil
}

func some(names []string) string {
	if len(names) > namesShown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:namesShown], ", "), len(names)-namesShown)
	}
	return strings.Join(names, ", ")
}

// mended gives the question with a real value in its gap, and without the words that have no place.
func (p *Planner) mended(question string, gaps []link.Gap) []string {
	var near []string
	if f := beside(gaps); f != nil && len(gaps) == 1 {
		near = append(near, question[:gaps[0].Start]+f.Profile.Values[0]+question[gaps[0].End:])
	}
	for _, g := range slices.Backward(gaps) {
		question = question[:g.Start] + question[g.End:]
	}
	words := strings.Fields(strings.TrimRight(question, " ?."))
	for len(words) > 0 && link.Dangles(words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) > 1 && !english.Is(strings.ToLower(words[0]), english.Small) {
		near = append(near, strings.Join(words, " "))
	}
	return near
}

// spelledOut words a tag so that it has no rival.
func (p *Planner) spelledOut(t *link.Tag) string {
	if t.Field == nil {
		return t.Thing.Name
	}
	name := t.Field.Name
	if owner := p.lexicon.Table(t.Field.Table).Rows.Name; len(p.lexicon.Tables) > 1 && !strings.Contains(name, owner) {
		name = owner + " " + name
	}
	if t.Kind == link.Value {
		return name + " " + strconv.Quote(t.Values[0])
	}
	return name
}

func sentenceOf(message string) string {
	first, size := utf8.DecodeRuneInString(message)
	if strings.HasPrefix(message, "no ") || strings.HasPrefix(message, "the ") {
		first = unicode.ToUpper(first)
	}
	return string(first) + message[size:] + "."
}
