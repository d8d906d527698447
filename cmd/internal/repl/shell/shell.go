// Package shell reads the arguments of a slash command much as a shell would.
package shell

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// Word is one argument of a command, and where it lies in the line.
type Word struct {
	Text       string
	Start, End int
}

// Split splits at spaces, except those within quotes or after a
// backslash, which is how terminals write the path of a dropped file.
func Split(line string) []Word {
	var words []Word
	var quote rune
	inWord, escaped := false, false
	for i, r := range line {
		if unicode.IsSpace(r) && quote == 0 && !escaped {
			inWord = false
			continue
		}
		opening := !inWord
		if opening {
			words, inWord = append(words, Word{Start: i}), true
		}
		w := &words[len(words)-1]
		w.End = min(i+len(string(r)), len(line))
		switch {
		case escaped:
			w.Text, escaped = w.Text+string(r), false
		case r == '\\' && quote == 0 && filepath.Separator != '\\':
			escaped = true
		case opening && (r == '"' || r == '\''):
			quote = r
		case r == quote && quote != 0:
			quote = 0
		default:
			w.Text += string(r)
		}
	}
	return words
}

// Quote writes text so that Split reads it back as one word.
func Quote(text string) string {
	if filepath.Separator == '\\' && strings.Contains(text, " ") {
		return `"` + text + `"`
	}
	var quoted strings.Builder
	for _, r := range text {
		if filepath.Separator != '\\' && (unicode.IsSpace(r) || strings.ContainsRune(`\'"`, r)) {
			quoted.WriteByte('\\')
		}
		quoted.WriteRune(r)
	}
	return quoted.String()
}

// OnePath reads an argument that is a single path, in which spaces need no quotes.
func OnePath(argument string) string {
	if words := Split(argument); len(words) == 1 {
		argument = words[0].Text
	}
	return ExpandHome(argument)
}

// ExpandHome puts the home folder in place of a leading ~.
func ExpandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[1:])
	}
	return path
}
