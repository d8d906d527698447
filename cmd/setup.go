package cmd

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/setup"
	"flyquery/pkg/flyquery"
)

type setupOptions struct {
	// model and baseURL come from flags alone: finding one in the settings does not mean that the user chose it now.
	model, baseURL string
	saveShare      bool
	list           bool
}

func newSetup(a *app) *cobra.Command {
	var options setupOptions
	c := &cobra.Command{
		Use:   "setup",
		Short: "Choose a model, test it, and save the choice",
		Long: `List the models at hand: a provider whose key is in the environment, and those
of a running Ollama or LM Studio. Say what the one that you choose will be sent,
make one small call with none of your data, and save the choice in your own
config.yaml. No key is stored.

With --model nothing is asked. Without it and without a terminal, the models
are only listed.`,
		Example: `  flyquery setup
  flyquery setup --model anthropic --share schema
  flyquery setup --model my-model --base-url http://localhost:8080/v1
  flyquery setup --model off`,
		Args: cobra.NoArgs,
		RunE: func(c *cobra.Command, _ []string) error {
			options.saveShare = c.Flags().Changed("share")
			if c.Flags().Changed("model") {
				options.model = a.settings.Model
			}
			if c.Flags().Changed("base-url") {
				options.baseURL = a.settings.BaseURL
			}
			return runSetup(c.Context(), a, options)
		},
	}
	c.Flags().BoolVar(&options.list, "list", false, "only list the models at hand")
	return c
}

func runSetup(ctx context.Context, a *app, options setupOptions) error {
	var person *dialogue
	switch {
	case options.list || options.model == "" && options.baseURL == "" && !(a.term.InTTY && a.term.ErrTTY):
		return listModels(ctx, a)
	case options.model == "" && options.baseURL != "":
		return usagef("--base-url needs --model, with the name of a model on that server")
	case options.model == "":
		person = &dialogue{a, bufio.NewScanner(a.term.In)}
		if err := person.chooseModel(ctx, &options); err != nil {
			return err
		}
	}
	// Later commands will heed the variable, so the notice and the test must too.
	models := setup.With(a.settings.Models, options.model, cmp.Or(options.baseURL, os.Getenv("FLYQUERY_BASE_URL")))
	if options.model == setup.Off {
		models.BaseURL = ""
	} else {
		info, err := flyquery.LocateModel(ctx, models)
		if err != nil {
			return &usageError{err}
		}
		for _, paragraph := range setup.Notice(info, models.Share) {
			a.say("%s", paragraph)
		}
		if person != nil {
			share, err := person.consent(ctx, models.Share)
			if err != nil {
				return err
			}
			models.Share, options.saveShare = share, options.saveShare || share != models.Share
		}
		a.term.Status("testing the model")
	}
	report, err := setup.Keep(ctx, models, options.saveShare)
	if err != nil {
		return err
	}
	a.term.Note(present.Done(report, a.term.NoteWidth()))
	return nil
}

func listModels(ctx context.Context, a *app) error {
	found, err := flyquery.FindModels(ctx)
	if err != nil {
		return err
	}
	cells := func(m flyquery.ModelInfo) []string { return []string{m.Model, m.URL, setup.Note(m)} }
	if err := list(a, found, []string{"model", "url", "note"}, cells); err != nil {
		return err
	}
	if len(found) == 0 {
		a.say(setup.NoneFound)
	} else {
		a.say("Nothing was changed. `flyquery setup --model %s` tests that one, and saves it.", found[0].Model)
	}
	return nil
}

// dialogue puts questions to the person at the terminal.
type dialogue struct {
	*app
	lines *bufio.Scanner
}

var errNotChosen = errors.New("nothing was chosen, so nothing has changed")

func (d *dialogue) chooseModel(ctx context.Context, options *setupOptions) error {
	found, err := flyquery.FindModels(ctx)
	if err != nil {
		return err
	}
	d.say("Answering with: %s", cmp.Or(d.settings.Model, "the planner, and no model"))
	if len(found) == 0 {
		d.say(setup.NoneFound)
	}
	width := 0
	for _, m := range found {
		width = max(width, len(m.Model))
	}
	for i, m := range found {
		fmt.Fprintf(d.term.Err, "%3d  %-*s  %s\n", i+1, width, m.Model, setup.Note(m))
	}
	for {
		reply, err := d.ask(ctx, "Type a number, PROVIDER:NAME, NAME URL, or off: ")
		if err != nil || reply == "" {
			return cmp.Or(err, errNotChosen)
		}
		switch n, notNumber := strconv.Atoi(reply); {
		case notNumber != nil:
			name, url, _ := strings.Cut(reply, " ")
			options.model, options.baseURL = name, strings.TrimSpace(url)
			return nil
		case n >= 1 && n <= len(found):
			options.model = found[n-1].Model
			return nil
		}
		d.say("There is no number %s in the list.", reply)
	}
}

// consent returns what the user agrees to share, which is at most what is set already.
func (d *dialogue) consent(ctx context.Context, share string) (string, error) {
	prompt := "Use it? y for yes, s for yes but with no cell values, n for no: "
	if share == "schema" {
		prompt = "Use it? y for yes, n for no: "
	}
	reply, err := d.ask(ctx, prompt)
	switch strings.ToLower(reply) {
	case "y", "yes":
		return share, nil
	case "s", "schema":
		return "schema", nil
	default:
		return "", cmp.Or(err, errNotChosen)
	}
}

// ask reads in its own goroutine, so that Ctrl-C need not wait for the end of a line.
func (d *dialogue) ask(ctx context.Context, prompt string) (string, error) {
	fmt.Fprint(d.term.Err, "\n"+prompt)
	read := make(chan string, 1)
	go func() {
		d.lines.Scan()
		read <- strings.TrimSpace(d.lines.Text())
	}()
	select {
	case reply := <-read:
		fmt.Fprintln(d.term.Err)
		return reply, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}
