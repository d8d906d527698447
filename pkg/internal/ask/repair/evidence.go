package repair

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
	"flyquery/pkg/internal/values"
)

// evidence runs the small queries with which a rule checks the data. If one fails, as it
// does past the question's limit of queries, the rule does nothing.
type evidence struct {
	session engine.Session
	index   values.Index
	asked   map[string][]string
}

// texts returns the first column of a query's first rows.
func (e *evidence) texts(ctx context.Context, sql string) (found []string, ok bool) {
	if found, ok := e.asked[sql]; ok {
		return found, true
	}
	const enough = 3 // to tell none, one and several apart
	result, err := e.session.Run(ctx, sql, enough)
	if err != nil {
		return nil, false
	}
	for _, row := range result.Rows {
		found = append(found, row[0].Text)
	}
	if e.asked == nil {
		e.asked = map[string][]string{}
	}
	e.asked[sql] = found
	return found, true
}

// spellings finds the values of a column that differ from a literal by nothing but case, accents and padding.
func (e *evidence) spellings(ctx context.Context, b outline.Binding, literal string) (found []string, ok bool) {
	profile := b.Column.Profile
	whole := profile.Complete && !profile.Sampled
	if slices.Contains(profile.Values, literal) {
		return []string{literal}, true
	}
	matches, err := e.index.Equal(ctx, []string{text.Fold(literal)})
	if err != nil {
		return nil, false
	}
	stored := slices.Clone(profile.Values)
	for _, m := range matches {
		if m.Table == b.Source.Table.Name && m.Column == b.Column.Name {
			stored = append(stored, m.Value)
		}
	}
	if !slices.Contains(stored, literal) && !whole && (!profile.Indexed || text.Fold(literal) == "") {
		scanned, ok := e.texts(ctx, fmt.Sprintf("SELECT DISTINCT %[1]s FROM %[2]s WHERE lower(trim(%[1]s)) = lower(trim(%[3]s))",
			text.QuoteName(b.Column.Name), text.QuoteName(b.Source.Table.Name), text.QuoteString(literal)))
		if !ok {
			return nil, false
		}
		stored = append(stored, scanned...)
	}
	// Fold also ignores punctuation, which tells C from C++.
	loose := collate.New(language.Und, collate.IgnoreCase, collate.IgnoreDiacritics)
	stored = slices.DeleteFunc(stored, func(s string) bool {
		return text.Fold(s) != text.Fold(literal) || loose.CompareString(strings.TrimSpace(s), strings.TrimSpace(literal)) != 0
	})
	slices.Sort(stored)
	return slices.Compact(stored), true
}

// holds reports whether some row of a column's table meets a condition, written with %s for the column.
func (e *evidence) holds(ctx context.Context, b outline.Binding, condition string) (holds, ok bool) {
	found, ok := e.texts(ctx, "SELECT 1 FROM "+text.QuoteName(b.Source.Table.Name)+" WHERE "+
		strings.Replace(condition, "%s", text.QuoteName(b.Column.Name), 1)+" LIMIT 1")
	return len(found) > 0, ok
}

// apart reports whether two columns share no value.
func (e *evidence) apart(ctx context.Context, a, b outline.Binding) bool {
	if a.Column.Kind != b.Column.Kind && a.Column.Kind != catalog.KindText && b.Column.Kind != catalog.KindText {
		return false // equal values may differ as text
	}
	shared, ok := e.holds(ctx, a, fmt.Sprintf("CAST(%%s AS VARCHAR) IN (SELECT CAST(%s AS VARCHAR) FROM %s)",
		text.QuoteName(b.Column.Name), text.QuoteName(b.Source.Table.Name)))
	return ok && !shared
}
