package retrieve

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/values"
)

// The names of the tables that are left out may take 1/namesShare of the budget.
const namesShare = 4

// Schema writes the tables and their joins as SQL, the form that models know best.
// While the schema is complete it is the same for every question, so that an endpoint can cache it.
func (c *Context) Schema() string {
	var schema strings.Builder
	for _, t := range c.Tables {
		schema.WriteString(c.search.renderTable(t))
	}
	for _, r := range c.Relations {
		schema.WriteString(renderJoin(r))
	}
	schema.WriteString(renderCalendar(c.search.Catalog.Calendar))
	schema.WriteString(renderOthers(c.Others, c.tokens))
	return strings.TrimSpace(schema.String())
}

func (s *search) renderTable(t catalog.Table) string {
	var table strings.Builder
	fmt.Fprintf(&table, "CREATE TABLE %s (%s\n", sqlName(t.Name), comment(oneLine(t.Description), alsoCalled(t.Synonyms), joinFacts(tableFacts(t)...)))
	for _, c := range t.Columns {
		table.WriteString(s.renderColumn(t, c))
	}
	if missing := len(s.Catalog.Table(t.Name).Columns) - len(t.Columns); missing > 0 {
		fmt.Fprintf(&table, "-- and %d more columns\n", missing)
	}
	return table.String() + ");\n"
}

func (s *search) renderColumn(t catalog.Table, c catalog.Column) string {
	var header, synonyms, held string
	if squeezed(c.Header) != squeezed(c.Name) && c.Header != "" {
		header = "headed " + privacy.Quote(c.Header)
	}
	if c.DescribedBy != catalog.AuthorModel { // a model's own guesses add nothing to the prompt
		synonyms = alsoCalled(slices.Concat(c.Synonyms, c.FormerNames))
	}
	if c.Kind != catalog.KindInteger || !s.joins.uses(t.Name, c.Name) { // the range of an id tells nothing
		held = s.Policy.Values(c)
	}
	return fmt.Sprintf("%s %s,%s\n", sqlName(c.Name), oneLine(c.Type), comment(oneLine(c.Description), header, synonyms, held, joinFacts(columnFacts(t, c)...)))
}

var separators = strings.NewReplacer(" ", "", "_", "", "-", "", ".", "")

// squeezed keeps signs such as % and $, which tell a unit that the name has lost.
func squeezed(name string) string { return separators.Replace(strings.ToLower(name)) }

func renderJoin(r catalog.Relation) string {
	from, to := r.Columns()
	pairs := make([]string, len(from))
	for i := range pairs {
		pairs[i] = fmt.Sprintf("%s.%s = %s.%s", sqlName(r.FromTable), sqlName(from[i]), sqlName(r.ToTable), sqlName(to[i]))
	}
	return "-- join: " + strings.Join(pairs, " AND ") + "\n"
}

// renderOthers lists as many names as fit in their share of the budget.
func renderOthers(names []string, budget int) string {
	if len(names) == 0 {
		return ""
	}
	line := "-- other tables:"
	for i, name := range names {
		if tokensIn(line+name+", and 100000 more\n") >= budget/namesShare {
			return fmt.Sprintf("%s and %d more\n", line, len(names)-i)
		}
		line += " " + name + ","
	}
	return strings.TrimSuffix(line, ",") + "\n"
}

// Notes writes what concerns this question alone. It is empty when nothing does.
func (c *Context) Notes() string {
	return strings.TrimSpace(
		section("Metrics", c.Metrics, renderMetric) +
			section("Glossary", c.Terms, renderTerm) +
			section("Approved examples", c.Examples, renderExample) +
			section("Stored values that the question may mean", c.Spellings, c.renderSpelling))
}

func section[T any](title string, items []T, render func(T) string) string {
	if len(items) == 0 {
		return ""
	}
	lines := []string{title + ":"}
	for _, item := range items {
		lines = append(lines, render(item))
	}
	return strings.Join(lines, "\n") + "\n\n"
}

func renderMetric(m catalog.Metric) string {
	return m.Name + " = " + m.Expression + comment(oneLine(m.Description), alsoCalled(m.Synonyms), labelled("dated by ", m.Date))
}

func renderTerm(t catalog.Term) string {
	return t.Name + ": " + joinFacts(oneLine(t.Definition), labelled("means ", t.Means), labelled("rows where ", t.Filter), alsoCalled(t.Synonyms))
}

func renderExample(e catalog.Example) string {
	return "-- " + oneLine(e.Question) + "\n" + strings.TrimSpace(e.SQL)
}

func (c *Context) renderSpelling(m values.Match) string {
	return fmt.Sprintf("%s.%s = %s%s", sqlName(m.Table), sqlName(m.Column), privacy.Quote(m.Value), comment(c.search.remarks[m]))
}

func alsoCalled(names []string) string {
	return labelled("also called ", oneLine(strings.Join(names, ", ")))
}

func comment(facts ...string) string { return labelled(" -- ", joinFacts(facts...)) }

func joinFacts(facts ...string) string {
	return strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), "; ")
}

func labelled(label, fact string) string {
	if fact == "" {
		return ""
	}
	return label + fact
}

func oneLine(prose string) string { return strings.Join(strings.Fields(prose), " ") }

func sqlName(name string) string { return query.Identifier(name) }
