package relate

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// ends finds a relation's columns. One that is gone is nil.
func ends(cat *catalog.Catalog, r catalog.Relation) (from, to []*column) {
	referring, key := r.Columns()
	for i := range referring {
		from, to = append(from, find(cat, r.FromTable, referring[i])), append(to, find(cat, r.ToTable, key[i]))
	}
	return from, to
}

// together stands for several columns in a message.
func together(columns []*column) *column {
	var names []string
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return &column{Column: &catalog.Column{Name: strings.Join(names, ",")}, table: columns[0].table}
}

// measureAll measures a join on any number of columns. The profiles say nothing of combinations, so several always take a query.
func (g measurer) measureAll(ctx context.Context, from, to []*column) (fit, error) {
	if len(from) == 1 {
		return g.measure(ctx, from[0], to[0])
	}
	var on []string
	for i := range from {
		if !compatible(from[i], to[i]) {
			return g.measure(ctx, from[i], to[i])
		}
		on = append(on, fmt.Sprintf("f.%s = k.%s", text.QuoteName(from[i].Name), text.QuoteName(to[i].Name)))
	}
	keys := g.combinations(to, g.KeyRows)
	result, err := g.runner.Run(ctx, fmt.Sprintf(`SELECT m.referring, m.matched, u.most, u.held
FROM (SELECT sum(f._rows) AS referring, sum(CASE WHEN k._rows > 0 THEN f._rows END) AS matched FROM (%s) AS f LEFT JOIN (%s) AS k ON %s) AS m
CROSS JOIN (SELECT max(_rows) AS most, sum(_rows) AS held FROM (%[2]s) AS k) AS u`, g.combinations(from, g.SampleRows), keys, strings.Join(on, " AND ")), 1)
	if err != nil {
		return fit{}, fmt.Errorf("measure the join of %s to %s: %w", together(from), together(to), err)
	}
	var counts [4]float64
	for i := range counts {
		counts[i], _ = strconv.ParseFloat(result.Rows[0][i].Text, 64) // NULL counts as 0
	}
	referring, matched, most, held := counts[0], counts[1], counts[2], counts[3]
	if most > 1 {
		return repeating(together(to)), nil
	}
	strays := (referring - matched) / max(referring, 1)
	return fit{
		share: 1 - strays, strays: strays,
		sampled: g.SampleRows > 0 && referring >= float64(g.SampleRows), partial: g.KeyRows > 0 && held >= float64(g.KeyRows),
	}, nil
}

// combinations counts the rows of each combination of values, as _rows.
func (g measurer) combinations(columns []*column, limit int) string {
	var names []string
	for _, c := range columns {
		names = append(names, text.QuoteName(c.Name))
	}
	table, listed := columns[0].table.Name, strings.Join(names, ", ")
	if g.ByStorage {
		table = columns[0].table.Storage
	}
	read := fmt.Sprintf("SELECT %s FROM %s WHERE %s IS NOT NULL", listed, text.QuoteName(table), strings.Join(names, " IS NOT NULL AND "))
	if limit > 0 {
		read += fmt.Sprintf(" LIMIT %d", limit)
	}
	return fmt.Sprintf("SELECT %s, count(*) AS _rows FROM (%s) AS filled GROUP BY %[1]s", listed, read)
}
