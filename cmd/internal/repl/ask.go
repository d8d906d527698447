package repl

import (
	"context"
	"regexp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/pager"
	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/style"
	"flyquery/cmd/internal/table"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// submit remembers an entry, and puts it in line to be run.
func (m *model) submit(entry string) tea.Cmd {
	m.history.add(entry)
	m.queue = append(m.queue, entry)
	if m.settings.PromptHistory == 0 {
		return nil
	}
	data := m.source
	return m.aside(func(ctx context.Context) change {
		if space, err := data.get(ctx, false, nil); err == nil {
			_ = appendHistory(space.Dir(), entry) // a workspace that is read-only keeps none
		}
		return func(*model) tea.Cmd { return nil }
	})
}

func (m *model) run(entry string) tea.Cmd {
	m.offers = menu{}
	m.print(style.Hang(style.Accent.Bold(true).Render(promptMark), style.Paint(style.Accent.Bold(true), style.EscapeLines(entry)), m.textWidth()))
	switch {
	case strings.HasPrefix(entry, "/"):
		return m.runCommand(entry)
	case entry == "exit" || entry == "quit" || entry == "help":
		return m.runCommand("/" + entry)
	case looksLikeSQL(entry):
		return m.sql(entry)
	}
	return m.ask(entry, m.options.Hint, m.thread)
}

// looksLikeSQL is strict, as "select orders from Germany" is English.
func looksLikeSQL(entry string) bool {
	return regexp.MustCompile(`(?s)^(SELECT|WITH)\s|^(?i:select|with|from)\s.*;$|^(?i:select\s+\*)`).MatchString(entry)
}

func (m *model) ask(question, hint string, after *catalog.Answer) tea.Cmd {
	options := flyquery.AskOptions{Question: question, Hint: hint, After: after, MaxRows: m.settings.TerminalRows}
	return m.onData("thinking", func(ctx context.Context, s session) (change, error) {
		options.Events = s.events
		answer, err := s.space.Ask(ctx, options)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return func(m *model) tea.Cmd {
			if m.question, m.followed = question, after; answer.Status.Answered() {
				m.thread = answer
			}
			m.show(answer, err)
			m.offerAfter(answer)
			return nil
		}, nil
	})
}

func (m *model) sql(query string) tea.Cmd {
	options := flyquery.SQLOptions{SQL: query, MaxRows: m.settings.TerminalRows}
	return m.onData("running", func(ctx context.Context, s session) (change, error) {
		options.Events = s.events
		answer, err := s.space.SQL(ctx, options)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return func(m *model) tea.Cmd {
			m.show(answer, err)
			return nil
		}, nil
	})
}

// previewRows are shown of a result that is too long for the screen.
const previewRows = 8

// show prints how a question or a query ended, and pages through rows that do not fit.
func (m *model) show(answer *catalog.Answer, err error) {
	const aroundRows = 9 // lines of an answer that are not rows
	width := m.textWidth()
	m.asked = answer
	if answer.Question != "" {
		m.print(present.Folded(answer, width))
	}
	// The folded stages already tell of each repair.
	warnings := slices.DeleteFunc(slices.Clone(answer.Warnings), func(w catalog.Warning) bool { return w.Code == "mended" })
	doubts := present.Lines(present.Clarification(answer, width), present.Warnings(warnings, width))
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
	m.last = answer
	layout := present.Layout{Fit: table.Fit{Width: width}, Display: m.settings.Display, MaxBars: m.settings.ChartBars, Hint: "ctrl+t pages through"}
	if len(answer.Rows) > max(m.height-aroundRows, previewRows) {
		layout.Rows = previewRows
	}
	body := present.NewBody(answer, layout)
	if slices.ContainsFunc(answer.Warnings, func(w catalog.Warning) bool { return w.Code == "pinned_snapshot" }) {
		doubts = present.Lines(doubts, present.Aside("/new moves to the latest data", width))
	}
	if answer.Truncated {
		doubts = present.Lines(doubts, present.Aside("cut at "+style.Count(len(answer.Rows), "row")+"; /export FILE writes all", width))
	}
	m.print(present.Paragraphs(present.Reading(answer, width), body.String(), present.Lines(doubts, present.Footer(answer, true, width))))
	if busy := m.editor.Value() != "" || len(m.queue) > 0 || m.pager != nil; body.Hidden && m.settings.AutoPager && !busy {
		m.showRows("")
	}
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
		return present.Paragraphs(present.Reading(answer, width), present.Stages(answer, width), present.Calls(answer, width))
	}))
	return nil
}

// offerAfter offers the ways on from a question that was declined or unclear, or that failed.
func (m *model) offerAfter(answer *catalog.Answer) {
	if answer.Status.Answered() && len(answer.Clarification) == 0 {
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
