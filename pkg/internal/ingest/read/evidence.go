package read

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"flyquery/pkg/internal/ingest/read/infer"
	"flyquery/pkg/internal/ingest/read/layout"
)

const sampledFiles = 10

// sample takes the first rows as evidence. A wrong guess costs a second pass, so a large file gets a larger sample.
func (j *job) sample(ctx context.Context) error {
	cells := min(40_000, max(5000, j.size()/1000))
	rows := max(20, int(cells)/len(j.columns))
	_, err := j.hear(ctx, fmt.Sprintf("(FROM (%s) LIMIT %d)", j.union(0, sampledFiles), rows), func(i int) string {
		return fmt.Sprintf("list(%s)", cellName(i))
	})
	if err != nil {
		return err
	}
	return j.guess()
}

// seekMisfits adds values that the readings reject to the evidence, and reports whether there were any.
func (j *job) seekMisfits(ctx context.Context) (bool, error) {
	found := false
	for rows := range j.batches() {
		prepared := joinEach(len(j.columns), func(i int) string { return fmt.Sprintf("%s AS p%d", j.prepared(i), i) })
		misfits, err := j.hear(ctx, fmt.Sprintf("(SELECT *, %s FROM (%s))", prepared, rows), func(i int) string {
			if j.readings[i].Coerced {
				return "NULL"
			}
			return fmt.Sprintf("approx_top_k(CASE WHEN %s THEN %s END, 30)", j.readings[i].Misfit(fmt.Sprintf("p%d", i)), cellName(i))
		})
		if err != nil {
			return false, err
		}
		if found = found || misfits; misfits { // the next batch is judged by what this one showed
			if err := j.guess(); err != nil {
				return false, err
			}
		}
	}
	return found, nil
}

// hear adds to each column's evidence the list that an aggregate gives, and reports whether any list had values.
func (j *job) hear(ctx context.Context, rows string, aggregate func(i int) string) (bool, error) {
	if !slices.ContainsFunc(j.columns, func(c Column) bool { return !c.typed() }) {
		return false, nil
	}
	lists := joinEach(len(j.columns), func(i int) string {
		if j.columns[i].typed() {
			return "NULL"
		}
		return aggregate(i)
	})
	var encoded string
	if err := j.Engine.Scan(ctx, fmt.Sprintf("SELECT to_json([%s])::VARCHAR FROM %s", lists, rows), &encoded); err != nil {
		return false, err
	}
	var found [][]*string
	if err := json.Unmarshal([]byte(encoded), &found); err != nil {
		return false, err
	}
	heard := false
	for i, values := range found {
		values = slices.DeleteFunc(values, func(v *string) bool { return v == nil })
		heard = heard || len(values) > 0
		addEvidence(&j.evidence[i], values, j.readings != nil)
	}
	return heard, nil
}

// addEvidence notes new values. A misfit that was known already looks right, but cannot be converted.
func addEvidence(c *infer.Column, values []*string, misfits bool) {
	for _, value := range values {
		if c.Counts[*value]++; c.Counts[*value] == 1 {
			c.Values = append(c.Values, *value)
		} else if misfits {
			c.Refused = append(c.Refused, *value)
		}
	}
}

func (j *job) guess() (err error) {
	options := infer.Options{LoadOptions: j.Options, Separator: j.Parts[0].separator, Lacks: j.Parts[0].lacks}
	options.MayHoldNUL = slices.ContainsFunc(j.Parts, func(p *Part) bool { return p.mayHoldNUL })
	for _, p := range j.Parts {
		options.Lacks &= p.lacks
	}
	if j.Earlier != nil {
		options.Earlier = j.Earlier.Conventions
	}
	j.readings, j.proven, err = infer.Guess(j.evidence, options)
	if misfit, ok := errors.AsType[*infer.MisfitError](err); ok {
		return fmt.Errorf("%s: %w", j.placeOf(misfit), err)
	}
	return err
}

// placeOf names the file and line of a value, where the format has lines.
func (j *job) placeOf(misfit *infer.MisfitError) string {
	for _, p := range j.Parts {
		column := slices.Index(p.Names(), misfit.Column)
		if d, ok := p.rows.(*delimited); ok && column >= 0 {
			if line := d.lineWhere(func(r layout.Record) bool { return column < len(r.Cells) && r.Cells[column] == misfit.Value }); line > 0 {
				return fmt.Sprintf("%s, line %d", p.Place(), line)
			}
		}
	}
	return j.place()
}

func (j *job) size() (bytes int64) {
	for _, p := range j.Parts {
		bytes += p.File.size
	}
	return bytes
}
