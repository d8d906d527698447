package privacy

import (
	"slices"

	"flyquery/pkg/catalog"
)

// Inspection returns what a model may see of a table's report: its sentences and counts of
// rows, which quote no cell, and the values of those columns that it Shows.
func (p *Policy) Inspection(report catalog.Inspection) catalog.Inspection {
	shows := func(column string) bool { return p.showsNamed(report.Table + "." + column) }
	if !shows(report.Date) {
		report.From, report.To = "", ""
	}
	report.Columns = slices.Clone(report.Columns)
	for i, c := range report.Columns {
		if !shows(c.Name) {
			report.Columns[i] = catalog.ColumnSummary{Name: c.Name, Role: c.Role, Meaning: c.Meaning, Missing: c.Missing, Distinct: c.Distinct}
		}
	}
	report.Findings = slices.Clone(report.Findings)
	for i, f := range report.Findings {
		if (f.Column != "" || len(f.Examples) > 0) && !p.showsWithPartners(report.Table, f.Column) {
			report.Findings[i] = catalog.DataFinding{Code: f.Code, Column: f.Column, Message: f.Message, Remedies: []catalog.Remedy{}}
		}
	}
	if !p.showsAll(report.Table) {
		report.Warnings = onlyCodes(report.Warnings, "flyquery inspect")
	}
	return report
}

func (p *Policy) showsNamed(qualified string) bool {
	_, column, err := p.catalog.FindColumn(qualified)
	return err == nil && p.Shows(*column)
}

// showsWithPartners is for a finding, which may quote the other side of a join too.
func (p *Policy) showsWithPartners(table, column string) bool {
	hides := func(table string, columns []string) bool {
		return slices.ContainsFunc(columns, func(column string) bool { return !p.showsNamed(table + "." + column) })
	}
	return !hides(table, []string{column}) && !slices.ContainsFunc(p.catalog.Relations, func(r catalog.Relation) bool {
		from, to := r.Columns()
		return r.Joins(table, column) && (hides(r.FromTable, from) || hides(r.ToTable, to))
	})
}

// Ingested returns what a model may see of a load's report.
func (p *Policy) Ingested(report catalog.Ingested) catalog.Ingested {
	report.Changes = slices.Clone(report.Changes)
	for i := range report.Changes {
		report.Changes[i].Rationale, report.Changes[i].Notes = "", catalog.Notes{}
	}
	if !p.showsAll(report.Table) {
		report.Warnings = onlyCodes(report.Warnings, "flyquery ingest")
	}
	return report
}

// showsAll reports whether a model may see whole rows of a table.
func (p *Policy) showsAll(table string) bool {
	t := p.catalog.Table(table)
	return t != nil && p.sharesRows && !slices.ContainsFunc(t.Columns, personal)
}

// onlyCodes is for warnings that may quote any cell of a table. The command shows them to the user.
func onlyCodes(warnings []catalog.Warning, command string) []catalog.Warning {
	warnings = slices.Clone(warnings)
	for i := range warnings {
		warnings[i].Message = "withheld, since it may quote a cell; `" + command + "` shows it to the user"
	}
	return warnings
}
