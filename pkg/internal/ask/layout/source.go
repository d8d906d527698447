package layout

import (
	"cmp"
	"errors"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

// Source is the query behind a result, which can be asked again with other groups.
type Source struct {
	catalog *catalog.Catalog
	// query is the typed query, or as much of one as could be read from SQL. Readable says that its conditions are all there.
	query    query.Query
	readable bool
	columns  []column
	// limited and sifted say that the result lacks some groups, for a limit or for a condition on groups.
	limited, sifted bool
	regrouper       regrouper // nil unless the query aggregates, in a way that can be regrouped
	// listing says that each row is a record of its own, so that amounts which add can be added.
	listing bool
}

// column is a column of the result.
type column struct {
	catalog.Field
	expr    query.Expr // zero when it is not known
	measure bool       // it sums up a group, and does not name one
	fixed   bool       // it is a currency, by which even a total is split
}

// regrouper writes variants of a query that aggregates.
type regrouper interface {
	// hidden counts the keys that the result does not show, such as the id behind a name.
	hidden() int
	// keyed is the query with its hidden keys as further columns.
	keyed() (string, error)
	// regroup groups the selected rows by some of the keyed columns alone.
	regroup(keep []int, only *selection) (regrouped, error)
}

// selection is the data behind some rows of a result, which are told apart by some columns; with except, it is all other data.
type selection struct {
	columns []int
	rows    []catalog.Row
	except  bool
}

type regrouped struct {
	sql string
	// places maps each column of sql to its index among the keyed columns, or to wanted.
	places []int
}

// wanted stands, in places, for the extra column that marks the rows to keep: it is above 0 in those.
const wanted = -1

// OfQuery is the source of a result that the compiler wrote the SQL for.
func OfQuery(q query.Query, fields []catalog.Field, cat *catalog.Catalog, dialect query.Dialect) *Source {
	s := &Source{
		catalog: cat.WithLongViews(), query: q, readable: q.Over == nil,
		limited: q.Limit > 0, sifted: len(q.Having)+len(q.Qualify) > 0,
	}
	names := query.Names(q)
	for _, field := range fields {
		c := column{Field: field, fixed: true} // a column that the query lacks is the compiler's currency
		if i := slices.Index(names, field.Name); i >= 0 {
			e := q.Select[i].Expr
			c = column{Field: field, expr: e, measure: e.Aggregated() || len(windows(e)) > 0}
		}
		s.columns = append(s.columns, c)
	}
	if s.findUnits(); q.Aggregated() {
		s.regrouper = typed{s, query.NewCompiler(cat, dialect)}
	}
	s.listing = !q.Aggregated() && !q.Distinct && q.Over == nil
	return s
}

func (s *Source) findUnits() {
	for i, c := range s.columns {
		if !c.Kind.Numeric() {
			continue
		}
		unit := cmp.Or(c.Unit, settled(units{s.catalog, s.query.Over}.of(c.expr), c.Name))
		s.columns[i].Unit = unit
		for k, other := range s.columns {
			s.columns[k].fixed = other.fixed || unit.Column != "" && other.expr.Op == query.Column && other.expr.Column == unit.Column
		}
	}
}

func windows(e query.Expr) (found []query.Expr) {
	for node := range e.Walk() {
		switch node.Op {
		case query.Total, query.Running, query.Previous, query.MovingSum, query.MovingAverage, query.Rank, query.RankUp, query.Tile:
			found = append(found, node)
		default:
		}
	}
	return found
}

// typed regroups a typed query.
type typed struct {
	*Source
	compiler *query.Compiler
}

// keys lists an output for each keyed column.
func (t typed) keys() []query.Output {
	var outputs []query.Output
	for _, c := range t.columns {
		outputs = append(outputs, query.Output{Expr: c.expr, Name: c.Name})
	}
	for i, key := range t.query.GroupBy {
		outputs = append(outputs, query.Output{Expr: key, Name: "hidden_key_" + string(rune('a'+i))})
	}
	return outputs
}

func (t typed) hidden() int { return len(t.query.GroupBy) }

func (t typed) keyed() (string, error) {
	q := t.query
	q.Select, q.GroupBy = slices.DeleteFunc(t.keys(), func(o query.Output) bool { return o.Expr.Op == "" }), nil
	compiled, err := t.compiler.Compile(q)
	return compiled.SQL, err
}

func (t typed) regroup(keep []int, only *selection) (regrouped, error) {
	all := t.keys()
	q := query.Query{From: t.query.From, Over: t.query.Over, With: t.query.With, Where: t.query.Where, Prefer: t.query.Prefer, Plain: t.query.Plain}
	for i, o := range all {
		if o.Expr.Op != "" && (slices.Contains(keep, i) || i < len(t.columns) && t.columns[i].measure && t.survives(o.Expr)) {
			q.Select = append(q.Select, o)
		}
	}
	if !q.Aggregated() {
		return regrouped{}, errors.New("none of its columns has a total")
	}
	if only != nil {
		// The selection is a group key and not a WHERE, so that the joins stay the same and a share is still of all the rows.
		q.Select = append(q.Select, query.Output{Expr: only.flag(all), Name: "is_wanted"})
	}
	compiled, err := t.compiler.Compile(q)
	places := make([]int, len(compiled.Names))
	for i, name := range compiled.Names {
		if places[i] = slices.IndexFunc(all, func(o query.Output) bool { return o.Name == name }); places[i] < 0 && name != "is_wanted" {
			return regrouped{}, errors.New("its amounts are in several currencies")
		}
	}
	return regrouped{compiled.SQL, places}, err
}

// survives reports whether a measure still means something in other groups. A share of a sum does; a rank or a running sum does not.
func (t typed) survives(measure query.Expr) bool {
	return !slices.ContainsFunc(windows(measure), func(w query.Expr) bool {
		for node := range w.Walk() {
			if node.Op.Aggregate() && (node.Distinct || node.Op != query.Sum && node.Op != query.Count) {
				return true
			}
		}
		return w.Op != query.Total || len(w.Args) > 1 || t.sifted
	})
}

// flag is 1 in the selected rows, and 0 in the rest.
func (s *selection) flag(keys []query.Output) query.Expr {
	var rows []query.Expr
	for _, row := range s.rows {
		var cells []query.Expr
		for _, i := range s.columns {
			switch key := keys[i].Expr; {
			case key.Op == "":
			case row[i].IsNull():
				cells = append(cells, query.Call(query.IsNull, key))
			default:
				cells = append(cells, query.Call(query.Equal, key, query.Lit(row[i].Kind, row[i].Text)))
			}
		}
		rows = append(rows, query.All(cells...))
	}
	member, in, out := rows[0], query.Number(1), query.Number(0)
	if len(rows) > 1 {
		member = query.Call(query.Or, rows...)
	}
	if s.except {
		in, out = out, in
	}
	return query.Call(query.Case, member, in, out)
}
