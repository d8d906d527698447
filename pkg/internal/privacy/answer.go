package privacy

import (
	"slices"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
)

// HideDefinitions makes Text hide the private literals of every metric, term and example.
func (p *Policy) HideDefinitions() {
	p.Definitions(p.catalog.Metrics, p.catalog.Terms, p.catalog.Examples)
}

// Answer returns what a model may see of an answer that was worked out from Catalog, Index and the
// rows that ShowsResult allows. Such an answer can hold a private value only where a metric, a term
// or an example does, so its other literals stay. A field that is not copied here is withheld.
func (p *Policy) Answer(a *catalog.Answer) *catalog.Answer {
	if !p.guards(a.SQL) {
		p.mu.Lock()
		p.seen = append(p.seen, a.SQL)
		p.mu.Unlock()
	}
	p.HideDefinitions()
	shown := &catalog.Answer{
		Question: a.Question, FollowUp: a.FollowUp, Status: a.Status, AnsweredBy: a.AnsweredBy,
		Assumptions: p.texts(a.Assumptions), Clarification: p.texts(a.Clarification), Suggestions: p.texts(a.Suggestions),
		Warnings: p.Warnings(a.Warnings), ChartHint: catalog.ChartNone, Confidence: a.Confidence,
		Snapshots: a.Snapshots, AskedAt: a.AskedAt, Seconds: a.Seconds, Thread: a.Thread,
	}
	shown.SQL, shown.Reading = p.query(a.SQL, a.Reading)
	for _, c := range a.Choices {
		sql, reading := p.query(c.SQL, c.Reading)
		shown.Choices = append(shown.Choices, catalog.Choice{SQL: sql, Reading: reading})
	}
	switch {
	case a.SQL == "": // the rows are about the catalog, and may list its definitions
		shown.Result = p.cells(a.Result)
	case p.ShowsResult(a.SQL):
		shown.Result, shown.Plot, shown.Summary, shown.Title = a.Result, a.Plot, a.Summary, p.Text(a.Title)
		shown.ChartHint, shown.Presentation, shown.TotalRows = a.ChartHint, a.Presentation, a.TotalRows
	}
	return shown
}

// query hides known secrets in SQL, also inside longer strings. A query that had one loses
// its reading, which may write a number or a date in another way.
func (p *Policy) query(sql, reading string) (_, _ string) {
	masked := p.mask(sql)
	masked = rewrite(masked, sqllex.Lenient.WithComments(masked), func(t sqllex.Token) string {
		if t.Kind == sqllex.String || t.Kind == sqllex.Number || t.Kind == sqllex.Quoted && !p.inCatalog(t.Value()) {
			return p.Text(t.Text)
		}
		return t.Text
	})
	if strings.Count(masked, "<hidden") > strings.Count(sql, "<hidden") {
		return masked, ""
	}
	return masked, p.Text(reading)
}

// Warnings is Text for each message.
func (p *Policy) Warnings(warnings []catalog.Warning) []catalog.Warning {
	shown := slices.Clone(warnings)
	for i, w := range warnings {
		shown[i].Message = p.Text(w.Message)
	}
	return shown
}

func (p *Policy) texts(prose []string) []string {
	shown := slices.Clone(prose)
	for i, text := range prose {
		shown[i] = p.Text(text)
	}
	return shown
}

func (p *Policy) cells(result catalog.Result) catalog.Result {
	result.Rows = slices.Clone(result.Rows)
	for i, row := range result.Rows {
		result.Rows[i] = slices.Clone(row)
		for j, cell := range row {
			if cell.Kind == catalog.KindText {
				result.Rows[i][j].Text = p.Text(cell.Text)
			}
		}
	}
	return result
}
