// Package describe has a model say what columns mean.
package describe

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/agent"
	"flyquery/pkg/internal/llm"
	"flyquery/pkg/internal/meaning"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

const (
	maxSynonyms = 8
	// patience is how many unusable replies end a run in which the model has not yet given a usable one.
	patience = 3
)

// Stage describes columns within its job's budget.
type Stage struct {
	Job      *agent.Job
	Policy   *privacy.Policy
	Settings settings.Curating
	Events   event.Sink
	// Save stores an edit. Each batch is saved as it arrives, so nothing paid for is lost.
	Save func(context.Context, func(*catalog.Catalog) error) (*catalog.Catalog, error)
}

// Report says how far a run came.
type Report struct {
	Described, Left int
	// Invented lists the names in replies that were not asked about.
	Invented []string
	// Fault is why columns are left, if a call failed or the budget ran out.
	Fault error
}

type batch struct {
	table   *catalog.Table
	columns []string
}

type run struct {
	Stage
	mu       sync.Mutex
	report   Report
	done     map[string]bool // by table.column
	failures int
}

// Run describes the tables' undescribed columns. It asks again, in smaller
// batches, about those that a reply skips.
func (s Stage) Run(ctx context.Context, tables []catalog.Table) Report {
	r := &run{Stage: s, done: map[string]bool{}}
	r.report.Left = Undescribed(tables)
	for _, size := range []int{s.Settings.DescribeBatch, s.Settings.DescribeBatch / 2} {
		if err := r.round(ctx, r.batches(tables, max(size, 1))); err != nil {
			r.report.Fault = err
			break
		}
	}
	if r.report.Left == 0 {
		r.report.Fault = nil
	}
	return r.report
}

// Undescribed counts the columns that have no description.
func Undescribed(tables []catalog.Table) int {
	n := 0
	for _, t := range tables {
		for _, c := range t.Columns {
			if c.Description == "" {
				n++
			}
		}
	}
	return n
}

func (r *run) batches(tables []catalog.Table, size int) []batch {
	var all []batch
	for i, t := range tables {
		open := slices.DeleteFunc(t.ColumnNames(), func(name string) bool { return r.done[t.Name+"."+name] || t.Column(name).Description != "" })
		for columns := range slices.Chunk(open, size) {
			all = append(all, batch{&tables[i], columns})
		}
	}
	return all
}

// round sends its first batch alone, so that a wrong key or a small budget costs one call.
// Calls under way when one fails are left to finish, since they are paid for.
func (r *run) round(ctx context.Context, batches []batch) error {
	if len(batches) == 0 {
		return nil
	}
	if err := r.ask(ctx, batches[0]); err != nil {
		return err
	}
	group, stopped := errgroup.WithContext(ctx)
	group.SetLimit(max(r.Settings.DescribeParallel, 1))
	for _, b := range batches[1:] {
		group.Go(func() error {
			if stopped.Err() != nil {
				return stopped.Err()
			}
			return r.ask(ctx, b)
		})
	}
	return group.Wait()
}

// ask returns only a fault that should end the run.
func (r *run) ask(ctx context.Context, b batch) error {
	reply, err := agent.Describe.Call(ctx, r.Job, agent.NewDescribeInput(r.Policy, *b.table, b.columns))
	r.mu.Lock()
	defer r.mu.Unlock()
	if errors.Is(err, llm.ErrBadReply) || errors.Is(err, llm.ErrPromptTooLong) {
		if r.report.Fault, r.failures = err, r.failures+1; r.report.Described > 0 || r.failures < patience {
			return nil
		}
	}
	if err != nil {
		return err
	}
	accepted := r.accept(b, reply.Columns)
	if _, err := r.Save(ctx, func(cat *catalog.Catalog) error { store(cat.Table(b.table.Name), accepted); return nil }); err != nil {
		return err
	}
	for name := range accepted {
		r.done[b.table.Name+"."+name] = true
	}
	r.report.Described, r.report.Left = r.report.Described+len(accepted), r.report.Left-len(accepted)
	r.Events.Emit(event.Progress{Label: "describing columns", Fraction: float64(r.report.Described) / float64(r.report.Described+r.report.Left)})
	return nil
}

// accept keeps, by column, the descriptions that were asked for.
func (r *run) accept(b batch, descriptions []agent.Description) map[string]agent.Description {
	accepted := map[string]agent.Description{}
	for _, d := range descriptions {
		c := b.table.ColumnCalled(strings.TrimPrefix(strings.ToLower(d.QualifiedName), b.table.Name+"."))
		d.Description = strings.Join(strings.Fields(d.Description), " ")
		switch {
		case c == nil:
			r.report.Invented = append(r.report.Invented, d.QualifiedName)
		case d.Description != "" && slices.Contains(b.columns, c.Name):
			accepted[c.Name] = d
		}
	}
	return accepted
}

// store looks again at each column, since a user may have described or dropped it during the call.
func store(t *catalog.Table, accepted map[string]agent.Description) {
	if t == nil {
		return
	}
	for name, d := range accepted {
		if c := t.Column(name); c != nil && c.Description == "" {
			c.Description, c.DescribedBy = d.Description, catalog.AuthorModel
			c.Synonyms = append(c.Synonyms, newSynonyms(t, c, d.Synonyms)...)
			propose(t, c, d)
		}
	}
}

// propose stores the facts that a model offered. One that the column cannot have is dropped, as an invented name is.
func propose(t *catalog.Table, c *catalog.Column, d agent.Description) {
	offer := func(about *catalog.Column, fact, value string) {
		if value != "" {
			_, _ = meaning.State(t, about, catalog.Statement{Fact: fact, Values: []string{value}, Proposed: true})
		}
	}
	// A last value needs series that have a row on each date. A loan's balance, in a table of loans, adds up.
	if d.Adds != string(catalog.AddsLast) || slices.Contains(t.Meaning.Key.Value, t.Meaning.Date.Value) {
		offer(c, "adds", d.Adds)
	}
	offer(c, "unit", d.Unit)
	if d.OwnDate {
		offer(nil, "date", c.Name)
	}
}

// newSynonyms leaves out a word that is the name of a column, which would then have two meanings.
func newSynonyms(t *catalog.Table, c *catalog.Column, offered []string) []string {
	taken := map[string]bool{"": true}
	for _, word := range slices.Concat(t.ColumnNames(), c.Synonyms) {
		taken[text.Fold(word)] = true
	}
	var fresh []string
	for _, word := range offered {
		if key := text.Fold(word); !taken[key] && len(fresh) < maxSynonyms {
			fresh, taken[key] = append(fresh, strings.Join(strings.Fields(word), " ")), true
		}
	}
	return fresh
}
