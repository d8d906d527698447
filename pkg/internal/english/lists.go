// Package english holds what flyquery knows of the language, apart from any
// data: how a question or a name splits into words, and what general words,
// numbers and dates mean. The words themselves are in the files under words/.
package english

import (
	"embed"
	"strings"
	"sync"
)

//go:embed words/*.txt
var files embed.FS

// line is "key: item, item" in a word file. An indented line continues the one above.
type line struct {
	key   string
	items []string
}

func content(name string) string {
	all, err := files.ReadFile("words/" + name + ".txt")
	if err != nil {
		panic(err) // the files are part of the program
	}
	return string(all)
}

func read(name string) []line {
	var lines []line
	for text := range strings.Lines(strings.ReplaceAll(content(name), "\n  ", " ")) {
		if key, items, ok := strings.Cut(strings.TrimSpace(text), ":"); ok && !strings.HasPrefix(key, "#") {
			lines = append(lines, line{key, split(items)})
		}
	}
	return lines
}

func split(items string) []string {
	if items = strings.TrimSpace(items); items == "" {
		return nil
	}
	return strings.Split(items, ", ")
}

// inverted maps each item of a file to its key. Files are read when first needed, to keep every other command's start quick.
func inverted(name string) func() map[string]string {
	return sync.OnceValue(func() map[string]string {
		keys := map[string]string{}
		for _, l := range read(name) {
			for _, item := range l.items {
				keys[item] = l.key
			}
		}
		return keys
	})
}
