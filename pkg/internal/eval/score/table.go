package score

import (
	"slices"

	"flyquery/pkg/catalog"
)

// table holds rows in the form in which they are compared.
type table [][]cell

func newTable(rows []catalog.Row) table {
	t := make(table, len(rows))
	for i, row := range rows {
		t[i] = make([]cell, len(row))
		for j, v := range row {
			t[i][j] = newCell(v)
		}
	}
	return t
}

func (t table) width() int {
	if len(t) == 0 {
		return 0
	}
	return len(t[0])
}

func (t table) project(columns []int) table {
	projected := make(table, len(t))
	for i, row := range t {
		projected[i] = make([]cell, len(columns))
		for j, column := range columns {
			projected[i][j] = row[column]
		}
	}
	return projected
}

func (t table) sameColumns(a, b int) bool {
	return !slices.ContainsFunc(t, func(row []cell) bool { return row[a] != row[b] })
}

// within reports whether all has each row of t, as often as t has it.
func (t table) within(all table) bool {
	wanted := slices.SortedFunc(slices.Values(t), compareRows)
	for _, row := range slices.SortedFunc(slices.Values(all), compareRows) {
		if len(wanted) > 0 && compareRows(wanted[0], row) == 0 {
			wanted = wanted[1:]
		}
	}
	return len(wanted) == 0
}

func compareRows(a, b []cell) int { return slices.CompareFunc(a, b, cell.compare) }
