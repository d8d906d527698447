// Package repair corrects a model's SQL with no model. It mends the habits of other dialects
// and the slips that can be read in only one way, by small edits to the
// model's own text, and says what it did. What it cannot mend, it reports as a Doubt.
package repair

import (
	"context"
	"errors"
	"fmt"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/ask/outline"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/query"
	"flyquery/pkg/internal/values"
)

// Repairer mends queries on the tables of one catalog.
type Repairer struct {
	Catalog *catalog.Catalog
	Index   values.Index
	Dialect query.Dialect
	// Today, as YYYY-MM-DD, takes the place of the clock when it is set.
	Today string
	// HeedCase keeps LIKE as it is, where a user wrote it or asked about upper and lower case.
	HeedCase bool
	MaxMends int
}

// Repaired is a query after its mends.
type Repaired struct {
	SQL     string
	Checked engine.Checked
	Repairs []catalog.Repair
	Doubts  []Doubt
}

// Repair mends a query until no rule applies. The text passes the firewall
// after each mend, and the error is the engine's for the last text.
func (r Repairer) Repair(ctx context.Context, session engine.Session, sql string) (Repaired, error) {
	rescued := Repaired{SQL: unfenced(sql)}
	data := &evidence{session: session, index: r.Index}
	seen := map[string]bool{}
	for {
		checked, err := session.Check(ctx, rescued.SQL)
		if err != nil && !mendable(err) {
			return rescued, err
		}
		seen[rescued.SQL] = true
		d := r.draft(rescued.SQL, err, data)
		m := d.firstMend(ctx)
		if m == nil || seen[m.sql] || len(rescued.Repairs) >= r.MaxMends {
			if err == nil {
				rescued.Checked, rescued.Doubts = checked, d.doubts(ctx)
			}
			return rescued, err
		}
		rescued.Repairs = append(rescued.Repairs, catalog.Repair{By: "rescue", Before: rescued.SQL, After: m.sql, Reason: m.reason})
		rescued.SQL = m.sql
	}
}

// mendable reports whether a mend might cure an error. That includes the firewall's, which
// refuses a misspelt table or another dialect's function.
func mendable(err error) bool {
	_, faulty := errors.AsType[*engine.QueryError](err)
	_, refused := errors.AsType[*engine.RefusedError](err)
	return faulty || refused
}

// draft is one text of the query, with what the engine made of it.
type draft struct {
	*outline.Outline
	Repairer
	data     *evidence
	failed   bool
	unparsed bool
	fault    int // the token at which the engine found a fault, or -1
}

func (r Repairer) draft(sql string, err error, data *evidence) *draft {
	d := &draft{Outline: outline.Of(sql, r.Catalog), Repairer: r, data: data, failed: err != nil, fault: -1}
	if fault, ok := errors.AsType[*engine.QueryError](err); ok {
		d.unparsed = fault.Phase == engine.Parsing
		if fault.Offset >= 0 {
			d.fault = d.TokenAt(fault.Offset)
		}
	}
	return d
}

// mend is a changed query, and why.
type mend struct{ sql, reason string }

func (d *draft) mend(edits []outline.Edit, reason string, args ...any) *mend {
	if len(edits) == 0 {
		return nil
	}
	return &mend{sql: d.Apply(edits...), reason: fmt.Sprintf(reason, args...)}
}

func replace(s outline.Span, text string) []outline.Edit {
	return []outline.Edit{{Span: s, Text: text}}
}

// firstMend tries the rules that suit how far the query came. The last group
// is for queries that run, but do not mean what their writer took them to.
func (d *draft) firstMend(ctx context.Context) *mend {
	asking := func(rule func(context.Context) *mend) func() *mend {
		return func() *mend { return rule(ctx) }
	}
	switch {
	case d.unparsed:
		return first(d.trailingText, d.escapedStrings, d.backticks, d.brackets, d.limitComma, d.top, d.foreignCall,
			d.reservedName, d.joinWithoutOn)
	case d.failed:
		return first(d.backticks, d.brackets, d.foreignCall, d.quotedString, d.unknownTable, d.unknownColumn, asking(d.wrongJoin),
			asking(d.nameForKey), d.textAsNumber, d.valueAsText, asking(d.bareColumns))
	default:
		return first(d.brackets, d.foreignCall, d.clock, d.narrowFloat, d.textAsNumber, d.outerKey, asking(d.wrongJoin),
			asking(d.nameForKey), asking(d.literals))
	}
}

func first(rules ...func() *mend) *mend {
	for _, rule := range rules {
		if m := rule(); m != nil {
			return m
		}
	}
	return nil
}
