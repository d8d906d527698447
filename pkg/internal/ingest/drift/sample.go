package drift

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
)

const (
	// maxWitnesses is how many unchanged columns are read to check that a key picks the same rows in both snapshots.
	maxWitnesses = 8
	// fewestRows is how many rows must line up before a disagreement proves anything.
	fewestRows = 3
)

// cells holds some rows of two snapshots, by column, in a form that survives a change of type.
type cells map[*catalog.Column][]string

// sample is what was read of two snapshots.
type sample struct {
	first   cells // the first rows of each
	aligned cells // rows that are the same in both, in one order; nil when none can be found
	by      string
}

func (c *comparison) sample(ctx context.Context, runner engine.Runner, limit int) (sample, error) {
	if runner == nil {
		return sample{}, nil
	}
	s := sample{first: cells{}}
	r := reader{runner, limit, 1}
	if _, err := r.read(ctx, c.old, nil, c.removed, s.first); err != nil {
		return s, err
	}
	if _, err := r.read(ctx, c.next, nil, c.added, s.first); err != nil {
		return s, err
	}
	r.stride = max(1, max(c.old.Rows, c.next.Rows)/int64(max(limit, 1))+1)
	for _, key := range c.keys() {
		aligned, err := c.align(ctx, r, key)
		if err != nil || aligned != nil {
			s.aligned, s.by = aligned, describeKey(key)
			return s, err
		}
	}
	return s, nil
}

func describeKey(key []pair) string {
	if len(key) == 1 {
		return key[0].next.Name
	}
	return "their other columns"
}

// keys lists the ways to recognise a row: by a unique column, and by all that the snapshots share.
func (c *comparison) keys() [][]pair {
	shared := slices.DeleteFunc(slices.Clone(c.kept), func(p pair) bool { return retyped(p.old, p.next) || p.next.Name == "source_file" })
	var keys [][]pair
	if i := slices.IndexFunc(shared, func(p pair) bool { return p.old.Profile.Unique && p.next.Profile.Unique && p.old.Profile.Nulls == 0 }); i >= 0 {
		keys = append(keys, shared[i:i+1])
	}
	if len(shared) > len(keys) {
		keys = append(keys, shared)
	}
	return keys
}

// align returns nil when the key does not pick out the same rows, as a row number does not in a file of new rows.
func (c *comparison) align(ctx context.Context, r reader, key []pair) (cells, error) {
	var witnesses []pair
	for _, p := range c.kept {
		if len(key) == 1 && p.old != key[0].old && p.old.Profile.Distinct > 1 && len(witnesses) < maxWitnesses {
			witnesses = append(witnesses, p)
		}
	}
	oldKey, nextKey := sides(key)
	oldWitnesses, nextWitnesses := sides(witnesses)
	old, next := cells{}, cells{}
	oldRows, err := r.read(ctx, c.old, oldKey, slices.Concat(c.removed, oldWitnesses), old)
	if err != nil {
		return nil, err
	}
	nextRows, err := r.read(ctx, c.next, nextKey, slices.Concat(c.added, nextWitnesses), next)
	if err != nil {
		return nil, err
	}
	aligned := cells{}
	for hash, i := range oldRows {
		if j, ok := nextRows[hash]; ok {
			aligned.copyRow(old, i)
			aligned.copyRow(next, j)
		}
	}
	n := len(aligned[c.removed[0]])
	vouches := func(p pair) bool { return agree(aligned[p.old], aligned[p.next]).convincing() }
	if len(witnesses) > 0 && slices.ContainsFunc(witnesses, vouches) || len(witnesses) == 0 && n >= max(fewestRows, min(len(oldRows), len(nextRows))/10) {
		return aligned, nil
	}
	return nil, nil
}

func sides(pairs []pair) (old, next []*catalog.Column) {
	for _, p := range pairs {
		old, next = append(old, p.old), append(next, p.next)
	}
	return old, next
}

func (c cells) copyRow(from cells, row int) {
	for column, values := range from {
		c[column] = append(c[column], values[row])
	}
}

// reader samples by the hash of a key, so that both snapshots give the same rows without a join.
type reader struct {
	runner engine.Runner
	limit  int
	stride int64
}

// read stores the sampled rows in into, and returns the index of each row whose key is unique.
func (r reader) read(ctx context.Context, table catalog.Table, key, columns []*catalog.Column, into cells) (map[string]int, error) {
	hashed := []string{"0"}
	for _, column := range key {
		// A number or a time hashes by its width, which may have changed.
		hashed = append(hashed, fmt.Sprintf("CAST(%s AS %s)", text.QuoteName(column.Name), hashedAs(column.Kind)))
	}
	selected := []string{"hash(" + strings.Join(hashed, ", ") + ")"}
	for _, column := range columns {
		selected = append(selected, text.QuoteName(column.Name))
	}
	sql := fmt.Sprintf("SELECT %s FROM %s WHERE %s %% %d = 0", strings.Join(selected, ", "), text.QuoteName(table.Storage), selected[0], r.stride)
	result, err := r.runner.Run(ctx, sql, r.limit)
	places, seen := map[string]int{}, map[string]bool{}
	for i, row := range result.Rows {
		for j, column := range columns {
			into[column] = append(into[column], canonical(row[j+1]))
		}
		if hash := row[0].Text; seen[hash] {
			delete(places, hash)
		} else {
			places[hash], seen[hash] = i, true
		}
	}
	return places, err
}

func hashedAs(kind catalog.Kind) string {
	if kind == catalog.KindDecimal {
		return "DOUBLE"
	}
	return "VARCHAR"
}

// canonical gives the same text for 12 and 12.0, for a date and its midnight, and for text in any case. NULL is empty.
func canonical(v catalog.Value) string {
	switch v.Kind {
	case catalog.KindDecimal, catalog.KindFloat:
		if n, err := strconv.ParseFloat(v.Text, 64); err == nil {
			return strconv.FormatFloat(n, 'f', -1, 64)
		}
	case catalog.KindTimestamp:
		return strings.TrimSuffix(strings.TrimSuffix(v.Text, "Z"), "T00:00:00")
	case catalog.KindText:
		return strings.ToLower(strings.TrimSpace(v.Text))
	}
	return v.Text
}
