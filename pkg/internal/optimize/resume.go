package optimize

import (
	"encoding/json"
	"slices"
	"time"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/eval"
	"flyquery/pkg/internal/eval/suite"
)

// resume opens the journal of the run that has the same fingerprint, or begins a run.
func (o Options) resume() (run int, _ *journal, err error) {
	fingerprint, err := o.fingerprint()
	if err != nil {
		return 0, nil, err
	}
	file := "journal-" + fingerprint + ".jsonl"
	earlier, err := o.Runs.Holding(file)
	if err != nil {
		return 0, nil, err
	}
	if len(earlier) > 0 {
		run = earlier[0]
	} else if run, err = o.Runs.Begin(); err != nil {
		return 0, nil, err
	}
	j, err := openJournal(o.Runs.Path(run, file))
	return run, j, err
}

// fingerprint stands for all that decides how a case turns out. It leaves out
// what may differ when a run resumes: the budget, addresses, paths and times.
func (o Options) fingerprint() (string, error) {
	parts := []string{digest(o.Seed, o.Settings.OptimizeBatch, o.Team.Model(Reflection).String())}
	for _, p := range components {
		parts = append(parts, digest(o.Team.Model(p.name).String(), o.Team.Prompts().Instructions(p.name)))
	}
	subjects := map[*eval.Subject]bool{}
	for _, t := range o.Tasks {
		t.Place, t.Dataset = suite.Place{}, suite.Dataset{}
		parts = append(parts, digest(t.Case))
		if s := t.Subject; !subjects[s] {
			subjects[s] = true
			content, err := json.Marshal(timeless(*s.Catalog))
			if err != nil {
				return "", err
			}
			parts = append(parts, digest(string(content), s.Settings.Asking, s.Settings.Planning, s.Settings.Share,
				s.Settings.SchemaTokens, s.Settings.AgentMaxOutputTokens))
		}
	}
	return digest(parts), nil
}

// timeless strips what differs between two loads of the same files, such as their times.
func timeless(c catalog.Catalog) catalog.Catalog {
	c.Tables = slices.Clone(c.Tables)
	for i := range c.Tables {
		t := &c.Tables[i]
		t.LoadedAt, t.Storage, t.Sources, t.Columns = time.Time{}, "", slices.Clone(t.Sources), slices.Clone(t.Columns)
		for j, source := range t.Sources {
			t.Sources[j] = catalog.Source{Size: source.Size, Digest: source.Digest}
		}
		for j := range t.Columns {
			t.Columns[j].Profile = catalog.Profile{}
		}
	}
	return c
}
