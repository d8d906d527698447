package lexicon

import (
	"math/bits"
	"strings"
)

// Marks say how a span differs from a name as the data gives it. Each is a feature; an exact match has none.
type Marks uint32

// The marks. Those of a word come first, from the nearest to the farthest.
const (
	Stem Marks = 1 << iota // "shipping" for shipped
	Clipped
	Root // "supplier" for supplies
	Synonym
	Abbreviated // "warehouse" for whse, "days past due" for dpd
	Suffix      // "storm" for thunderstorm

	Padded // a word follows that adds nothing: "fax number"
	Disordered
	OmitsSlight
	OmitsModifier
	OmitsSeveral
	OmitsHead
	OneLooseWord // one word is said otherwise, and the others not at all

	Owned    // the table's name is said too: "customer country"
	Defined  // by the user
	Indirect // a name that the data implies, such as "id" for a key
	Habit    // of business, such as "revenue" for sales
	Vague

	// Loose holds the marks of a name that was not said in full in its own words.
	Loose = Owned - 1
)

var markNames = strings.Split("stem,clipped,root,synonym,abbreviated,suffix,padded,disordered,omits slight,omits modifier,omits several,omits head,one loose word,"+
	"owned,defined,indirect,habit,vague", ",")

// Has reports whether any of these is set.
func (m Marks) Has(some Marks) bool { return m&some != 0 }

// Plain reports whether the name was said as the data or the user gives it, or nearly.
func (m Marks) Plain() bool { return m&^(Owned|Defined|OmitsSlight|Disordered) == 0 }

// Names yields the name of each mark.
func (m Marks) Names(yield func(string) bool) {
	for ; m != 0 && yield(markNames[bits.TrailingZeros32(uint32(m))]); m &= m - 1 { //nolint:revive // the clauses do all the work
	}
}
