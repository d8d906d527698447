package repl

import (
	"context"
	"fmt"
	"time"

	tea "charm.land/bubbletea/v2"

	"flyquery/cmd/internal/present"
	"flyquery/cmd/internal/style"
	"flyquery/cmd/internal/table"
	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
)

// change is a message that changes the model. Slow work runs outside Update
// and returns one, so the model is never touched from two goroutines.
type change func(*model) tea.Cmd

// work is what a job does. It must not touch the model.
type work func(ctx context.Context, events event.Sink) (change, error)

// job is the one piece of slow work that is running.
type job struct {
	cancel   context.CancelFunc
	changes  chan change // its events in order, then its end
	started  time.Time
	ticks    int
	status   string
	fraction float64
	answer   catalog.Answer // as far as the events have told it
	shown    string         // the answer so far, drawn once for each event
}

func (m *model) start(status string, do work) tea.Cmd {
	ctx, cancel := context.WithCancel(m.ctx)
	j := &job{cancel: cancel, changes: make(chan change), started: time.Now(), status: status}
	m.job = j
	send := func(c change) {
		select {
		case j.changes <- c:
		case <-m.ctx.Done():
		}
	}
	m.working.Go(func() {
		defer cancel()
		done, err := attempt(ctx, do, func(e event.Event) {
			send(func(m *model) tea.Cmd { m.follow(e); return m.listen(j) })
		})
		cancelled := ctx.Err() != nil
		send(func(m *model) tea.Cmd { return m.finish(done, err, cancelled) })
	})
	return tea.Batch(m.listen(j), j.tick())
}

// attempt turns a panic into an error: a fault in one question must not cost the user the session.
func attempt(ctx context.Context, do work, events event.Sink) (done change, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("a fault in flyquery itself: %v", fault)
		}
	}()
	return do(ctx, events)
}

func (m *model) listen(j *job) tea.Cmd {
	return func() tea.Msg {
		select {
		case c := <-j.changes:
			return c
		case <-m.ctx.Done():
			return nil
		}
	}
}

func (j *job) tick() tea.Cmd {
	return tea.Tick(style.SpinnerPace, func(time.Time) tea.Msg {
		return change(func(m *model) tea.Cmd {
			if m.job != j {
				return nil
			}
			j.ticks++
			return j.tick()
		})
	})
}

func (m *model) follow(e event.Event) {
	switch e := e.(type) {
	case event.Started:
		m.job.status, m.job.fraction = present.Activity(e), 0
	case event.Progress:
		m.job.status, m.job.fraction = e.Label, e.Fraction
	case event.Waiting:
		m.job.status = e.Reason
	default:
		present.Follow(&m.job.answer, e)
		m.drawJob()
	}
}

// drawJob shows the stages as they happen. Once there are rows, the stages fold to make room.
func (m *model) drawJob() {
	a, width := &m.job.answer, m.textWidth()
	if len(a.Columns) == 0 || m.settings.Display == "model" {
		m.job.shown = present.Lines(present.Reading(a, width), present.Stages(a, width))
		return
	}
	rows := table.New(catalog.Result{Columns: a.Columns, Rows: a.Rows[:min(len(a.Rows), previewRows)]}).Text(table.Fit{Width: width})
	m.job.shown = present.Paragraphs(present.Folded(a, width), rows.Text) + "\n"
}

func (m *model) finish(done change, err error, cancelled bool) (cmd tea.Cmd) {
	m.job = nil
	switch {
	case err != nil && cancelled:
		m.say("cancelled")
	case err != nil:
		m.fail(err)
	default:
		cmd = done(m)
	}
	return cmd
}

func (m *model) cancelJob() {
	if m.job != nil {
		m.job.cancel()
		m.job.status, m.queue = "cancelling", nil
	}
}
