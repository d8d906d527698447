package algebra

import (
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// reader says a resolved report in English, as a colleague would. Two reports that differ in meaning must read differently.
type reader struct {
	lex  *lexicon.Lexicon
	home string // the table whose columns need no introduction
}

// Read says what a report asks for.
func (r *Report) Read(lex *lexicon.Lexicon) string { return reader{lex, r.Table()}.report(r) }

// Read says what a term is.
func (t *Term) Read(lex *lexicon.Lexicon) string { return reader{lex, t.Table()}.term(t) }

// Noun names one value of a term.
func (t *Term) Noun(lex *lexicon.Lexicon) string {
	switch {
	case t.Is(Things):
		return t.Thing.Name
	case t.Is(Period):
		return strings.ReplaceAll(string(t.Grain.Unit), "_", " ")
	}
	return t.Read(lex)
}

// ReadConds says some conditions briefly, as in the name of a column.
func ReadConds(lex *lexicon.Lexicon, conds []*Cond) string {
	return strings.Join(Map(conds, func(c *Cond) string {
		if c.Op == OneOf {
			return "for " + strings.Join(c.Values, " or ")
		}
		return reader{lex, c.Table()}.cond(c)
	}), " ")
}

func series(items []string, last string) string {
	if n := len(items); n > 1 {
		return strings.Join(items[:n-1], ", ") + " " + last + " " + items[n-1]
	}
	return strings.Join(items, "")
}

func (r reader) report(rep *Report) string {
	said := series(Map(rep.Show, r.term), "and")
	switch top := rep.Top; {
	case top != nil && len(rep.Show) == 1 && !rep.Show[0].Numeric() && (top.Of == nil || top.Of.Same(ThingOf(r.lex, rep.Show[0]))):
		said = r.rank(top, r.single(rep.Show[0]))
		if len(rep.By) > 0 {
			said += " in each " + series(Map(rep.By, r.single), "and")
		}
	default:
		said = r.grouped(rep, said)
	}
	compared := func(c *Cond) bool { // the change has said its sides
		return c.Op == Any && slices.ContainsFunc(rep.Show, func(t *Term) bool { return t.Is(Change) && slices.Equal(t.Part, c.Conds) })
	}
	if conds := r.conds(Keep(rep.Where, func(c *Cond) bool { return !compared(c) })); conds != "" {
		said += ", " + conds
	}
	return r.manner(rep, said)
}

// grouped adds a report's groups, and the ranking that it is cut by.
func (r reader) grouped(rep *Report, said string) string {
	ranked := "row"
	if len(rep.By) > 0 {
		said, ranked = said+" by "+series(Map(rep.By, r.single), "and"), rep.By[len(rep.By)-1].Noun(r.lex)
	}
	switch top := rep.Top; {
	case top != nil && top.Of != nil:
		return said + ", for " + r.rank(top, top.Of.Name)
	case top != nil:
		return said + ", for " + r.rank(top, ranked)
	case rep.Distinct && !rep.Measured() && AllOf(rep.Where, (*Cond).Plain):
		return "each different " + said
	}
	return said
}

// manner adds how a report is sorted, cut and rounded.
func (r reader) manner(rep *Report, said string) string {
	for _, key := range rep.Sort {
		said += ", sorted by " + r.term(key.By) + map[Direction]string{Descending: " from the highest"}[key.Direction]
	}
	if rep.Limit > 0 {
		said += fmt.Sprintf(", the first %d", rep.Limit)
	}
	if rep.Rounded {
		said += fmt.Sprintf(", rounded to %d decimals", rep.Places)
	}
	if rep.Fill && len(rep.By) > 0 {
		said += ", with empty periods"
	}
	if rep.Twofold {
		said += ", joined by " + strings.Join(rep.Prefer, " and ")
	}
	if rep.Counted {
		return "number of rows for " + said
	}
	if rep.YesNo {
		return "whether there are " + strings.TrimPrefix(strings.TrimPrefix(said, "number of "), "each different ")
	}
	return said
}

func (r reader) rank(top *Rank, noun string) string {
	words := [2]string{"lowest ", "highest "}
	by := r.term(top.By)
	if counted, ok := strings.CutPrefix(by, "number of "); ok {
		words, by = [2]string{"fewest ", "most "}, counted
	} else if top.By.Dated() {
		words = [2]string{"earliest ", "latest "}
	}
	if top.Direction == Descending {
		words[0] = words[1]
	}
	by = strings.TrimPrefix(by, words[0])
	switch {
	case top.Nth:
		return fmt.Sprintf("the %s in place %d for the %s%s", noun, top.N, words[0], by)
	case top.N > 1:
		return fmt.Sprintf("the %d %s with the %s%s", top.N, english.Plural(noun), words[0], by)
	}
	return "the " + noun + " with the " + words[0] + by
}

func (r reader) single(t *Term) string {
	if t.Is(Things) {
		return t.Thing.Name
	}
	return r.term(t)
}

func (r reader) field(f *lexicon.Field) string {
	owner := r.lex.Table(f.Table).Rows.Name
	if key := r.lex.KeyOf(f.Expr.Via); key != nil {
		return f.Name + " (through " + key.Name + ")"
	}
	if f.Table != r.home && f.Expr.Op == query.Column && !strings.Contains(f.Name, owner) && r.lex.Shared(f) {
		return owner + " " + f.Name
	}
	return f.Name
}

var summaries = map[query.Op]string{query.Sum: "total", query.Average: "average", query.Median: "median", query.Min: "lowest", query.Max: "highest",
	query.StdDev: "standard deviation of", query.Variance: "variance of"}

var signs = map[query.Op]string{query.Add: " plus ", query.Subtract: " minus ", query.Multiply: " times ", query.Divide: " divided by "}

func (r reader) term(t *Term) string {
	if conds := r.conds(t.Where); conds != "" {
		return r.bareTerm(t) + " (" + conds + ")"
	}
	return r.bareTerm(t)
}

func (r reader) bareTerm(t *Term) string {
	args := Map(t.Args, r.term)
	switch t.Op {
	case Things:
		return english.Plural(t.Thing.Name)
	case Column:
		return r.field(t.Field)
	case Constant:
		return constant(t)
	case Period:
		return t.Noun(r.lex) + r.date(t.Arg(), " of ")
	case Bin:
		return strings.TrimSuffix(args[0]+" in bins of "+t.Number.Text, " of ")
	case Elapsed:
		return t.Unit.Name + "s from " + strings.Join(append(args, "today")[:2], " to ")
	case Converted:
		return args[0] + " in " + t.Unit.Name + "s"
	case Each:
		return args[0] + " per " + r.single(t.Args[1])
	case Overall:
		return "the overall " + args[0]
	case Arithmetic:
		if t.Percent {
			return args[0] + " as a percent of " + args[1]
		}
		return strings.Join(args, signs[t.Fn])
	default:
		return r.measure(t, args)
	}
}

func constant(t *Term) string {
	switch {
	case t.Text != "":
		return "'" + t.Text + "'"
	case t.Number.Percent:
		return t.Number.Text + "%"
	}
	return t.Number.Text
}

func (r reader) measure(t *Term, args []string) string {
	switch t.Op {
	case Count:
		return "number of " + english.Plural(args[0])
	case Summary:
		return r.summary(t, args[0])
	case Correlation:
		return "correlation of " + args[0] + " with " + args[1]
	case Share:
		if t.Part != nil {
			return "percent of " + strings.TrimPrefix(args[0], "number of ") + " " + r.conds(t.Part)
		}
		return "share of " + strings.TrimPrefix(args[0], "number of ")
	case Change:
		sides := Map(t.Part, func(c *Cond) string {
			return strings.TrimPrefix(strings.TrimPrefix(ReadConds(r.lex, []*Cond{c}), "in "), "for ")
		})
		if t.Fn == query.Divide {
			return "ratio of " + args[0] + ", " + sides[1] + " to " + sides[0]
		}
		return strings.TrimSuffix("change in "+args[0]+" from "+strings.Join(sides, " to "), " from ")
	case Running:
		return "running total of " + strings.TrimPrefix(args[0], "total ")
	case Rolling:
		return "rolling " + summaries[t.Fn] + " of " + args[0] + " over " + t.Number.Text + " periods"
	default:
		return "retention of " + args[0]
	}
}

func (r reader) summary(t *Term, of string) string {
	word := summaries[t.Fn]
	switch f := t.Arg().Field; {
	case t.Fn == query.Percentile:
		return "percentile " + t.Number.Text + " of " + of
	case t.Dated():
		word = map[query.Op]string{query.Min: "earliest", query.Max: "latest"}[t.Fn]
	case t.Fn == query.Sum && f != nil && (f.Expr.Label != "" || slices.Contains(f.Words, "total")):
		return of
	case t.Arg().Is(Each):
		of = strings.TrimPrefix(of, "total ")
	}
	return word + " " + of
}

// date names a date, unless it is the rows' own and has no rival.
func (r reader) date(t *Term, lead string) string {
	if table := r.lex.Table(t.Table()); t.Is(Column) && t.Field == table.Time && len(table.RivalDates) == 0 && slices.Index(r.lex.Dates(r.home), t.Field) == 0 {
		return ""
	}
	return lead + r.term(t)
}

func (r reader) conds(conds []*Cond) string {
	said := Keep(Map(conds, r.cond), func(s string) bool { return s != "" })
	for i := 1; i < len(said); i++ {
		if rest, ok := strings.CutPrefix(said[i], "where "); ok && strings.HasPrefix(said[0], "where ") {
			said[i] = rest
		}
	}
	return strings.Join(said, " and ")
}

var comparisons = map[query.Op]string{query.Equal: "is", query.NotEqual: "is not", query.Greater: "is over", query.Less: "is under",
	query.GreaterOrEqual: "is at least", query.LessOrEqual: "is at most", query.Contains: "contains", query.StartsWith: "starts with", query.EndsWith: "ends with"}

func (r reader) cond(c *Cond) string {
	switch c.Op {
	case OneOf:
		return "where " + r.term(c.Term) + " is " + series(c.Values, "or")
	case Compare:
		said := r.term(c.Term) + " " + comparisons[c.Fn] + " " + r.term(c.Other)
		if c.Term.Measure() && c.Of != nil {
			return "where the " + c.Of.Name + "'s " + said
		}
		return "where " + said
	case During:
		return c.Period.String() + r.date(c.Term, " by ")
	case Missing:
		return "with no " + r.term(c.Term)
	case Flagged:
		return "marked " + r.term(c.Term)
	case Mention:
		if of := ThingOf(r.lex, c.Term); !r.lex.Up(r.home, of.Table) {
			return "with " + english.Plural(of.Name)
		}
		return ""
	case Among:
		return "among " + r.report(c.Set)
	case New:
		return ""
	default:
		return r.compound(c)
	}
}

func (r reader) compound(c *Cond) string {
	inner := r.conds(c.Conds)
	switch c.Op {
	case Not:
		switch denied := c.Conds[0]; {
		case len(c.Conds) > 1:
		case denied.Op == Missing && denied.Term.Is(Each):
			return ""
		case denied.Op == Missing:
			return "with a " + r.term(denied.Term)
		case strings.Count(inner, " is ") == 1:
			return strings.Replace(inner, " is ", " is not ", 1)
		}
		return "not " + inner
	case Some:
		return "with a row " + inner
	case None:
		if inner == "" {
			return "with no " + english.Plural(ThingOf(r.lex, c.Leaf().Term).Name)
		}
		if rest, ok := strings.CutPrefix(inner, "with "); ok && c.Conds[0].Op == Mention {
			return "with no " + strings.Replace(rest, " and ", " ", 1)
		}
		return "with no row " + inner
	case Any, Versus:
		if AllOf(c.Conds, func(o *Cond) bool { return o.Op == OneOf && o.Term.Hash() == c.Conds[0].Term.Hash() }) {
			return r.cond(&Cond{Op: OneOf, Term: c.Conds[0].Term, Values: slices.Concat(Map(c.Conds, func(o *Cond) []string { return o.Values })...)})
		}
		return strings.Join(Map(c.Conds, r.cond), " or ")
	default:
		return inner
	}
}
