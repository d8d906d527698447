package ingest

import (
	"context"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read"
	"flyquery/pkg/internal/ingest/read/finding"
)

// matchExpected gives a file that is named like no expected table the name of the one whose columns it has.
func (f *flow) matchExpected(ctx context.Context) error {
	if len(f.Expected) == 0 || f.Table != "" {
		return nil
	}
	matches, err := f.matches()
	if err != nil {
		return err
	}
	trial := matches
	if strangers, missing := f.unmatched(); len(matches) == 0 && len(strangers) == 1 && len(missing) == 1 {
		// Its columns may show only under the table's own choices, such as the row of its header.
		trial = map[string]string{strangers[0].name: missing[0]}
	}
	if matches, err = f.reopen(ctx, trial, matches); err != nil {
		return err
	}
	for _, t := range f.targets {
		if name, ok := matches[t.name]; ok {
			t.name, t.findings = name, append(t.findings, finding.Note("matched_by_columns", "%s: read as the table %s, whose columns it has", t.parts[0].Place(), name))
		}
	}
	return nil
}

// reopen reads the files again, if the tables that they may be have choices of their own, and matches them anew.
func (f *flow) reopen(ctx context.Context, trial, matches map[string]string) (map[string]string, error) {
	choices := maps.Clone(f.Choices)
	for name, table := range trial {
		if chosen := f.Choices[table]; !reflect.DeepEqual(chosen, catalog.LoadOptions{}) {
			choices[name] = chosen
		}
	}
	if len(choices) == len(f.Choices) {
		return matches, nil
	}
	if piped, ok := f.Stdin.(io.Seeker); ok && slices.Contains(f.Paths, read.StdinPath) {
		if _, err := piped.Seek(0, io.SeekStart); err != nil {
			return nil, err
		}
	}
	first, given := f.targets, f.Choices
	f.targets, f.Choices = nil, choices
	err := f.openAll(ctx)
	if f.Choices = given; err != nil {
		return nil, err
	}
	if matches, err = f.matches(); len(matches) == 0 {
		f.targets = first
	}
	return matches, err
}

// unmatched lists the targets that no expected table is named like, and the expected tables that nothing is named like.
func (f *flow) unmatched() (strangers []*target, missing []string) {
	strangers = slices.DeleteFunc(slices.Clone(f.targets), func(t *target) bool { _, expected := f.Expected[t.name]; return expected })
	missing = slices.DeleteFunc(slices.Sorted(maps.Keys(f.Expected)), func(name string) bool {
		return f.load.Catalog.Table(name) != nil || slices.ContainsFunc(f.targets, func(t *target) bool { return t.name == name })
	})
	return strangers, missing
}

// matches pairs each unmatched file with the missing table that shares the most columns with
// it, if that is more than half. A tie is an error.
func (f *flow) matches() (map[string]string, error) {
	strangers, missing := f.unmatched()
	matches, placeOf := map[string]string{}, map[string]string{}
	for _, t := range strangers {
		var best []string
		most, columns := 0, t.parts[0].Names()
		for _, name := range missing {
			shared := len(slices.DeleteFunc(slices.Clone(f.Expected[name]), func(c string) bool { return !slices.Contains(columns, c) }))
			if 2*shared > len(f.Expected[name]) && shared > most {
				best, most = []string{name}, shared
			} else if 2*shared > len(f.Expected[name]) && shared == most {
				best = append(best, name)
			}
		}
		place := t.parts[0].Place()
		switch {
		case len(best) == 0:
		case len(best) > 1:
			return nil, fmt.Errorf("%s has the columns of both %s; name the file after its table", place, strings.Join(best, " and "))
		case placeOf[best[0]] != "":
			return nil, fmt.Errorf("both %s and %s have the columns of %s; name the right one after its table, or give the folder that holds them", placeOf[best[0]], place, best[0])
		default:
			matches[t.name], placeOf[best[0]] = best[0], place
		}
	}
	return matches, nil
}
