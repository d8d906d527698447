package planner_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
)

// Each file of testdata/shapes is data in a shape that people bring: its tables, its
// relations if it has any, and questions as in questions.txt, with an empty line between them.
func TestShapesOfData(t *testing.T) {
	files, err := filepath.Glob("testdata/shapes/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("found %d files: %v", len(files), err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			content, err := os.ReadFile(file)
			check(t, err)
			parts := strings.Split(strings.TrimSpace(string(content)), "\n\n")
			n := open(t, parts[0], func(cat *catalog.Catalog) {
				for line := range strings.Lines(strings.Join(parts[1:len(parts)-1], "\n")) {
					words := strings.Fields(line)
					cat.Relations = append(cat.Relations,
						catalog.Relation{FromTable: words[0], FromColumn: words[1], ToTable: words[2], ToColumn: words[3], Usable: true})
				}
			})
			n.answers(t, parseExamples(strings.Split(parts[len(parts)-1], "\n")))
		})
	}
}
