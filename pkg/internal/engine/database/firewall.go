package database

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/engine/remote"
)

// Rules are what the firewall knows of one kind of server.
type Rules struct {
	remote.Language
	// Functions compute only from their arguments, the clock or chance. None reads settings, the
	// catalog or files, changes state, or takes SQL as text. Types that take a size are listed too.
	Functions []string
	// Forbidden are the words and symbols that write, lock, or tell of the session.
	Forbidden []string
}

// passed is a statement that may run, with each table under its full name on the server.
type passed struct {
	remote.Statement
	reads   []catalog.Table
	edits   []edit
	columns []catalog.Field // nil until the server has described it
}

// edit replaces some bytes of the statement as it was written.
type edit struct {
	start, end int
	text       string
}

// admit is the firewall's first layer; the read-only transaction of a Conn is the second.
func (s *session) admit(ctx context.Context, sql string) (*passed, error) {
	if p := s.passed[sql]; p != nil {
		return p, nil
	}
	if err := remote.CheckLength(sql, s.settings.MaxSQLBytes); err != nil {
		return nil, err
	}
	statement, err := s.server.Parse(sql)
	if err != nil {
		return nil, err
	}
	w := walkStatement(statement)
	if err := cmp.Or(s.checkTokens(statement), w.err); err != nil {
		return nil, err
	}
	if err := s.checkCalls(ctx, w); err != nil {
		return nil, err
	}
	p, err := s.resolve(w)
	if err != nil {
		return nil, err
	}
	if err := s.checkSelected(ctx, w, p.reads); err != nil {
		return nil, err
	}
	s.passed[sql] = p
	return p, nil
}

// checkTokens refuses forbidden words, and the spellings that a server would split in another way than the lexer.
func (s *session) checkTokens(statement remote.Statement) error {
	for i, t := range statement.Tokens {
		before, next := statement.At(i-1), statement.At(i+1)
		touching := next.Start == t.End()
		switch {
		case t.Is(s.server.Forbidden...) && !(before.Is(".") && before.End() == t.Start):
			return remote.Refuse("only a plain SELECT may run, and this holds " + strings.ToUpper(t.Text) + "; a column of that name goes in double quotes")
		case t.Is("lock") && next.Is("in"):
			return remote.Refuse("only a plain SELECT may run, and this takes locks")
		case touching && (t.Kind == sqllex.Number && next.Kind == sqllex.Word || t.Identifier() && next.Kind == sqllex.Number && next.Text[0] == '.'):
			return remote.SyntaxError(t.Start, "a number and a name need a space between them; a name that starts with a digit goes in double quotes")
		case t.Kind == sqllex.String && next.Kind == sqllex.String:
			return remote.SyntaxError(next.Start, "two strings need an operator between them")
		case t.Is("u") && next.Is("&") && touching:
			return remote.Refuse("U& escapes could spell any name")
		}
	}
	return nil
}

// checkCalls takes a function that the server lacks for a slip, which a repair may mend.
func (s *session) checkCalls(ctx context.Context, w *walk) error {
	var slip error
	for _, i := range w.calls {
		t := w.At(i)
		switch {
		case w.At(i - 1).Is("."):
			return remote.Refuse("the function " + t.Text + " is named with a schema")
		case t.Is(s.server.Functions...):
			continue
		}
		known, err := s.server.HasFunction(ctx, s.ask, t.Lower())
		switch {
		case err != nil:
			return err
		case known:
			return remote.Refuse("the function " + t.Text + " is not on the list of those that only compute")
		case slip == nil:
			slip = &engine.QueryError{Phase: engine.Binding, Message: "the function " + t.Text + " is unknown, or not available on " + string(s.server.Dialect), Offset: t.Start}
		}
	}
	return slip
}

// checkSelected looks at the names after dots, since PostgreSQL reads (x).f as f(x).
func (s *session) checkSelected(ctx context.Context, w *walk, reads []catalog.Table) error {
	var names, columns []string
	for _, t := range w.selected {
		if name := spelling(t); !slices.Contains(s.server.Functions, name) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	for _, t := range reads {
		columns = append(columns, t.ColumnNames()...)
	}
	called, err := s.server.HiddenCalls(ctx, s.ask, names, columns)
	if len(called) > 0 {
		return remote.Refuse("." + called[0] + " could call the function of that name, which is not on the list of those that only compute")
	}
	return err
}

// resolve writes each table under its full name, so that the server's own search finds no other.
func (s *session) resolve(w *walk) (*passed, error) {
	p := &passed{}
	for _, r := range w.tables {
		first, last := w.At(r.first), w.At(r.last)
		t := s.find(w, r)
		switch {
		case t != nil:
		case r.first == r.last && first.Is("dual") && w.At(r.first-1).Is("from") && !r.aliased && !w.At(r.last+1).Is(",", "join"):
			p.edits = append(p.edits, edit{w.At(r.first - 1).Start, last.End(), ""}) // MySQL's word for no table
			continue
		case r.first == r.last && !strings.HasPrefix(first.Lower(), "pg_"):
			unknown := &catalog.NotFoundError{Kind: "table", Name: first.Value(), Known: (&catalog.Catalog{Tables: s.tables}).TableNames()}
			return nil, &engine.QueryError{Phase: engine.Binding, Message: unknown.Error(), Offset: first.Start}
		default:
			return nil, remote.Refuse(w.SQL[first.Start:last.End()] + " is not one of the workspace's tables, which are those of " + s.server.Dataset)
		}
		if !slices.ContainsFunc(p.reads, func(read catalog.Table) bool { return read.Name == t.Name }) {
			p.reads = append(p.reads, *t)
		}
		p.edits = append(p.edits, w.rename(r, *t))
	}
	slices.SortFunc(p.edits, func(a, b edit) int { return a.start - b.start })
	var sql strings.Builder
	done := 0
	for _, e := range p.edits {
		sql.WriteString(w.SQL[done:e.start] + e.text)
		done = e.end
	}
	var err error
	p.Statement, err = s.server.Parse(sql.String() + w.SQL[done:])
	return p, err
}

// find takes a table's name in the workspace, or its schema and name on the server, in any case.
func (s *session) find(w *walk, r reference) *catalog.Table {
	first, last := w.At(r.first).Value(), w.At(r.last).Value()
	for _, same := range []func(a, b string) bool{func(a, b string) bool { return a == b }, strings.EqualFold} {
		for i, t := range s.tables {
			named := r.first == r.last && same(t.Name, last) ||
				r.last == r.first+2 && same(nameOf(t).Schema, first) && same(nameOf(t).Table, last)
			if named && slices.Contains(s.server.Schemas, nameOf(t).Schema) {
				return &s.tables[i]
			}
		}
	}
	return nil
}

func (w *walk) rename(r reference, t catalog.Table) edit {
	name := nameOf(t).String()
	e := edit{w.At(r.first).Start, w.At(r.last).End(), " " + name + " "}
	query, renamed := w.WithFormerNames(t, name)
	if renamed {
		e.text = " " + query + " "
	}
	if w.keyword(r.first-1, "table") {
		e.start, e.text = w.At(r.first-1).Start, "SELECT * FROM"+e.text // MariaDB has no TABLE statement
	}
	if written := w.At(r.last); !r.aliased && (renamed || written.Value() != nameOf(t).Table || spelling(written) != nameOf(t).Table) {
		e.text += "AS " + written.Text + " "
	}
	return e
}

// locate turns the place of a fault into one in the statement as it was written.
func (p *passed) locate(err error) error {
	fault, ok := errors.AsType[*engine.QueryError](err)
	if !ok || fault.Offset < 0 {
		return err
	}
	fault.Offset = min(fault.Offset, len(p.SQL))
	for _, e := range p.edits {
		if fault.Offset > e.start {
			fault.Offset = max(e.start, fault.Offset+e.end-e.start-len(e.text))
		}
	}
	return err
}
