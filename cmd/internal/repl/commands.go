package repl

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/style"
)

type command struct {
	name, argument, help string
	run                  func(m *model, argument string) tea.Cmd
	complete             completer
}

type commandList []command

// ownCommands are those that only the REPL has.
func ownCommands() []command {
	return []command{
		{"/help", "", "commands and keys", (*model).help, nil},
		{"/new", "[QUESTION]", "start afresh, on the latest data", (*model).afresh, completeWords},
		{"/hint", "TEXT", "ask the last question again, with background", (*model).hint, completeWords},
		{"/pick", "NUMBER", "take another reading of the last question", (*model).pick, nil},
		{"/tables", "", "list the tables", (*model).tables, nil},
		{"/schema", "[TABLE]", "show columns, values and joins", (*model).schema, completeTable},
		{"/sql", "[QUERY]", "run a SELECT, or show the last one", (*model).sqlCommand, completeWords},
		{"/edit", "", "take the last SQL to the prompt", (*model).edit, nil},
		{"/chart", "[KIND] [FILE]", "draw a chart; save it as .svg or .png", (*model).chart, completeChart},
		{"/export", "FILE", "write every row: .csv .json .parquet .xlsx", (*model).export, completePath},
		{"/copy", "[WHAT]", "copy the rows, sql, markdown or summary", (*model).copy, oneOf(copyable...)},
		{"/approve", "[QUESTION]", "keep this answer as an example", (*model).approve, completeWords},
		{"/ingest", "PATH…", "load files or a folder", (*model).ingest, completePath},
		{"/review", "", "decide on pending joins and renames", (*model).review, nil},
		{"/model", "[NAME [URL]]", "choose a model, or off for the planner", (*model).model, oneOf("anthropic", "ollama:", "lmstudio:", "openai:", "gemini:", "openrouter:", "off")},
		{"/rows", "", "page through the last result", (*model).showRows, nil},
		{"/stages", "", "open the stages of the last answer", (*model).showStages, nil},
		{"/quit", "", "leave", (*model).quit, nil},
	}
}

var keyHelp = [][2]string{
	{"tab", "complete a table, column, value, metric or path"},
	{"↑ ↓  ctrl+r", "recall earlier entries; search them"},
	{"ctrl+j", "add a line"},
	{"ctrl+o  ctrl+t", "open the stages; page through the rows"},
	{"ctrl+y", "approve the joins of the last answer"},
	{"ctrl+c  ctrl+d", "cancel; leave"},
}

func isCommandName(text string) bool {
	return strings.HasPrefix(text, "/") && !strings.ContainsFunc(text, unicode.IsSpace)
}

func (l commandList) starting(prefix string) []command {
	return slices.DeleteFunc(slices.Clone(l), func(c command) bool { return !startsWith(c.name, prefix) })
}

func (l commandList) choices(prefix string) (choices []choice) {
	for _, c := range l.starting(prefix) {
		choices = append(choices, choice{label: c.name + " " + c.argument, note: c.help, text: c.name + " "})
	}
	return choices
}

// find takes any start of a name that only one command has.
func (l commandList) find(name string) (command, error) {
	if name == "/exit" {
		name = "/quit"
	}
	switch found := l.starting(name); len(found) {
	case 0:
		return command{}, fmt.Errorf("there is no command %s; /help lists them", name)
	case 1:
		return found[0], nil
	default:
		return command{}, fmt.Errorf("%s could be %s or %s; /help lists the commands", name, found[0].name, found[1].name)
	}
}

func (m *model) runCommand(entry string) tea.Cmd {
	name := strings.Fields(entry)[0]
	argument := strings.TrimSpace(entry[len(name):])
	c, err := m.commands.find(name)
	switch {
	case err != nil:
		return m.fail(err)
	case argument != "" && c.argument == "":
		return m.fail(fmt.Errorf("%s takes nothing after it", c.name))
	case argument == "" && c.argument != "" && c.argument[0] != '[':
		return m.fail(fmt.Errorf("write %s %s, to %s", c.name, c.argument, c.help))
	}
	return c.run(m, argument)
}

func (m *model) help(string) tea.Cmd {
	const nameWidth = 22
	line := func(name, help string) string {
		return style.Hang("  "+style.Accent.Render(style.Left(name, nameWidth)), help, m.textWidth())
	}
	var names, keys []string
	for _, c := range m.commands {
		names = append(names, line(c.name+" "+c.argument, c.help))
	}
	for _, key := range keyHelp {
		keys = append(keys, line(key[0], key[1]))
	}
	m.print(present.Prose(`Ask in plain English. The next question can build on the answer: "only 2024", "by month instead", "top 3".`, m.textWidth()))
	m.print(present.Paragraphs(present.Lines(names...), present.Aside("A command shown with […] works as on the command line, and takes --help.", m.textWidth()), present.Lines(keys...)))
	return nil
}

func (m *model) afresh(question string) tea.Cmd {
	m.thread = nil
	if question != "" {
		return m.ask(question, m.options.Hint, nil)
	}
	m.say("the next question starts afresh")
	return nil
}

func (m *model) hint(text string) tea.Cmd {
	if m.question == "" {
		return m.fail(errors.New("/hint adds to the last question, so ask one first"))
	}
	return m.ask(m.question, strings.TrimSpace(m.options.Hint+"\n"+text), m.followed)
}
