package read

import (
	"context"
	"fmt"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
)

// sound are rows in which there is nothing to mend.
type sound string

func (s sound) query() string { return string(s) }

func (sound) mend(context.Context, *Reader) ([]finding.Finding, error) { return nil, nil }

func (r *Reader) parquet(ctx context.Context, f *File) ([]*Part, error) {
	// A folder named key=value must not replace the column of that name.
	source := "read_parquet(" + literalPath(f.content) + ", hive_partitioning = false)"
	fields, err := r.Engine.Describe(ctx, "FROM "+source)
	if err != nil {
		return nil, fmt.Errorf("it is not a whole Parquet file: %w", err)
	}
	source = fmt.Sprintf("%s AS file(%s)", source, joinEach(len(fields), cellName))
	scales, err := r.wideDecimals(ctx, f, fields)
	if err != nil {
		return nil, err
	}
	p, cells := &Part{mayHoldNUL: true}, make([]string, len(fields))
	for i, field := range fields {
		c := Column{Header: field.Name, sqlType: field.Type}
		cells[i] = cellName(i)
		if field.Type == "TIMESTAMPTZ_NS" { // for which the engine has no function such as year
			c.sqlType, cells[i] = "TIMESTAMP_NS", "replace("+cells[i]+"::VARCHAR, '+00', '')::TIMESTAMP_NS"
			p.findings = append(p.findings, finding.Note("converted_to_utc", "the times of %s are in UTC", finding.Quote(field.Name)))
		}
		if scale, wide := scales[field.Name]; wide && field.Type == "DOUBLE" {
			exact, err := r.narrowDecimal(ctx, source, cells[i], scale)
			switch {
			case err != nil:
				return nil, err
			case exact:
				c.sqlType = fmt.Sprintf("DECIMAL(38,%d)", scale)
				cells[i] = fmt.Sprintf("printf('%%.%df', %s)::%s", scale, cells[i], c.sqlType)
			default:
				p.findings = append(p.findings, finding.Doubt("digits_lost",
					"%s is a decimal of more than 38 digits, which is read as a float, so digits past the fifteenth are rounded; export it as text, or as a narrower decimal", finding.Quote(field.Name)))
			}
		}
		p.Columns = append(p.Columns, c)
	}
	p.rows = sound(fmt.Sprintf("SELECT %s FROM %s", joinEach(len(cells), func(i int) string { return cells[i] + " AS " + cellName(i) }), source))
	return []*Part{p}, nil
}

// wideDecimals gives the scale of each decimal column that is too wide for the engine, which reads it as a float.
func (r *Reader) wideDecimals(ctx context.Context, f *File, fields []catalog.Field) (map[string]int64, error) {
	if !slices.ContainsFunc(fields, func(field catalog.Field) bool { return field.Type == "DOUBLE" }) {
		return nil, nil
	}
	result, err := r.Engine.Run(ctx, "SELECT name, scale FROM parquet_schema("+literalPath(f.content)+") WHERE precision > 38", 0)
	scales := map[string]int64{}
	for _, row := range result.Rows {
		scales[row[0].Text] = wholeNumber(row[1].Text)
	}
	return scales, err
}

// narrowDecimal reports whether a column's values are so short that their floats kept every digit.
func (r *Reader) narrowDecimal(ctx context.Context, source, cell string, scale int64) (exact bool, err error) {
	err = r.Engine.Scan(ctx, fmt.Sprintf("SELECT coalesce(max(abs(%s)), 0) < 1e%d FROM %s", cell, 15-scale, source), &exact)
	return exact, err
}
