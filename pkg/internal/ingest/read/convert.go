package read

import (
	"context"
	"fmt"
	"strings"

	"flyquery/pkg/internal/text"
)

// convert creates the table under the current readings. It fails on the first value that does not fit.
func (j *job) convert(ctx context.Context) error {
	values, err := j.values(ctx)
	if err != nil {
		return err
	}
	filter, err := j.watch()
	if err != nil {
		return err
	}
	cells := joinEach(len(j.columns), func(i int) string {
		cell := j.prepared(i) + " AS " + cellName(i)
		if j.readings[i].Native { // a column of its own, since the branches of a CASE share no work
			cell += fmt.Sprintf(", TRY_CAST(%s AS %s) AS %s", cellName(i), j.readings[i].Type, castName(i))
		}
		return cell
	})
	if j.Labels != nil {
		cells += ", " + SourceColumn
	}
	statement := "CREATE OR REPLACE TABLE " + j.Storage + " AS"
	for rows := range j.batches() {
		if err := j.Engine.Exec(ctx, fmt.Sprintf("%s SELECT %s FROM (SELECT %s FROM (%s) WHERE %s)", statement, values, cells, rows, filter)); err != nil {
			return err
		}
		statement = "INSERT INTO " + j.Storage
	}
	return j.checkOffsets(ctx)
}

func castName(i int) string { return fmt.Sprintf("cast%d", i) }

// prepared is SQL for a cell as its reading takes it.
func (j *job) prepared(i int) string {
	if j.columns[i].typed() {
		return cellName(i)
	}
	return j.readings[i].Prepared(cellName(i))
}

// values is SQL for the table's columns, and then for those that checkOffsets reads and drops.
func (j *job) values(ctx context.Context) (string, error) {
	earlier := map[string]string{}
	if j.Earlier != nil {
		for _, c := range j.Earlier.Columns {
			earlier[c.Name] = c.Type
		}
	}
	var values, checks []string
	for i, c := range j.columns {
		value := cellName(i)
		if !c.typed() {
			macro, err := j.macro(ctx, j.readings[i].Value("cell"))
			if err != nil {
				return "", err
			}
			value = macro + "(" + value + ")"
			if j.readings[i].Native { // a cast that gives the same text back has changed nothing, which is quicker to test than a pattern
				value = fmt.Sprintf("CASE WHEN %s::VARCHAR = %s THEN %[1]s ELSE %[3]s END", castName(i), cellName(i), value)
			}
			if above := j.Above[c.Name]; above != nil {
				earlier[c.Name] = above.Type
			}
			if was := earlier[c.Name]; was != "" && j.readings[i].Empty {
				value += "::" + was
			}
		}
		values = append(values, value+" AS "+text.QuoteName(c.Name))
		if check := j.readings[i].OtherOffset; check != nil {
			checks = append(checks, fmt.Sprintf("NOT (%s) AND %s AS %s", j.readings[i].IsMissing(cellName(i)), check(cellName(i)), offsetCheck(i)))
		}
	}
	if j.Labels != nil {
		values = append(values, SourceColumn)
	}
	return strings.Join(append(values, checks...), ", "), nil
}

// offsetCheck has a space, as no column's name does.
func offsetCheck(i int) string { return fmt.Sprintf(`"offset %d"`, i) }

// checkOffsets forgets the offset that a sample's times had, where some other row has another.
func (j *job) checkOffsets(ctx context.Context) error {
	for i, reading := range j.readings {
		if reading.OtherOffset == nil {
			continue
		}
		var other bool
		if err := j.Engine.Scan(ctx, fmt.Sprintf("SELECT coalesce(bool_or(%s), false) FROM %s", offsetCheck(i), j.Storage), &other); err != nil {
			return err
		}
		if other {
			j.readings[i].Notation.Offset = ""
		}
		if err := j.Engine.Exec(ctx, fmt.Sprintf("ALTER TABLE %s DROP COLUMN %s", j.Storage, offsetCheck(i))); err != nil {
			return err
		}
	}
	return nil
}

// macro names an expression of "cell". Most columns share a few conversions,
// and for a small file, parsing them costs more than running them.
func (r *Reader) macro(ctx context.Context, expression string) (string, error) {
	if name, ok := r.macros[expression]; ok {
		return name, nil
	}
	name := fmt.Sprintf("convert_%d", len(r.macros))
	statements := []string{fmt.Sprintf("CREATE TEMP MACRO %s(cell) AS %s", name, expression)}
	if r.macros == nil {
		r.macros = map[string]string{}
		// The first two find nothing to save in a load, and take quadratic time over its columns and files.
		// The third gives wrong rows, and this list replaces the engine's own.
		statements = append(statements, "SET disabled_optimizers = 'common_subexpressions,common_subplan,window_self_join'")
	}
	r.macros[expression] = name
	return name, r.Engine.Exec(ctx, statements...)
}
