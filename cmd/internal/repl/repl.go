// Package repl is the interactive prompt. It knows the flows only by their
// events and results. Slow work runs as a job, so that keys never wait for it.
package repl

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"flyquery/cmd/internal/pager"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
	"flyquery/pkg/settings"
)

// Options describe a session.
type Options struct {
	In       io.Reader
	Out      io.Writer
	Colours  colorprofile.Profile
	Settings settings.Settings
	Open     Opener
	// ParseIngest reads the arguments of /ingest, which are those of the ingest command.
	ParseIngest func(args []string) (flyquery.IngestOptions, error)
	Commands    CommandTree
	// Clipboard puts text on the system's clipboard. When it fails, the terminal is asked to.
	Clipboard func(text string) error
	// Hint is background for every question.
	Hint string
	// Continue makes the first question a follow-up to the last answer in the history.
	Continue bool
	// Guess and Once apply to every question, as in AskOptions.
	Guess, Once bool
}

// spacer keeps the prompt off the screen's first row. The prompt is redrawn by erasing all below its start,
// and from the corner tmux takes that for a clear, and copies the old prompt into its scrollback.
const spacer = " "

// Run holds a session until the user leaves or the context ends, and restores the terminal.
func Run(ctx context.Context, options Options) error {
	if _, err := io.WriteString(options.Out, spacer+"\n"); err != nil {
		return err
	}
	session, end := context.WithCancel(ctx)
	m := newModel(session, options)
	program := tea.NewProgram(m, tea.WithoutSignalHandler(),
		tea.WithInput(options.In), tea.WithOutput(options.Out), tea.WithColorProfile(options.Colours))
	// Unlike tea.WithContext, this quits in the normal way, which erases the prompt.
	stop := context.AfterFunc(ctx, func() { program.Send(change(func(m *model) tea.Cmd { return m.quit("") })) })
	defer stop()
	_, err := program.Run()
	end()
	m.working.Wait() // so that the caller may close the workspace
	return errors.Join(ctx.Err(), err)
}

type model struct {
	ctx      context.Context // Bubble Tea's Update takes no context
	options  Options
	settings settings.Settings
	source   *source
	commands commandList
	working  sync.WaitGroup

	width, height int
	scrollback    scrollback
	editor        editor
	history       history
	search        *menu // of the history, while it is open
	completions   completions
	offers        menu
	notice        string // in place of the hints, until the next key
	pager         *pager.Pager
	pagerShown    bool
	leaving       bool

	job   *job
	queue []string // what was entered while a job ran

	asked  *catalog.Answer // the last question or query, however it ended
	last   *catalog.Answer // the last one that gave rows
	thread *catalog.Answer // what the next question follows up
	// question is the last one in English, and followed is what it followed up.
	question string
	followed *catalog.Answer
	doubted  *catalog.Answer // the last question, if it offered choices

	unsaved    []*catalog.Answer // what /save all adds
	reportPath string            // of the last /save

	unapproved []int // the ids of the joins that ctrl+y approves
	warnedOf   []int // and of those that a warning has named
}

func newModel(ctx context.Context, options Options) *model {
	return &model{
		ctx: ctx, options: options, settings: options.Settings, source: &source{open: options.Open}, editor: newEditor(),
		commands: slices.Concat(ownCommands(), layoutCommands(), sharedCommands(options.Commands, options.Settings)),
	}
}

// Init does nothing: the session opens once the size of the screen is known.
func (m *model) Init() tea.Cmd { return nil }

// Update is the only place where the model changes.
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		cmd = m.resize(msg.Width, msg.Height)
	case tea.KeyPressMsg:
		cmd = m.press(msg)
	case change:
		cmd = msg(m)
	case tea.PasteMsg:
		cmd = m.paste(msg)
	default:
		cmd = m.editor.update(msg)
	}
	return m, tea.Batch(cmd, m.advance())
}

// advance does what was waiting its turn: the next entry, printing, the pager, leaving.
func (m *model) advance() tea.Cmd {
	var cmds []tea.Cmd
	for m.job == nil && m.width > 0 && len(m.queue) > 0 && m.pager == nil && !m.leaving {
		entry := m.queue[0]
		m.queue = m.queue[1:]
		cmds = append(cmds, m.run(entry))
	}
	m.pagerShown = m.pager != nil && (m.pagerShown || m.scrollback.empty())
	cmds = append(cmds, m.flush())
	if m.leaving && m.scrollback.empty() {
		cmds = append(cmds, tea.Quit)
	}
	return tea.Batch(cmds...)
}

func (m *model) resize(width, height int) tea.Cmd {
	const assumedWidth, assumedHeight = 80, 24
	first := m.width == 0
	if m.width, m.height = width, height; width == 0 || height == 0 {
		m.width, m.height = assumedWidth, assumedHeight
	}
	m.editor.resize(m.width, m.height)
	if m.pager != nil {
		m.pager.Resize(m.textWidth(), m.height)
	}
	if m.job != nil {
		m.drawJob()
	}
	if first {
		return m.welcome()
	}
	return nil
}

func (m *model) page(p *pager.Pager) {
	p.Resize(m.textWidth(), m.height)
	m.pager = p
}

func (m *model) quit(string) tea.Cmd {
	m.cancelJob()
	m.pager, m.leaving = nil, true
	return nil
}

// aside runs quick work that shows no spinner, and may overlap a job.
func (m *model) aside(do func(context.Context) change) tea.Cmd {
	result := make(chan change, 1)
	m.working.Go(func() { result <- do(m.ctx) })
	return func() tea.Msg { return <-result }
}
