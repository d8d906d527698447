package cmd

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/style"
	"flyquery/cmd/internal/term"
	"flyquery/pkg/catalog"
)

// askBack lets a person take one of a declined question's choices with a key, and tells anyone else how to.
func askBack(ctx context.Context, a *app, options askOptions, answer *catalog.Answer) error {
	if !a.term.Interactive() || !a.term.ErrTTY || !a.drawsTable() {
		a.noteHowToPick(answer)
		return exitError(exitDeclined)
	}
	key, err := a.term.Key(ctx, style.Cut(style.Muted.Render("press its number, or any other key for none "), a.term.Width()-1))
	if errors.Is(err, term.ErrInterrupted) {
		return exitError(exitInterrupted)
	} else if err != nil {
		return err
	}
	options.Pick, _ = strconv.Atoi(strings.TrimSpace(key)) // any other key gives 0
	if options.Pick < 1 || options.Pick > len(answer.Choices) {
		a.noteHowToPick(answer)
		return exitError(exitDeclined)
	}
	a.term.Note(" ")
	options.After, options.Continue = answer, false
	return askOne(ctx, a, options)
}

// noteHowToPick follows a list of choices. With no history to hold them, the question has to be asked again.
func (a *app) noteHowToPick(answer *catalog.Answer) {
	how := "`flyquery ask --pick N` takes one, and remembers it"
	if len(a.files) > 0 || answer.ID == 0 {
		how = "add --pick N to take one"
	}
	if !answer.Status.Answered() {
		how += "; --guess takes the first unasked"
	}
	a.term.Note(present.Aside(how, a.term.NoteWidth()))
}

// noteChoices follows an answer with what it remembered, and any other readings.
func (a *app) noteChoices(answer *catalog.Answer) {
	a.term.Note(present.Lines(present.Remembered(answer, a.term.NoteWidth()), present.Choices(answer, a.term.NoteWidth())))
	if len(answer.Choices) > 0 {
		a.noteHowToPick(answer)
	}
}
