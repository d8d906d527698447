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
		case (opening || quote == 0 && startsValue(w.Text)) && (r == '"' || r == '\''):
			quote = r
		case r == quote && quote != 0:
			quote = 0
		default:
			w.Text += string(r)
		}
	}
	return words
}

// startsValue reports whether a word so far is a flag whose value comes next, as in --filter=.
func startsValue(word string) bool {
	return strings.HasPrefix(word, "--") && strings.Index(word, "=") == len(word)-1
}

// Words is the text of each word of a line.
func Words(line string) []string {
	var texts []string
	for _, w := range Split(line) {
		texts = append(texts, w.Text)
	}
	return texts
}

// Last divides a line into its finished words and the one being typed, which is empty after a space, and says where that starts.
func Last(line string) (finished []string, typing string, start int) {
	words := Split(line)
	if n := len(words); n > 0 && words[n-1].End == len(line) {
		return Words(line[:words[n-1].Start]), words[n-1].Text, words[n-1].Start
	}
	return Words(line), "", len(line)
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

// Expand replaces ~ and each pattern, such as *.csv, with the paths that it stands for, as Windows' shells do not.
// A file's own name, and a pattern that matches nothing, stay as they are.
func Expand(patterns []string) (paths []string) {
	for _, pattern := range patterns {
		pattern = ExpandHome(pattern)
		matches, _ := filepath.Glob(pattern) // an invalid pattern is taken as a plain name
		if _, err := os.Stat(pattern); err == nil || len(matches) == 0 {
			matches = []string{pattern}
		}
		paths = append(paths, matches...)
	}
	return paths
}
