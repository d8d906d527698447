package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"

	"flyquery/cmd/internal/render"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

// Save adds answers to the end of a report, each pinned to its query. It makes the file if there is none, and adds all or nothing.
func Save(ctx context.Context, w *flyquery.Workspace, path string, answers ...*catalog.Answer) (warnings []catalog.Warning, err error) {
	if err := CheckPath(path); err != nil {
		return nil, err
	}
	f, err := Read(path)
	if errors.Is(err, fs.ErrNotExist) {
		f = &File{Path: path, body: "# " + render.MarkdownText(titleOf(path))}
	} else if err != nil {
		return nil, err
	}
	for _, a := range answers {
		saved, doubts, err := w.Pin(ctx, flyquery.PinOptions{Answer: a})
		if err != nil {
			return nil, fmt.Errorf("%s cannot be saved: %w", quoted(cmp.Or(a.Question, a.SQL)), err)
		}
		p := part{question: strings.TrimSpace(saved.Question), layout: a.Presentation}
		if a.Question == "" {
			p.question, p.sql, saved.SQL = strings.TrimSpace(strings.ReplaceAll(a.SQL, "\r\n", "\n")), true, ""
		}
		// It is read back, so that its pin is found under just the text that a later run will see.
		added := &File{Path: path}
		if err := added.parse(p.block()); err != nil {
			return nil, err
		}
		saved.Question = added.parts[0].question
		if old := f.pinOf(saved.Question); old != nil && (old.SQL != saved.SQL || !reflect.DeepEqual(old.Query, saved.Query)) {
			doubts = append(doubts, catalog.Warning{Code: "pin_replaced", Message: "the report had " + quoted(saved.Question) + " already, with another query; both now use this one"})
		}
		f.body, f.parts, warnings = strings.TrimLeft(f.body+"\n\n"+p.block(), "\n"), append(f.parts, added.parts[0]), append(warnings, doubts...)
		f.setPin(pin{Pin: saved})
	}
	return warnings, f.write()
}

func titleOf(path string) string {
	return capitalised(strings.NewReplacer("_", " ", "-", " ").Replace(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))))
}

// Pinned is a question that Pin has pinned.
type Pinned struct {
	Question, Reading string
	Warnings          []catalog.Warning
}

// Pin asks the questions that have no pin, or with again all of them, and writes their pins into the file. If any fails, it writes none.
func (r Runner) Pin(ctx context.Context, f *File, again bool) (pinned []Pinned, err error) {
	if r.Params, err = f.paramsWith(r.Params); err != nil {
		return nil, err
	}
	if again {
		f.pins = nil
	}
	var faults []error
	for _, p := range f.parts {
		if p.question == "" || f.pinOf(p.question) != nil {
			continue
		}
		done, err := r.pin(ctx, f, p)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		pinned, faults = append(pinned, done), append(faults, f.failure(p, err))
	}
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	return pinned, f.write()
}

func (r Runner) pin(ctx context.Context, f *File, p part) (Pinned, error) {
	a, err := r.answer(ctx, f, p)
	if err != nil {
		return Pinned{}, err
	}
	saved, warnings, err := r.Workspace.Pin(ctx, flyquery.PinOptions{Answer: a, Question: p.question, Params: r.Params})
	if p.sql {
		saved.SQL = "" // the block has it
	}
	f.setPin(pin{a.Presentation, saved})
	return Pinned{p.question, a.Reading, warnings}, err
}
