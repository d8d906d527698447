package inspect

import (
	"context"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// repeatedRows finds rows that are there again in full, whichever file each came from.
func (i *inspection) repeatedRows(ctx context.Context) error {
	columns := i.columns(func(c *catalog.Column) bool { return c.Kind != catalog.KindNested && c.Name != "source_file" })
	if len(columns) < 2 || len(columns) < len(i.table.Columns)-1 || slices.ContainsFunc(columns, unique) {
		return nil
	}
	extra, err := i.extraRows(ctx, columns)
	if extra > 0 {
		i.find(nil, catalog.DataFinding{
			Code: "repeated_rows", Message: "the table has " + count(extra, "duplicate row"), Remedies: i.reload("drop them", "--dedupe"),
		})
	}
	return err
}

func unique(c *catalog.Column) bool {
	return c.Profile.Unique && c.Profile.Nulls == 0 && !c.Profile.Sampled
}

// extraRows counts the rows that agree with an earlier one on all these columns.
func (i *inspection) extraRows(ctx context.Context, columns []*catalog.Column, conditions ...query.Expr) (int64, error) {
	rows := query.CountRows(i.table.Name)
	groups := query.Query{
		Select: []query.Output{{Expr: rows, Name: "n"}}, Where: conditions, Having: []query.Expr{query.Call(query.Greater, rows, query.Number(1))}, Plain: true,
	}
	for _, c := range columns {
		groups.GroupBy = append(groups.GroupBy, i.col(c))
	}
	result, err := i.run(ctx, query.Query{Over: &groups, Select: query.Outputs(query.Call(query.Sum, query.Col("", "n")), query.CountRows(""))})
	if err != nil {
		return 0, err
	}
	return integer(result[0][0]) - integer(result[0][1]), nil
}

// repeatedKeys finds repeats in the stated key, or in a first column that all but tells the rows apart.
func (i *inspection) repeatedKeys(ctx context.Context) error {
	key := i.columns(func(c *catalog.Column) bool { return slices.Contains(i.table.Meaning.Key.Value, c.Name) })
	if len(i.table.Columns) > 0 && !i.table.Meaning.Key.Known() && i.nearlyKey(&i.table.Columns[0]) {
		key = append(key, &i.table.Columns[0])
	}
	if len(key) == 0 || slices.ContainsFunc(key, unique) {
		return nil
	}
	extra, err := i.extraRows(ctx, key, present(i.col(key[0])))
	if extra == 0 {
		return err
	}
	var names, examples []string
	for _, c := range key {
		names = append(names, c.Name)
	}
	if len(key) == 1 {
		counts, err := i.commonest(ctx, key[0], mostExamples)
		if examples, _ = valuesOf(slices.DeleteFunc(counts, func(c catalog.ValueCount) bool { return c.Rows < 2 })); err != nil {
			return err
		}
	}
	i.find(key[0], catalog.DataFinding{
		Code: "repeated_keys", Message: count(extra, "row") + " with the same " + strings.Join(names, " and ") + " as an earlier one", Examples: examples,
		Remedies: i.reload("keep the last of each", "--key", strings.Join(names, ",")),
	})
	return nil
}

func (i *inspection) nearlyKey(c *catalog.Column) bool {
	refers := slices.ContainsFunc(i.Catalog.Relations, func(r catalog.Relation) bool { return r.FromTable == i.table.Name && r.FromColumn == c.Name })
	identifies := c.Meaning.Role.Value == catalog.RoleKey ||
		slices.ContainsFunc(i.table.Meaning.Entities.Value, func(e catalog.Entity) bool { return e.Key == c.Name })
	return identifies && !refers && !strings.HasSuffix(i.table.Meaning.Row.Value, " line") && c.Profile.Distinct*4 >= i.table.Rows*3
}
