package repl

import (
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/pager"
	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/style"
	"flyquery/cmd/internal/table"
	"flyquery/pkg/catalog"
)

// previewRows are shown of a result that is too long for the screen.
const previewRows = 8

// show prints how a question or a query ended. Joins are its PendingJoins.
func (m *model) show(answer *catalog.Answer, joins []catalog.Relation, err error) {
	const aroundRows = 9 // lines of an answer that are not rows
	width := m.textWidth()
	m.asked = answer
	if answer.Question != "" {
		m.print(present.Folded(answer, width))
	}
	doubts := m.withSlashes(present.Lines(doubtsOf(answer, width), m.joinsToApprove(answer, joins), present.Remembered(answer, width)))
	if !answer.Status.Answered() {
		m.print(doubts)
		if err != nil {
			m.fail(err)
		}
		if len(answer.Usage) > 0 {
			m.print(present.Footer(answer, false, width))
		}
		return
	}
	m.keep(answer)
	layout := present.Layout{Fit: table.Fit{Width: width}, Display: m.settings.Display, MaxBars: m.settings.ChartBars, Hint: "ctrl+t pages through"}
	if len(answer.Rows) > max(m.height-aroundRows, previewRows) {
		layout.Rows = previewRows
	}
	body := present.NewBody(answer, layout)
	m.print(present.Paragraphs(present.Reading(answer, width), body.String(), present.Lines(doubts, present.Footer(answer, true, width))))
	if busy := m.editor.Value() != "" || len(m.queue) > 0 || m.pager != nil; body.Hidden && m.settings.AutoPager && !busy {
		m.showRows("")
	}
}

// doubtsOf gives what a user should know about an answer, with the REPL's own remedies. The stages hold each warning in full.
func doubtsOf(answer *catalog.Answer, width int) string {
	lines := []string{present.Clarification(answer, width)}
	for _, w := range answer.Warnings {
		switch w.Code {
		case "mended": // the folded stages tell of each repair
		case "unapproved_join": // said once in a session, by joinsToApprove
		case "pinned_snapshot":
			lines = append(lines, present.Warning(w.Message+" (/new)", width))
		default:
			lines = append(lines, present.Warning(w.Message, width))
		}
	}
	lines = append(lines, present.Choices(answer, width))
	if answer.Truncated {
		lines = append(lines, present.Aside("cut at "+style.Count(len(answer.Rows), "row")+"; /export FILE writes all", width))
	}
	return present.Lines(lines...)
}

func (m *model) showRows(string) tea.Cmd {
	if m.last == nil {
		m.notice = errNoResult.Error()
		return nil
	}
	title := m.last.Reading
	if title == "" {
		title = strings.Join(strings.Fields(m.last.SQL), " ")
	}
	m.page(pager.Rows(title, m.last.Result))
	return nil
}

// showStages opens the stages of the question that is running, or else of the last one.
func (m *model) showStages(string) tea.Cmd {
	answer := m.asked
	if m.job != nil && present.Stages(&m.job.answer, 0) != "" {
		answer = &m.job.answer
	}
	if answer == nil || present.Stages(answer, 0) == "" {
		m.notice = "there are no stages to show"
		return nil
	}
	m.page(pager.Text(strings.TrimSuffix("Stages: "+answer.Question, ": "), func(width int) string {
		return present.Paragraphs(present.Reading(answer, width), present.Stages(answer, width), present.Calls(answer, width), present.Warnings(answer.Warnings, width))
	}))
	return nil
}

// offerAfter offers next steps after a question that was declined or unclear, or that failed.
func (m *model) offerAfter(answer *catalog.Answer, joins []catalog.Relation) {
	switch answered := answer.Status.Answered(); {
	case len(answer.Choices) > 0:
		m.offers = menu{choices: readingChoices(answer), byOneKey: true, printed: true}
		return
	case !answered && len(joins) > 0:
		m.offerJoins(answer, joins)
		return
	case answered && len(answer.Clarification) == 0:
		return
	}
	choices := questionChoices(answer.Suggestions)
	if m.followed != nil && !answer.Status.Answered() && m.usesModel() {
		choices = append(choices, entryChoice("Ask it afresh, not as a follow-up", "/new "+answer.Question))
	}
	if m.usesModel() {
		choices = append(choices, fillChoice("Say what you mean, and ask again", "/hint "))
	}
	choices = append(choices, fillChoice("Reword the question", answer.Question))
	if !m.usesModel() && answer.Status == catalog.StatusDeclined {
		choices = append(choices, entryChoice("See how to name a model, for harder questions", "/model"))
	}
	m.offer(choices...)
}

func (m *model) usesModel() bool { return m.settings.Model != "" && m.settings.Answerer != "planner" }
