package repl

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// readingChoices offers an answer's choices.
func readingChoices(answer *catalog.Answer) []choice {
	choices := make([]choice, len(answer.Choices))
	for i, c := range answer.Choices {
		choices[i] = choice{label: c.Reading, pick: func(m *model) tea.Cmd {
			m.queue = append(m.queue, "/pick "+strconv.Itoa(i+1))
			return nil
		}}
	}
	return choices
}

var errNothingToPick = errors.New("/pick takes the number of a reading that the last question offered")

// pick takes a reading of the last question that had several, also after another was taken.
func (m *model) pick(argument string) tea.Cmd {
	n, err := strconv.Atoi(argument)
	if err != nil || n < 1 || m.doubted == nil {
		return m.fail(errNothingToPick)
	}
	return m.put(flyquery.AskOptions{Question: m.doubted.Question, Pick: n, After: m.doubted}, m.followed)
}

// pickSoon takes the choice whose number is all that was typed, unless the typing goes on, as in "2024 only".
func (m *model) pickSoon() tea.Cmd {
	const pause = 500 * time.Millisecond
	typed, offered := m.editor.Value(), m.offers.choices
	if n, err := strconv.Atoi(typed); err != nil || n < 1 || n > len(offered) || !m.offers.byOneKey {
		return nil
	}
	return tea.Tick(pause, func(time.Time) tea.Msg {
		return change(func(m *model) tea.Cmd {
			if m.editor.Value() != typed || !m.offers.open() || &m.offers.choices[0] != &offered[0] {
				return nil
			}
			return m.enter()
		})
	})
}

// joinsToApprove warns, once in a session, of each unapproved join that an answer used.
func (m *model) joinsToApprove(answer *catalog.Answer, joins []catalog.Relation) string {
	if m.unapproved = nil; !answer.Status.Answered() {
		return ""
	}
	m.unapproved = answer.PendingJoins
	var lines []string
	for _, r := range joins {
		if !slices.Contains(m.warnedOf, r.ID) {
			m.warnedOf = append(m.warnedOf, r.ID)
			lines = append(lines, present.Warning("the join "+r.String()+" is not approved yet", m.textWidth()))
		}
	}
	if len(lines) > 0 {
		lines = append(lines, present.Aside("ctrl+y approves; /review shows the evidence", m.textWidth()))
	}
	return present.Lines(lines...)
}

// pendingJoins looks up the relations of an answer's PendingJoins.
func pendingJoins(answer *catalog.Answer, cat *catalog.Catalog) []catalog.Relation {
	return slices.DeleteFunc(cat.PendingRelations(), func(r catalog.Relation) bool { return !slices.Contains(answer.PendingJoins, r.ID) })
}

// approveUsed approves the joins that the last answer used.
func (m *model) approveUsed() tea.Cmd {
	ids := m.unapproved
	if len(ids) == 0 || m.job != nil {
		m.notice = "no join of the last answer waits for approval"
		return nil
	}
	m.unapproved = nil
	return m.approveJoins(ids, func(*model) tea.Cmd { return nil })
}

func (m *model) approveJoins(ids []int, next change) tea.Cmd {
	if len(ids) == 0 {
		return next(m)
	}
	rest := func(m *model) tea.Cmd { return m.approveJoins(ids[1:], next) }
	return m.onData("saving", func(ctx context.Context, s session) (change, error) {
		edit, err := s.space.ApproveRelation(ctx, ids[0])
		return func(m *model) tea.Cmd { return tea.Batch(edited(edit)(m), rest(m)) }, err
	})
}

// offerJoins offers to approve the joins that a declined question needs, beside their evidence.
func (m *model) offerJoins(answer *catalog.Answer, joins []catalog.Relation) {
	for _, r := range joins {
		m.say(r.String() + ": " + joinDecision(r).evidence)
	}
	again := func(m *model) tea.Cmd { return m.ask(answer.Question, m.options.Hint, m.followed) }
	m.offers = menu{byOneKey: true, choices: []choice{
		{label: "Approve, and ask again", pick: func(m *model) tea.Cmd { return m.approveJoins(answer.PendingJoins, again) }},
		fillChoice("Reword the question", answer.Question),
	}}
}
