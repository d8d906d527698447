package curate

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/meaning"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/query/expression"
	"flyquery/pkg/internal/text"
)

// FindMetric fails with a *catalog.NotFoundError.
func FindMetric(cat *catalog.Catalog, name string) (*catalog.Metric, error) {
	if m := cat.Metric(name); m != nil {
		return m, nil
	}
	missing := &catalog.NotFoundError{Kind: "metric", Name: name}
	for _, m := range cat.Metrics {
		missing.Known = append(missing.Known, m.Name)
	}
	return nil, missing
}

// AddMetric stores a metric, or redefines it; a description, synonyms or a date that are
// not given stay. Columns that several tables have are taken from table, if any.
func AddMetric(cat *catalog.Catalog, m catalog.Metric, table string) (catalog.Edit, error) {
	m.Name = strings.TrimSpace(m.Name)
	edit := catalog.Edit{Kind: catalog.OfMetric, Name: m.Name, Action: catalog.Added, Changed: true}
	stored := cat.Metric(m.Name)
	if stored == nil {
		cat.Metrics = append(cat.Metrics, catalog.Metric{Name: m.Name})
		stored = cat.Metric(m.Name)
	}
	old := *stored
	*stored = catalog.Metric{
		Name: old.Name, Expression: m.Expression, Draft: m.Draft, Date: cmp.Or(m.Date, old.Date),
		Description: cmp.Or(m.Description, old.Description), Synonyms: orElse(m.Synonyms, old.Synonyms),
	}
	if err := SettleMetric(cat, stored, table); err != nil {
		return edit, err
	}
	edit.Name, edit.Detail = stored.Name, stored.Expression
	if edit.Changed = !reflect.DeepEqual(old, *stored); edit.Changed && old.Expression != "" {
		edit.Action, edit.Detail = catalog.Updated, replaced(old.Expression, stored.Expression)
	}
	return edit, nil
}

func orElse(given, old []string) []string {
	if len(given) == 0 {
		return old
	}
	return given
}

// replaced quotes the old definition for the edit's report, so that a mistake can be undone.
func replaced(old, now string) string {
	if old == now || old == "" {
		return now
	}
	return fmt.Sprintf("%s (it was %s)", now, old)
}

// SettleMetric checks one of the catalog's metrics, and qualifies its columns.
func SettleMetric(cat *catalog.Catalog, m *catalog.Metric, table string) error {
	if err := checkWords(cat, "metric "+m.Name, m.Name, m.Synonyms); err != nil {
		return err
	}
	qualified, err := expression.Qualify(strings.TrimSpace(m.Expression), cat, table)
	if err == nil {
		m.Expression = qualified
		_, err = measure(cat, *m)
	}
	if err == nil && m.Date != "" {
		m.Date, err = dateOf(cat, *m)
	}
	return about(catalog.OfMetric, m.Name, err)
}

// dateOf resolves a metric's date to table.column. A bare name is looked for first in the tables that the metric reads.
func dateOf(cat *catalog.Catalog, m catalog.Metric) (string, error) {
	if !strings.Contains(m.Date, ".") {
		holders := slices.DeleteFunc(cat.TableNames(), func(table string) bool { return cat.Table(table).ColumnCalled(m.Date) == nil })
		if read := slices.DeleteFunc(slices.Clone(holders), func(table string) bool { return !expression.Uses(m.Expression, cat, table, "") }); len(read) > 0 {
			holders = read
		}
		if len(holders) == 0 {
			return "", &catalog.NotFoundError{Kind: "column", Name: m.Date}
		}
		if len(holders) > 1 {
			return "", fmt.Errorf("%s each have a %s; name it as TABLE.COLUMN", strings.Join(holders, " and "), m.Date)
		}
		m.Date = holders[0] + "." + cat.Table(holders[0]).ColumnCalled(m.Date).Name
	}
	t, c, err := cat.FindColumn(m.Date)
	if err != nil {
		return "", err
	}
	return t.Name + "." + c.Name, meaning.CheckDate(c)
}

func about(kind catalog.Subject, name string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s %q: %w", kind, name, err)
}

func measure(cat *catalog.Catalog, m catalog.Metric) (query.Expr, error) {
	e, err := expression.Parse(m.Expression, cat)
	if err != nil {
		return e, err
	}
	if !e.Aggregated() {
		return e, fmt.Errorf("a metric sums up rows, as sum(%s) would; a condition is a glossary term with --filter", m.Expression)
	}
	if column, found := outsideAggregates(e); found {
		return e, fmt.Errorf("%s.%s must be inside an aggregate, such as sum or max", column.Table, column.Column)
	}
	for node := range e.Walk() {
		if (node.Op == query.Sum || node.Op == query.Average) && query.ValueKind(node.Args[0], cat) == catalog.KindText {
			return e, fmt.Errorf("%s needs numbers, but %s is text", node.Op, query.ReadExpr(node.Args[0], cat))
		}
	}
	return e, nil
}

func outsideAggregates(e query.Expr) (query.Expr, bool) {
	if e.Op.Aggregate() {
		return e, false
	}
	for _, arg := range e.Args {
		if column, found := outsideAggregates(arg); found {
			return column, true
		}
	}
	return e, e.Op == query.Column
}

// checkWords keeps one word from meaning two things, which no question could settle.
func checkWords(cat *catalog.Catalog, label, name string, synonyms []string) error {
	owners := map[string]string{}
	own := func(owner, name string, synonyms []string) {
		for _, word := range append([]string{name}, synonyms...) {
			if owner != label {
				owners[text.Fold(word)] = owner
			}
		}
	}
	for _, m := range cat.Metrics {
		own("metric "+m.Name, m.Name, m.Synonyms)
	}
	for _, t := range cat.Terms {
		own(termLabel(t), t.Name, t.Synonyms)
	}
	for _, word := range append([]string{name}, synonyms...) {
		if text.Fold(word) == "" || strings.ContainsFunc(word, unicode.IsControl) {
			return fmt.Errorf("%q cannot be a name: it must be words that a question could use", word)
		}
		if owner, taken := owners[text.Fold(word)]; taken {
			return fmt.Errorf("%q already means the %s; choose another word, or remove that first", word, owner)
		}
	}
	return nil
}

// PublishMetric lets questions use a draft.
func PublishMetric(cat *catalog.Catalog, name string) (catalog.Edit, error) {
	m, err := FindMetric(cat, name)
	if err != nil {
		return catalog.Edit{}, err
	}
	return publish(&m.Draft, catalog.Edit{Kind: catalog.OfMetric, Name: m.Name, Action: catalog.Published}), nil
}

func publish(draft *bool, edit catalog.Edit) catalog.Edit {
	edit.Changed, *draft = *draft, false
	return edit
}

// RemoveMetric refuses while another metric or a term is defined by this one.
func RemoveMetric(cat *catalog.Catalog, name string) (catalog.Edit, error) {
	m, err := FindMetric(cat, name)
	if err != nil {
		return catalog.Edit{}, err
	}
	edit := catalog.Edit{Kind: catalog.OfMetric, Name: m.Name, Action: catalog.Removed, Changed: true, Detail: m.Expression}
	if users := metricUsers(cat, m.Name); len(users) > 0 {
		return edit, fmt.Errorf("metric %q is used by %s; remove or redefine that first", m.Name, strings.Join(users, ", "))
	}
	cat.Metrics = slices.DeleteFunc(cat.Metrics, func(other catalog.Metric) bool { return other.Name == edit.Name })
	return edit, nil
}

func metricUsers(cat *catalog.Catalog, name string) []string {
	var labels []string
	for _, m := range cat.Metrics {
		e, _ := expression.Parse(m.Expression, cat) // a broken metric uses nothing
		if slices.ContainsFunc(slices.Collect(e.Walk()), func(node query.Expr) bool { return node.Label == name }) {
			labels = append(labels, "metric "+m.Name)
		}
	}
	for _, t := range cat.Terms {
		if t.Means == name {
			labels = append(labels, termLabel(t))
		}
	}
	return labels
}
