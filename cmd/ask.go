package cmd

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/render"
	"flyquery/cmd/internal/sqltext"
	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/flyquery"
)

type askOptions struct {
	flyquery.AskOptions
	answerFlags
	verbose bool
}

func newAsk(a *app) *cobra.Command {
	var options askOptions
	c := &cobra.Command{
		Use:   "ask [QUESTION]",
		Short: "Answer a question, or open the REPL",
		Long: `Answer a question in plain English.

With no question, ask opens the REPL on a terminal. Otherwise it answers each
line of standard input with one JSON object, and exits with the worst status.`,
		Example: `  flyquery ask
  flyquery ask --file sales.csv "revenue by month in 2025" --chart revenue.png
  flyquery ask --continue "only Europe"
  flyquery ask --pick 2
  flyquery ask "orders that are not shipped" --output late.xlsx`,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(c *cobra.Command, args []string) error {
			options.Question = strings.Join(args, " ")
			if c.Flags().Changed("pick") && options.Pick < 1 {
				return usagef("--pick is %d; choices count from 1", options.Pick)
			}
			return runAsk(c.Context(), a, options, len(args) > 0)
		},
	}
	a.fileFlags(c)
	options.addTo(c)
	settingFlags(c, c.Flags(), "answerer", "display", "today", "samples")
	c.Flags().BoolVarP(&options.Continue, "continue", "c", false, "ask a follow-up to the last answer")
	c.Flags().StringVar(&options.Hint, "hint", "", "background `text` for this question")
	c.Flags().BoolVarP(&options.verbose, "verbose", "v", false, "show each stage, on standard error")
	c.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the SQL, and do not run it")
	c.Flags().IntVar(&options.Pick, "pick", 0, "answer with the choice of this `number`, of the last question or of the one given, and remember it")
	c.Flags().BoolVar(&options.Once, "once", false, "do not remember a pick")
	c.Flags().BoolVar(&options.Guess, "guess", false, "take the first choice, with a warning, instead of asking back")
	c.MarkFlagsMutuallyExclusive("pick", "guess")
	c.MarkFlagsMutuallyExclusive("dry-run", "output")
	c.MarkFlagsMutuallyExclusive("dry-run", "chart")
	c.MarkFlagsMutuallyExclusive("dry-run", "save")
	return c
}

func runAsk(ctx context.Context, a *app, options askOptions, given bool) error {
	switch err := options.check(); {
	case err != nil:
		return err
	case given && strings.TrimSpace(options.Question) == "":
		return usagef("the question is empty")
	case !given && options.Pick > 0 && len(a.files) > 0:
		return usagef("--file keeps no history, so give the question with --pick")
	case given || options.Pick > 0:
		return askOne(ctx, a, options)
	case options.output != "" || options.chart != "":
		return usagef("--output and --chart need a question; in the REPL, use /export")
	case slices.Contains(a.files, "-"):
		return usagef("standard input holds the data of --file -, so give the question as an argument")
	case a.term.Interactive():
		return runREPL(ctx, a, options)
	}
	return askEachLine(ctx, a, options)
}

func askOne(ctx context.Context, a *app, options askOptions) error {
	w, err := a.open(ctx)
	if err != nil {
		failed := &catalog.Answer{Question: options.Question, Status: catalog.StatusFailed, Error: err.Error()}
		return cmp.Or(a.printUnanswered(failed), err)
	}
	options.MaxRows, options.Events = a.firstRows(options.answerFlags), a.askEvents(options.verbose)
	options.Once = options.Once || len(a.files) > 0 // a temporary workspace has nowhere to remember a pick
	answer, err := w.Ask(ctx, options.AskOptions)
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case answer.Status == catalog.StatusDeclined && len(answer.Choices) > 0:
		if err := a.printUnanswered(answer); err != nil {
			return err
		}
		return askBack(ctx, a, options, answer)
	case err != nil || !answer.Status.Answered():
		return cmp.Or[error](a.printUnanswered(answer), err, exitError(exitDeclined))
	}
	defer a.noteChoices(answer)
	if options.DryRun {
		return a.printDryRun(answer)
	}
	return a.printAnswer(ctx, w, answer, options.answerFlags)
}

func (a *app) askEvents(verbose bool) event.Sink {
	progress := a.events()
	return func(e event.Event) {
		if stage := present.Event(e, a.term.NoteWidth()); verbose && stage != "" {
			a.term.Note(stage)
		}
		progress(e)
	}
}

func (a *app) printUnanswered(answer *catalog.Answer) error {
	width := a.term.NoteWidth()
	a.term.Note(present.Lines(present.Warnings(answer.Warnings, width), present.Clarification(answer, width), present.Choices(answer, width), present.Suggestions(answer, width)))
	if a.format() != render.JSON {
		return nil
	}
	return render.Answer(a.term.Out, answer, render.Of(nil))
}

func (a *app) printDryRun(answer *catalog.Answer) error {
	width := a.term.NoteWidth()
	a.term.Note(present.Lines(present.Reading(answer, width), present.Clarification(answer, width), present.Warnings(answer.Warnings, width), present.Footer(answer, false, width)))
	switch {
	case a.format() == render.JSON:
		return render.Answer(a.term.Out, answer, render.Of(nil))
	case a.term.OutTTY:
		return a.term.Print(sqltext.Highlight(answer.SQL))
	}
	_, err := a.term.Out.Write([]byte(answer.SQL + "\n"))
	return err
}

// askEachLine answers the questions on standard input. One that fails does not stop the rest.
func askEachLine(ctx context.Context, a *app, options askOptions) error {
	if _, err := a.open(ctx); err != nil {
		return err
	}
	if !a.term.InTTY || !a.term.OutTTY {
		a.settings.Format = cmp.Or(a.settings.Format, string(render.JSON))
	}
	var worst error
	for line, err := range lines(ctx, a.term.In) {
		if err != nil {
			return err
		}
		if options.Question = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); options.Question == "" {
			continue
		}
		switch err := askOne(ctx, a, options); {
		case ctx.Err() != nil || closedPipe(err):
			return err
		case errors.Is(err, exitError(exitDeclined)):
			worst = cmp.Or(worst, err)
		case err != nil:
			a.term.Note(present.Error(err, a.term.NoteWidth()))
			worst = exitError(exitFailed)
		}
	}
	return worst
}

// lines reads in its own goroutine, since a blocked read cannot be cancelled.
func lines(ctx context.Context, in io.Reader) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		const longest = 1 << 20
		scanner := bufio.NewScanner(in)
		scanner.Buffer(nil, longest)
		for scanned := make(chan bool, 1); ; {
			go func() { scanned <- scanner.Scan() }()
			select {
			case <-ctx.Done():
				yield("", ctx.Err())
				return
			case more := <-scanned:
				if err := scanner.Err(); err != nil {
					yield("", fmt.Errorf("cannot read questions from standard input: %w", err))
					return
				}
				if !more || !yield(scanner.Text(), nil) {
					return
				}
			}
		}
	}
}
