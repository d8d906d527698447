package algebra

import (
	"hash/maphash"
	"math"

	"flyquery/pkg/internal/ask/planner/lexicon"
)

// The parser reaches one meaning by many routes, and keeps the best of those that have the same hash.

var seed = maphash.MakeSeed()

type hasher uint64

func (h hasher) number(n uint64) hasher {
	h = (h ^ hasher(n) + 0x9e3779b97f4a7c15) * 0xff51afd7ed558ccd
	return h ^ h>>32
}

func (h hasher) text(texts ...string) hasher {
	for _, s := range texts {
		h = h.number(maphash.String(seed, s))
	}
	return h
}

func (h hasher) flags(flags ...bool) hasher {
	var bits uint64
	for i, flag := range flags {
		if flag {
			bits |= 1 << i
		}
	}
	return h.number(bits)
}

func (h hasher) terms(terms ...*Term) hasher {
	for _, t := range terms {
		h = h.number(t.Hash())
	}
	return h.number(uint64(len(terms)))
}

// conds takes conditions in any order.
func (h hasher) conds(conds []*Cond) hasher {
	var sum uint64
	for _, c := range conds {
		sum += c.Hash()
	}
	return h.number(sum)
}

func (h hasher) thing(t *lexicon.Thing) hasher {
	if t == nil {
		return h
	}
	return h.text(t.Table, t.Name, t.Role).flags(t.Rows)
}

func (h hasher) sort(s Sort) hasher {
	if len(s.Scale) > 0 {
		h = h.text(string(s.Scale[0].Concept))
	}
	return h.terms(s.By).number(uint64(s.Direction))
}

// Hash is equal for terms that mean the same.
func (t *Term) Hash() uint64 {
	if t == nil {
		return 0
	}
	h := hasher(1).text(string(t.Op))
	if f := t.Field; f != nil {
		h = h.text(f.Table, f.Name, f.Expr.Column, f.Expr.Via)
	} else {
		h = h.text(string(t.Fn), t.Text, t.Unit.Name, string(t.Grain.Unit)).thing(t.Thing).terms(t.Args...).
			number(math.Float64bits(t.Number.Value)).flags(t.Grain.Cyclic, t.Percent, t.Falling).conds(t.Part)
	}
	return uint64(h.conds(t.Where))
}

// Hash is equal for conditions that mean the same.
func (c *Cond) Hash() uint64 {
	h := hasher(2).text(string(c.Op), string(c.Fn)).text(c.Values...).terms(c.Term, c.Other).conds(c.Conds).thing(c.Of)
	if c.Op == During {
		h = h.number(uint64(c.Period.From.Unix())).number(uint64(c.Period.To.Unix()))
	}
	return uint64(h.number(c.Set.Hash()))
}

// Hash is equal for reports that mean the same.
func (r *Report) Hash() uint64 {
	if r == nil {
		return 0
	}
	h := hasher(3).terms(r.Show...).terms(r.By...).conds(r.Where).number(uint64(r.Limit)).number(uint64(r.Places)).text(r.Prefer...).
		flags(r.Distinct, r.Everything, r.Fill, r.YesNo, r.Counted, r.Rounded, r.Unfiltered)
	if top := r.Top; top != nil {
		h = h.thing(top.Of).sort(top.Sort).number(uint64(top.N)).flags(top.Nth, top.Common, top.Mean)
	}
	for _, s := range r.Sort {
		h = h.sort(s)
	}
	return uint64(h)
}

// Same reports whether two terms mean the same.
func (t *Term) Same(other *Term) bool {
	return t.Op == other.Op && (t.Field == nil || t.Field.Name == other.Field.Name) && t.Hash() == other.Hash()
}

// Same reports whether two conditions mean the same.
func (c *Cond) Same(other *Cond) bool {
	return c.Op == other.Op && c.Term.Source() == other.Term.Source() && c.Hash() == other.Hash()
}
