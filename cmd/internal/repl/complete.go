package repl

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/repl/shell"
	"flyquery/pkg/catalog"
)

// completions are the ways to finish the text before the cursor.
type completions struct {
	menu
	after string // the text after the cursor, which stays
}

// completer finds the ways to finish some text. Each choice's text replaces all of it.
type completer func(ctx context.Context, data *source, text string) []choice

// complete finds completions in the background, and drops them if the user has typed more meanwhile.
func (m *model) complete() tea.Cmd {
	before, after := m.editor.split()
	data, commands := m.source, m.commands
	return m.aside(func(ctx context.Context) change {
		found := commands.completeLine(ctx, data, before)
		return func(m *model) tea.Cmd {
			if m.editor.Value() == before+after {
				m.offerCompletions(found, before, after)
			}
			return nil
		}
	})
}

func (m *model) offerCompletions(found []choice, before, after string) {
	switch len(found) {
	case 0:
		m.notice = "nothing to complete"
	case 1:
		m.editor.set(found[0].text, after)
	default:
		m.completions = completions{menu{choices: found}, after}
		if shared := sharedStart(found); len(shared) > len(before) {
			m.editor.set(shared, after)
		}
	}
}

func sharedStart(choices []choice) string {
	shared := choices[0].text
	for _, c := range choices {
		for !strings.HasPrefix(c.text, shared) {
			_, size := utf8.DecodeLastRuneInString(shared)
			shared = shared[:len(shared)-size]
		}
	}
	return shared
}

func (l commandList) completeLine(ctx context.Context, data *source, line string) []choice {
	if isCommandName(line) {
		return l.choices(line)
	}
	if !strings.HasPrefix(line, "/") {
		return completeWords(ctx, data, line)
	}
	name, argument, _ := strings.Cut(line, " ")
	c, err := l.find(name)
	if err != nil || c.complete == nil {
		return nil
	}
	return prefixed(name+" ", c.complete(ctx, data, argument))
}

func prefixed(prefix string, choices []choice) []choice {
	for i := range choices {
		choices[i].text = prefix + choices[i].text
	}
	return choices
}

// completeWords finishes a name or a stored value. As either may be several
// words, the longest ending of the text that starts one wins.
func completeWords(ctx context.Context, data *source, text string) []choice {
	space, cat, err := data.known(ctx)
	if err != nil {
		return nil
	}
	for _, start := range wordStarts(text) {
		head, stem := text[:start], text[start:]
		found := names(cat, stem)
		if len(stem) > 1 {
			values, _ := space.Values(ctx, stem, mostValues) // the names still serve if this fails
			for _, v := range values {
				found = append(found, choice{label: v.Value, note: "in " + v.Table + "." + v.Column, text: quotedLike(head, v.Value)})
			}
		}
		if len(found) > 0 {
			return prefixed(head, distinct(found))
		}
	}
	return nil
}

const mostValues = 50

// quotedLike writes a value as SQL needs it when it follows an opening quote.
func quotedLike(head, value string) string {
	if strings.HasSuffix(head, "'") {
		return strings.ReplaceAll(value, "'", "''") + "'"
	}
	return value
}

// wordStarts lists where the last few words begin, earliest first. After a space, an empty word begins.
func wordStarts(text string) []int {
	const longestPhrase = 4
	var starts []int
	inWord := false
	for i, r := range text {
		letter := unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || r == '_'
		if letter && !inWord {
			starts = append(starts, i)
		}
		inWord = letter
	}
	if !inWord {
		starts = append(starts, len(text))
	}
	return starts[max(len(starts)-longestPhrase, 0):]
}

// names finds the metrics, terms, tables and columns that start with a stem. A space in it stands for an underscore.
func names(cat *catalog.Catalog, stem string) []choice {
	var found []choice
	add := func(name, note string) {
		if startsWith(strings.ReplaceAll(name, "_", " "), strings.ReplaceAll(stem, "_", " ")) {
			found = append(found, choice{label: name, note: note, text: name})
		}
	}
	for _, metric := range cat.Metrics {
		if !metric.Draft {
			add(metric.Name, "metric")
		}
	}
	for _, term := range cat.Terms {
		if !term.Draft {
			add(term.Name, "glossary term")
		}
	}
	for _, t := range cat.Tables {
		add(t.Name, "table")
	}
	for _, t := range cat.Tables {
		qualifier := ""
		if strings.Contains(stem, ".") {
			qualifier = t.Name + "."
		}
		for _, c := range t.Columns {
			add(qualifier+c.Name, "column of "+t.Name)
		}
	}
	return found
}

func startsWith(s, prefix string) bool {
	return strings.HasPrefix(strings.ToLower(s), strings.ToLower(prefix))
}

func distinct(choices []choice) []choice {
	seen := map[string]bool{}
	return slices.DeleteFunc(choices, func(c choice) bool {
		repeated := seen[c.text]
		seen[c.text] = true
		return repeated
	})
}

func completeTable(ctx context.Context, data *source, text string) []choice {
	_, cat, err := data.known(ctx)
	if err != nil {
		return nil
	}
	return oneOf(cat.TableNames()...)(ctx, data, text)
}

func oneOf(words ...string) completer {
	return func(_ context.Context, _ *source, text string) (found []choice) {
		for _, word := range words {
			if startsWith(word, text) {
				found = append(found, choice{label: word, text: word})
			}
		}
		return found
	}
}

// completePath finishes the last of some paths.
func completePath(_ context.Context, _ *source, text string) (found []choice) {
	_, last, start := shell.Last(text)
	folder, stem := filepath.Split(last)
	entries, _ := os.ReadDir(filepath.Clean(shell.ExpandHome(folder))) // a folder that cannot be read offers nothing
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, stem) || stem == "" && name[0] == '.' {
			continue
		}
		if entry.IsDir() {
			name += string(filepath.Separator)
		}
		found = append(found, choice{label: name, text: text[:start] + shell.Quote(folder+name)})
	}
	return found
}
