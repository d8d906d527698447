package read

import (
	"context"
	"fmt"
	"strings"

	"flyquery/pkg/internal/text"
)

// convert creates the table under the current readings. It fails on the first value that does not fit.
func (j *job) convert(ctx context.Context) error {
	earlier := map[string]string{}
	if j.Earlier != nil {
		for _, c := range j.Earlier.Columns {
			earlier[c.Name] = c.Type
		}
	}
	var values []string
	for i, c := range j.columns {
		value := cellName(i)
		if !c.typed {
			macro, err := j.macro(ctx, j.readings[i].Value("cell"))
			if err != nil {
				return err
			}
			value = macro + "(" + value + ")"
			if was := earlier[c.Name]; was != "" && j.readings[i].Empty {
				value += "::" + was
			}
		}
		values = append(values, value+" AS "+text.QuoteName(c.Name))
	}
	if j.Labels != nil {
		values = append(values, SourceColumn)
	}
	filter, err := j.watch()
	if err != nil {
		return err
	}
	return j.Engine.Exec(ctx, fmt.Sprintf("CREATE OR REPLACE TABLE %s AS SELECT %s FROM (%s) WHERE %s",
		j.Storage, strings.Join(values, ", "), j.union(len(j.Parts)), filter))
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
		// These two find nothing to save in a load, and take quadratic time over its columns and files.
		statements = append(statements, "SET disabled_optimizers = 'common_subexpressions,common_subplan'")
	}
	r.macros[expression] = name
	return name, r.Engine.Exec(ctx, statements...)
}
