package relate

import (
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/text"
)

// maxCandidates bounds the keys that one column is measured against.
const maxCandidates = 4

// clue is a reason to suspect a join, and the confidence that it earns when every value is found.
type clue struct {
	confidence float64
	says       string
}

var (
	sameID      = clue{0.98, "the names agree"}
	tableName   = clue{0.93, "the column is named after the table"}
	roleID      = clue{0.92, "the name ends with the key's"}
	sameName    = clue{0.90, "the names agree"}
	ownTable    = clue{0.90, "the name points to another row of the table"}
	roleName    = clue{0.88, "the name ends with the table's"}
	abbreviated = clue{0.88, "the name is short for the table's"}
	sharedText  = clue{0.86, "the names agree"}
	staffRole   = clue{0.86, "the name is a role of a person"}
	compound    = clue{0.86, "the table's name ends with the column's"}
	sameCodes   = clue{0.86, "the values are too unusual to agree by chance"}
	secondHand  = clue{0.70, "the names agree, though the key belongs to another table"}
)

type candidate struct {
	from, to *column
	clue
}

// candidates lists the keys that a column may refer to, by the strongest clue in its name, and then by its values.
func (s *schema) candidates(from *column) []candidate {
	if !joinable(from) {
		return nil
	}
	for _, n := range from.names {
		if found := s.byName(from, n); len(found) > 0 {
			return append(found, s.byValues(from)...)
		}
	}
	return s.byValues(from)
}

func (s *schema) byName(from *column, n name) []candidate {
	if len(n.words) == 0 || (from.Kind.Numeric() && n.counts()) || n.has(otherSystems) {
		return nil
	}
	if n.stem() == "report" && n.marker == "to" {
		return s.byRole(from, name{words: superiors[:1]})
	}
	if len(n.words) == 1 && n.has(superiors) && slices.Contains(s.staff, from.table) {
		return append(s.named(from, n, n.stem(), wholeClue), s.byRole(from, n)...)
	}
	if found := s.named(from, n, n.stem(), wholeClue); len(found) > 0 || from.ownKey() {
		return s.preferOwn(from, n, found)
	}
	for i := 1; i < len(n.words); i++ {
		if found := s.named(from, n, strings.Join(n.words[i:], ""), endingClue); len(found) > 0 {
			return found
		}
	}
	if found := s.byRole(from, n); len(found) > 0 {
		return found
	}
	if found := s.byAbbreviation(from, n); len(found) > 0 || !n.marked() {
		return found
	}
	return identities(from, slices.DeleteFunc(slices.Clone(s.endings[n.stem()]), func(t *table) bool { return t == from.table }), compound)
}

// ownKey reports whether the column is named after its own table, so that no part of its name points elsewhere.
func (c *column) ownKey() bool { return c.Profile.Unique && c.claim >= partOfName }

// preferOwn takes type_id in accounts to account_types, before any other types.
func (s *schema) preferOwn(from *column, n name, found []candidate) []candidate {
	if own := s.named(from, n, from.table.stem()+n.stem(), wholeClue); len(own) > 0 && n.marked() {
		return own
	}
	return found
}

// named lists the keys that have the best claim to an alias. A column that is
// a key itself refers only to one with a better claim, which gives a
// one-to-one join its direction.
func (s *schema) named(from *column, n name, alias string, judge func(*column, name, target) (clue, bool)) []candidate {
	var found []candidate
	var best claim
	for _, to := range s.keys[alias] {
		if to.column == from || to.claim < best || len(found) == maxCandidates {
			break
		}
		c, ok := judge(from, n, to)
		// The plainest name is kept even across types, so that the mismatch can be reported.
		if !ok || twins(from.table, to.table) || (!compatible(from, to.column) && (c != sameID || to.column != to.table.identity)) {
			continue
		}
		if owner := s.byStem[alias]; owner != nil && owner != to.table && to.claim < headOfName {
			c = secondHand
		}
		found, best = append(found, candidate{from, to.column, c}), to.claim
	}
	return found
}

// twins reports whether two tables have the same columns, as two months of one export do.
func twins(a, b *table) bool { return a != b && a.layout == b.layout && len(a.columns) > 2 }

// wholeClue judges a key that goes by the column's whole name.
func wholeClue(from *column, n name, to target) (clue, bool) {
	const manyValues = 5
	key := to.names[0]
	switch {
	case from.table == to.table:
		return clue{}, false
	case n.marked() && (to.byTable || key.marked()) && to.claim > noClaim:
		return sameID, true
	case to.byTable || to.claim >= partOfName:
		return tableName, true
	case n.marked() != key.marked():
		return sharedText, from.Kind == catalog.KindText
	case n.marked() || to.claim == firstColumn:
		return sameName, true
	default:
		return sharedText, from.Profile.Distinct >= manyValues
	}
}

// endingClue judges a key that goes by the end of the column's name, as addresses.id does for billing_address_id.
func endingClue(from *column, n name, to target) (clue, bool) {
	switch {
	case from.table == to.table && !n.has(hierarchy) && !n.has(superiors):
		return clue{}, false
	case n.marked():
		return roleID, to.byTable || (to.names[0].marked() && to.claim > noClaim)
	default:
		return roleName, to.byTable
	}
}

// byRole follows such names as parent_id to the column's own table, and manager_id to the table of staff.
func (s *schema) byRole(from *column, n name) []candidate {
	tables, c := s.staff, staffRole
	last := name{words: n.words[len(n.words)-1:]}
	switch {
	case n.has(hierarchy) && (n.marked() || last.has(hierarchy) || last.stem() == "by"),
		last.has(superiors) && slices.Contains(s.staff, from.table):
		tables, c = []*table{from.table}, ownTable
	case !last.has(superiors) && !last.has(staffRoles):
		return nil
	}
	return identities(from, tables, c)
}

func identities(from *column, tables []*table, c clue) []candidate {
	var found []candidate
	for _, t := range tables[:min(len(tables), maxCandidates)] {
		if to := t.identity; to != nil && to != from && compatible(from, to) {
			found = append(found, candidate{from, to, c})
		}
	}
	return found
}

// byAbbreviation follows dept_id to departments, unless it could be short for two things.
func (s *schema) byAbbreviation(from *column, n name) []candidate {
	const shortest = 3
	short := n.words[len(n.words)-1]
	if !n.marked() || len(short) < shortest {
		return nil
	}
	var best string
	for _, alias := range s.initials[short[0]] {
		switch {
		case !text.Abbreviates(short, alias) || s.keys[alias][0].table == from.table:
		case best == "" || strings.HasPrefix(best, alias): // customer, and not customeraddress
			best = alias
		}
	}
	for _, alias := range s.initials[short[0]] {
		if text.Abbreviates(short, alias) && s.keys[alias][0].table != from.table && !strings.HasPrefix(alias, best) {
			return nil
		}
	}
	return s.named(from, n, best, func(_ *column, _ name, to target) (clue, bool) { return abbreviated, to.table != from.table })
}
