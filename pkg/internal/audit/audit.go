// Package audit checks SQL that the compiler did not write against the facts of the catalog.
//
// It reads DuckDB's parse and the profiles, and never the rows. A false alarm teaches people to
// ignore the true ones, so any sign that the SQL has dealt with a matter is taken as proof.
package audit

import (
	"context"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine/duckdb"
	"flyquery/pkg/internal/query"
)

// The codes of the findings, beside those that the compiler has too.
const (
	CodeTotalRows      = "total_rows"
	CodeUnequalPeriods = "unequal_periods"
)

// SQL finds where a query goes against the facts. The query must have passed its engine's
// firewall. One in a dialect that DuckDB cannot parse has no findings.
func SQL(ctx context.Context, sql string, cat *catalog.Catalog) []catalog.Warning {
	if !concerned(strings.ToLower(sql), cat) {
		return nil
	}
	statements, err := duckdb.Parse(ctx, sql)
	if err != nil && strings.Contains(sql, "`") { // MySQL's quotes
		statements, _ = duckdb.Parse(ctx, strings.ReplaceAll(sql, "`", `"`))
	}
	a := &auditor{cat: cat}
	for _, statement := range statements {
		a.query(statement, nil, nil)
	}
	a.unequalPeriods()
	return a.findings
}

// Mendable reports whether other SQL could settle a finding. The rest are faults of the data.
func Mendable(finding catalog.Warning) bool {
	return finding.Code != query.CodeRowsLeftOut && finding.Code != CodeUnequalPeriods
}

// concerned reports whether the text names anything that has a fact. Most SQL does not, which saves starting a parser.
func concerned(sql string, cat *catalog.Catalog) bool {
	named := func(name string) bool { return strings.Contains(sql, strings.ToLower(name)) }
	compares := named("case") || named("filter") || named("lag") || named("lead") || named("if") || strings.Count(sql, "select") > 1
	telling := func(c catalog.Column) bool {
		m := c.Meaning
		special := m.Adds.Known() && m.Adds.Value.Rule != catalog.AddsSum && m.Adds.Value.Rule != catalog.AddsAverage
		return (special || m.Unit.Value.Column != "" || m.Holds.Value.Notes > 0 || compares && c.Kind.Temporal()) && named(c.Name)
	}
	for i := range cat.Tables {
		t := &cat.Tables[i]
		if named(t.Name) && (len(t.Meaning.Totals.Value)+len(t.Meaning.Entities.Value) > 0 || slices.ContainsFunc(t.Columns, telling)) {
			return true
		}
	}
	return slices.ContainsFunc(cat.Relations, func(r catalog.Relation) bool { return r.Unmatched.Value > 0 && named(r.FromTable) && named(r.ToTable) })
}

type auditor struct {
	cat      *catalog.Catalog
	findings []catalog.Warning
	spans    []span
}

func (a *auditor) report(finding catalog.Warning) {
	if !slices.Contains(a.findings, finding) {
		a.findings = append(a.findings, finding)
	}
}

// check audits one SELECT, whose nested queries have been audited.
func (a *auditor) check(b *block) {
	for _, total := range b.aggregates {
		a.additivity(total)
		a.currencies(total)
		a.totalRows(total)
		a.linesLeftOut(total)
		a.noteSpan(total)
	}
	a.totalAtTop(b)
	a.notes(b)
	a.unmatched(b)
	a.lagOfPartialPeriod(b)
}
