package read

import (
	"context"
	"encoding/json"
	"fmt"

	"flyquery/pkg/internal/ingest/read/finding"
)

// unfit are the cells of a coerced column that do not fit its type.
type unfit struct {
	count    int64
	examples []string
}

// settleCoerced widens the reading of each coerced column until nothing that it rejects would widen it
// further, so that a late 2.5 among whole numbers is not read as missing. It counts what is left.
func (j *job) settleCoerced(ctx context.Context) error {
	j.unfit = make([]unfit, len(j.columns))
	for i := range j.columns {
		for before := ""; j.readings[i].Coerced && before != j.readings[i].Misfit(j.prepared(i)); {
			before, j.unfit[i] = j.readings[i].Misfit(j.prepared(i)), unfit{}
			for rows := range j.batches() {
				if err := j.hearUnfit(ctx, i, rows); err != nil {
					return err
				}
			}
			if err := j.guess(); err != nil {
				return err
			}
		}
	}
	return nil
}

// hearUnfit adds to the evidence a few misfits of each shape, so that no amount of rubbish hides a rare form of number or date.
func (j *job) hearUnfit(ctx context.Context, i int, rows string) error {
	var count int64
	var encoded string
	err := j.Engine.Scan(ctx, fmt.Sprintf(`
		SELECT coalesce(sum(n), 0)::BIGINT, coalesce(to_json(flatten(arg_max(cells, n, 2000)))::VARCHAR, '[]')
		FROM (SELECT count(*) AS n, list_distinct(min(raw, 5) || max(raw, 5) || min_by(raw, hash(raw), 10)) AS cells
			FROM (SELECT %s AS raw, %s AS cell FROM (%s)) WHERE %s
			GROUP BY CASE WHEN strlen(raw) < 50 AND regexp_matches(raw, '\d') THEN translate(raw, '123456789', '000000000') END)`,
		cellName(i), j.prepared(i), rows, j.readings[i].Misfit("cell")), &count, &encoded)
	if err != nil {
		return err
	}
	var values []*string
	if err := json.Unmarshal([]byte(encoded), &values); err != nil {
		return err
	}
	addEvidence(&j.evidence[i], values, false)
	j.unfit[i].count += count
	for _, value := range values[:min(len(values), 3)] {
		j.unfit[i].examples = append(j.unfit[i].examples, *value)
	}
	return nil
}

func (u unfit) findings() []finding.Finding {
	if u.count == 0 {
		return nil
	}
	return []finding.Finding{finding.Note("values_coerced", "read %s that did not fit as missing, such as %s", finding.Count(u.count, "value"), finding.List(u.examples[:min(len(u.examples), 3)]))}
}
