package infer

import (
	"fmt"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ingest/read/finding"
	"flyquery/pkg/internal/text"
)

// spaces are trimmed from around a value.
const spaces = " \t\r\n\u00a0"

// Reading is one way to convert a column.
type Reading struct {
	Type     string // the engine's name for it
	Empty    bool   // no value has been seen
	Notation catalog.Notation
	Findings []finding.Finding

	// Coerced says that a cell which does not fit becomes NULL.
	Coerced bool
	// Native says that a cell needs no preparing, and fits if it is spelled as the engine writes its Type.
	Native bool
	// OtherOffset, if set, gives SQL that is true of a prepared cell which belies Notation.Offset.
	OtherOffset func(cell string) string

	// A cell is prepared by these, in this order.
	tidying   respellings
	padded    bool     // some value has spaces around it
	nulls     []string // values that become NULL even if they fit
	respelled respellings

	missing []string // values that become NULL, as they do not fit
	// convert gives SQL for the converted cell, which is NULL when the cell does not fit.
	convert func(cell string) string
	total   bool // every cell fits
}

// Prepared is SQL for a cell as Value and Misfit take it.
func (r Reading) Prepared(cell string) string {
	if cell = r.tidying.sql(cell); r.padded {
		cell = trim(cell)
	}
	if len(r.nulls) > 0 {
		cell = fmt.Sprintf("(CASE WHEN %s NOT IN (%s) THEN %[1]s END)", cell, stringList(r.nulls))
	}
	return r.respelled.sql(cell)
}

// Value is SQL for a prepared cell, converted. Unless it is Coerced, it raises an error on a cell that does not fit.
func (r Reading) Value(cell string) string {
	switch {
	case r.total:
		return r.convert(cell)
	case r.Coerced:
		return fmt.Sprintf("(%s)::%s", r.convert(cell), r.Type)
	}
	return fmt.Sprintf("coalesce(%s, CASE WHEN %s THEN NULL ELSE error('a value does not fit its column') END)::%s",
		r.convert(cell), r.IsMissing(cell), r.Type)
}

// Misfit is SQL that is true of a prepared cell which neither fits nor is missing.
func (r Reading) Misfit(cell string) string {
	if r.total {
		return "false"
	}
	return fmt.Sprintf("(%s) IS NULL AND NOT (%s)", r.convert(cell), r.IsMissing(cell))
}

// IsMissing is SQL that is true of a prepared cell which stands for no value.
func (r Reading) IsMissing(cell string) string {
	if len(r.missing) == 0 {
		return cell + " IS NULL"
	}
	return fmt.Sprintf("%s IS NULL OR %s IN (%s)", cell, cell, stringList(r.missing))
}

func trim(cell string) string { return "trim(" + cell + ", " + text.QuoteString(spaces) + ")" }

func stringList(values []string) string {
	quoted := make([]string, len(values))
	for i, value := range values {
		quoted[i] = text.QuoteString(value)
	}
	return strings.Join(quoted, ", ")
}

// guarded is SQL for value where the whole cell matches the pattern, and NULL elsewhere.
func guarded(cell, pattern, value string) string {
	return fmt.Sprintf("CASE WHEN regexp_full_match(%s, %s) THEN %s END", cell, text.QuoteString(pattern), value)
}

func emptyReading() Reading {
	return Reading{Type: "VARCHAR", Empty: true, convert: func(string) string { return "NULL" }}
}

func booleanReading() Reading {
	return Reading{Type: "BOOLEAN", convert: func(cell string) string {
		const words = " WHEN 'true' THEN true WHEN 'false' THEN false "
		return "CASE " + cell + words + "ELSE CASE lower(" + cell + ")" + words + "END END" // lower costs more than the rest
	}}
}

// flagReading is for a column that the user called boolean.
func flagReading() Reading {
	return Reading{Type: "BOOLEAN", convert: func(cell string) string {
		return "TRY_CAST(" + cell + " AS BOOLEAN)"
	}}
}

// textReading trims text, and evens its accents and no-break spaces, so that values which look alike are equal.
func (s study) textReading(findings []finding.Finding) Reading {
	o := s.options
	if len(s.tidying) > 0 { // which may bring in any character
		o.Lacks = 0
	}
	return Reading{Type: "VARCHAR", Findings: findings, tidying: s.tidying, total: true, convert: func(cell string) string {
		value := cell
		if !o.KeepSpaces {
			trimmed := trim("replace(" + cell + ", chr(160), ' ')")
			if s.Stored != AsString {
				trimmed = "nullif(" + trimmed + ", '')"
			}
			value = fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", mayNeedTrimming(cell, o.Lacks), trimmed, cell)
			if o.Lacks&NonASCII == 0 {
				value = "nfc_normalize(" + value + ")"
			}
			if o.MayHoldNUL { // at which nfc_normalize would cut the text
				value = fmt.Sprintf("CASE WHEN contains(%s, chr(0)) THEN %s ELSE %s END", cell, trimmed, value)
			}
		}
		if len(o.Nulls) == 0 {
			return value
		}
		return fmt.Sprintf("CASE WHEN %s NOT IN (%s) THEN %s END", trim(cell), stringList(o.Nulls), value)
	}}
}

// mayNeedTrimming costs a fifth of what trimming does.
func mayNeedTrimming(cell string, lacks Lacks) string {
	test := "%s < '!' OR suffix(%[1]s, ' ')"
	if lacks&Breaks == 0 {
		test += " OR suffix(%[1]s, chr(9)) OR suffix(%[1]s, chr(10))"
	}
	if lacks&NonASCII == 0 {
		test += " OR contains(%[1]s, chr(160))"
	}
	return fmt.Sprintf(test, cell)
}
