package repl

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// word is one argument of a command, and where it lies in the line.
type word struct {
	text       string
	start, end int
}

// splitWords splits at spaces, except those within quotes or after a
// backslash, which is how terminals write the path of a dropped file.
func splitWords(line string) []word {
	var words []word
	var quote rune
	inWord, escaped := false, false
	for i, r := range line {
		if unicode.IsSpace(r) && quote == 0 && !escaped {
			inWord = false
			continue
		}
		opening := !inWord
		if opening {
			words, inWord = append(words, word{start: i}), true
		}
		w := &words[len(words)-1]
		w.end = min(i+len(string(r)), len(line))
		switch {
		case escaped:
			w.text, escaped = w.text+string(r), false
		case r == '\\' && quote == 0 && filepath.Separator != '\\':
			escaped = true
		case opening && (r == '"' || r == '\''):
			quote = r
		case r == quote && quote != 0:
			quote = 0
		default:
			w.text += string(r)
		}
	}
	return words
}

// quoteWord writes text so that splitWords reads it back as one word.
func quoteWord(text string) string {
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

// onePath reads an argument that is a single path, in which spaces need no quotes.
func onePath(argument string) string {
	if words := splitWords(argument); len(words) == 1 {
		argument = words[0].text
	}
	return expandHome(argument)
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[1:])
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
