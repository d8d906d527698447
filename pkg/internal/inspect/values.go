package inspect

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/text"
)

// mostCompared bounds the distinct values that are fetched to compare their spellings.
const mostCompared = 2000

// placeholders reports those that the user has yet to confirm.
func (i *inspection) placeholders(context.Context) error {
	for n := range i.table.Columns {
		c := &i.table.Columns[n]
		if missing := c.Meaning.Missing; len(missing.Value) > 0 && missing.Basis != catalog.Stated {
			i.report.Findings = append(i.report.Findings, catalog.DataFinding{
				Code: "placeholders", Column: c.Name, Examples: missing.Value,
				Message:  "a placeholder is taken for a missing value in " + count(i.report.Columns[n].Missing-c.Profile.Nulls, "row"),
				Remedies: []catalog.Remedy{i.annotate(c, "it is one", repeated("--missing", missing.Value)...), i.annotate(c, "it is a value", "--missing", "")},
			})
		}
	}
	return nil
}

// notesAmongValues reports the text in columns of numbers or dates, which figures leave out.
func (i *inspection) notesAmongValues(ctx context.Context) error {
	for _, c := range i.columns(func(c *catalog.Column) bool { return c.Meaning.Holds.Value.Notes > 0 }) {
		content := c.Meaning.Holds.Value
		finding := catalog.DataFinding{
			Code: "notes_among_values", Message: fmt.Sprintf("figures leave out %s with text among the %s", count(content.Notes, "row"), english.Plural(string(content.Form))),
		}
		read := query.Expr{Op: query.Cast, Kind: catalog.KindFloat, Args: []query.Expr{i.col(c)}}
		if content.Form == catalog.FormDate {
			read = query.Call(query.ParseDate, i.col(c), query.String(content.Layout))
		}
		if content.Form == catalog.FormNumber || content.Form == catalog.FormDate {
			notes, err := i.commonest(ctx, c, mostExamples+len(c.Meaning.Missing.Value), query.Call(query.IsNull, read))
			if err != nil {
				return err
			}
			finding.Examples, _ = valuesOf(slices.DeleteFunc(notes, func(v catalog.ValueCount) bool { return slices.Contains(c.Meaning.Missing.Value, v.Value) }))
			finding.Remedies = i.reload("store them as missing", "--coerce", c.Name+"="+string(content.Form))
		}
		i.find(c, finding)
	}
	return nil
}

// spellings finds values of a category that differ only in case, accents, spaces or punctuation, and so split a group.
func (i *inspection) spellings(ctx context.Context) error {
	for _, c := range i.columns(func(c *catalog.Column) bool {
		return c.Kind == catalog.KindText && c.Meaning.Role.Value == catalog.RoleCategory && c.Meaning.Holds.Value.Form == "" &&
			c.Profile.Distinct <= mostCompared && !c.Profile.Unique
	}) {
		counts, err := i.commonest(ctx, c, mostCompared)
		if err != nil {
			return err
		}
		usual := map[string]string{}
		var rarer []respelling
		for _, v := range counts {
			if key := spellingKey(v.Value); usual[key] == "" {
				usual[key] = v.Value
			} else if key != "" {
				rarer = append(rarer, respelling{v.Value, usual[key]})
			}
		}
		if len(rarer) > 0 {
			examples, remedies := i.respell(c, rarer)
			i.find(c, catalog.DataFinding{Code: "spellings", Message: count(len(rarer), "variant spelling") + " of a commoner value", Examples: examples, Remedies: remedies})
		}
	}
	return nil
}

// spellingKey keeps the marks that make another value, as in A+ and A-, or 1.5 and 15.
func spellingKey(value string) string {
	if strings.ContainsAny(value, "+#<>%") || strings.HasSuffix(value, "-") || strings.ContainsFunc(value, unicode.IsDigit) {
		return strings.ReplaceAll(strings.ToLower(value), " ", "")
	}
	return english.Squash(text.Fold(value))
}

// respelling is a stored value, and the one that it likely means.
type respelling struct{ from, to string }

func (i *inspection) respell(c *catalog.Column, all []respelling) (examples []string, remedies []catalog.Remedy) {
	var flags []string
	for _, r := range all[:min(len(all), mostExamples)] {
		examples, flags = append(examples, r.from+" (near "+r.to+")"), append(flags, "--map", c.Name+":"+r.from+"="+r.to)
	}
	return examples, i.reload("make them one", flags...)
}

// unmatched finds the values that a join would find no partner for, and the near spelling of each.
func (i *inspection) unmatched(ctx context.Context) error {
	for _, r := range i.Catalog.Relations {
		if r.FromTable != i.table.Name || r.Broken || r.Status == catalog.RelationRejected || r.Unmatched == (catalog.Fact[float64]{Basis: catalog.Shown}) {
			continue
		}
		c, key := i.table.Column(r.FromColumn), query.Col(r.ToTable, r.ToColumn)
		keys := query.Query{Select: query.Outputs(key), Where: []query.Expr{present(key)}, Plain: true}
		strays, err := i.commonest(ctx, c, mostCompared, query.Call(query.Not, query.Expr{Op: query.In, Args: []query.Expr{i.col(c)}, Query: &keys}))
		if err != nil {
			return err
		}
		strays = slices.DeleteFunc(strays, func(v catalog.ValueCount) bool { return slices.Contains(c.Meaning.Missing.Value, v.Value) })
		if len(strays) == 0 {
			continue
		}
		values, rows := valuesOf(strays)
		finding := catalog.DataFinding{Code: "unmatched_values", Message: fmt.Sprintf("%s has no partner for %s", r.To(), count(rows, "row")), Examples: values}
		near, err := i.nearKeys(ctx, keys, values[:min(len(values), mostExamples)])
		if err != nil {
			return err
		}
		if len(near) > 0 {
			finding.Examples, finding.Remedies = i.respell(c, near)
			finding.Examples = append(finding.Examples, slices.DeleteFunc(values, func(v string) bool {
				return slices.ContainsFunc(near, func(r respelling) bool { return r.from == v })
			})...)
		}
		i.find(c, finding)
	}
	return nil
}

// nearKeys finds, for each stray that has one, the key that is spelt nearly the same.
func (i *inspection) nearKeys(ctx context.Context, keys query.Query, strays []string) (near []respelling, err error) {
	keys.Limit = 10 * mostCompared
	rows, err := i.run(ctx, keys)
	for _, stray := range strays {
		const lettersPerSlip = 6
		best, fewest := "", len(stray)/lettersPerSlip+1
		if strings.ContainsFunc(stray, unicode.IsDigit) { // a code that is one digit off names something else, and is not a typo
			fewest = 1
		}
		for _, row := range rows {
			if slips := levenshtein.ComputeDistance(english.Squash(text.Fold(stray)), english.Squash(text.Fold(row[0].Text))); slips < fewest {
				best, fewest = row[0].Text, slips
			}
		}
		if best != "" {
			near = append(near, respelling{stray, best})
		}
	}
	return near, err
}
