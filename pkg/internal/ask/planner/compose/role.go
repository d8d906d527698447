package compose

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/query"
)

// adopt deals with a thing that was named by the key that leads to it, such as an "account owner".
func (p *parser) adopt(it *item) {
	if it.Thing.Role == "" {
		return
	}
	if t, c, err := p.lex.Catalog.FindColumn(it.Thing.Role); err == nil && t.Name == it.Thing.Table {
		it.kind, it.Field, it.Thing = field, p.lex.Field(t.Name, c.Name), nil
		return
	}
	p.frame.prefer = append(p.frame.prefer, it.Thing.Role)
}

// twofold reports whether a foreign key is not the only way to its table: it leads back to its own, or has a twin.
func (p *parser) twofold(key *lexicon.Field) bool {
	return key.Refers.Table == key.Table || slices.ContainsFunc(p.lex.Table(key.Table).Fields, func(f *lexicon.Field) bool {
		return f != key && f.Refers != nil && f.Refers.Table == key.Refers.Table
	})
}

// through gives a field as it is reached by a foreign key.
func (p *parser) through(key, f *lexicon.Field) *lexicon.Field {
	if !p.twofold(key) {
		return f
	}
	reached := *f
	reached.Table, reached.Parts, reached.Refers = key.Table, nil, nil
	reached.Expr, reached.Date = via(key, f.Expr), via(key, f.Date)
	for _, part := range f.Parts {
		reached.Parts = append(reached.Parts, p.through(key, part))
	}
	return &reached
}

func via(key *lexicon.Field, e query.Expr) query.Expr {
	return e.Rewrite(func(node query.Expr) query.Expr {
		if node.Label != "" {
			node.Label += " (through " + key.Name + ")"
		}
		if node.Op == query.Column {
			node.Via = key.Refers.Role
		}
		return node
	})
}

// role lets a foreign key say whose the next value or field is, as in "reports to Ann" or "destination city".
func (p *parser) role(i int) bool {
	key, next := p.at(i), p.at(i+1)
	if key.kind != field || key.Field.Refers == nil {
		return false
	}
	reaches := func(f *lexicon.Field) bool {
		return f != nil && f != key.Field && p.lex.Up(key.Field.Refers.Table, f.Table) && f.Expr.Via == ""
	}
	switch {
	case next.kind == thing && next.Thing.Table == key.Field.Refers.Table &&
		next.follows(english.To|english.By|english.From|english.In) && p.at(i+2).kind == conditioned:
		return p.discard(i + 1)
	case next.kind == conditioned && reaches(next.cond.field) &&
		(key.Field.Refers.Table != key.Field.Table || p.labels(key.Field.Refers, next.cond.field)) &&
		!next.lead.Has(english.And|english.Comma|english.Stop) &&
		(i > 0 && !next.lead.Has(english.Of|english.Verb|english.Filler) || key.Verb || next.lead.Has(english.To)):
		next.cond.test, next.cond.field = via(key.Field, next.cond.test), p.through(key.Field, next.cond.field)
		if !p.twofold(key.Field) {
			next.cond = among(next.cond.field, next.cond.values)
		}
	case next.kind == field && reaches(next.Field) && next.follows(english.Own) && !next.lead.Has(english.The):
		next.Field, next.owner = p.through(key.Field, next.Field), nil
	case p.picksJoin(key):
		p.frame.prefer = append(p.frame.prefer, key.Field.Refers.Role)
		p.at(i + 1).lead |= english.Verb
		return p.remove(i)
	default:
		return false
	}
	if !p.twofold(key.Field) {
		p.frame.prefer = append(p.frame.prefer, key.Field.Refers.Role)
	}
	return p.replace(i, i+2, next)
}

// thingOf gives what there is one of for each value of a field, with names beside an id.
func (p *parser) thingOf(f *lexicon.Field) *lexicon.Thing {
	if f.Refers == nil || !p.twofold(f) {
		return p.lex.ThingOf(f)
	}
	t := lexicon.ValuesOf(f)
	for _, label := range f.Refers.Labels {
		t.Labels = append(t.Labels, p.through(f, label))
	}
	return t
}

// picksJoin reports whether a word only says which of two keys to a table is meant, as "permanently" does of two addresses.
func (p *parser) picksJoin(key *item) bool {
	target := key.Field.Refers
	said := english.Lemmas(strings.ToLower(key.said))
	return p.twofold(key.Field) && target.Table != key.Field.Table && !key.groups() && len(said) == 1 &&
		!slices.Contains(target.Words, said[0]) &&
		slices.ContainsFunc(p.items, func(it *item) bool { return it.table() == target.Table })
}
