package english

import (
	"math/bits"
	"strings"
)

// Role is what an operating word does.
type Role string

// The roles that code asks for by name. The grammar may name any in roles.txt.
const (
	Count      Role = "count"
	Sum        Role = "sum"
	Average    Role = "average"
	Median     Role = "median"
	Minimum    Role = "minimum"
	Maximum    Role = "maximum"
	Deviation  Role = "deviation"
	Variance   Role = "variance"
	Percentile Role = "percentile"
	Distinct   Role = "distinct"

	Most      Role = "most"
	Fewest    Role = "fewest"
	Highest   Role = "highest"
	Lowest    Role = "lowest"
	Top       Role = "top"
	Bottom    Role = "bottom"
	Commonest Role = "commonest"
	Rarest    Role = "rarest"

	Above    Role = "above"
	Below    Role = "below"
	More     Role = "more"
	Less     Role = "less"
	AtLeast  Role = "atleast"
	AtMost   Role = "atmost"
	Equal    Role = "equal"
	Unequal  Role = "unequal"
	OrMore   Role = "ormore"
	OrLess   Role = "orless"
	Several  Role = "several"
	Between  Role = "between"
	After    Role = "after"
	Before   Role = "before"
	Since    Role = "since"
	Until    Role = "until"
	Contains Role = "contains"
	Starts   Role = "starts"
	Ends     Role = "ends"
	InName   Role = "inname"
	Missing  Role = "missing"
	Present  Role = "present"

	Not    Role = "not"
	No     Role = "no"
	Except Role = "except"

	Share      Role = "share"
	Ratio      Role = "ratio"
	Rate       Role = "rate"
	Divided    Role = "divided"
	Times      Role = "times"
	Minus      Role = "minus"
	Plus       Role = "plus"
	Change     Role = "change"
	Running    Role = "running"
	Discounted Role = "net"
	Range      Role = "range"
	Spread     Role = "spread"
	Trend      Role = "trend"
	Bins       Role = "bins"
	Cohort     Role = "cohort"
	Decade     Role = "decade"
	Filled     Role = "filled"

	Sort         Role = "sort"
	Rank         Role = "rank"
	Ascending    Role = "ascending"
	Descending   Role = "descending"
	Alphabetical Role = "alphabetical"
	Limit        Role = "limit"

	Who        Role = "who"
	When       Role = "when"
	Where      Role = "where"
	Everything Role = "everything"
	Unfilter   Role = "unfilter"
	Undo       Role = "undo"
	Why        Role = "why"
	Future     Role = "future"

	// Adjective is the plain form of a Scale, whose other forms are More and Highest.
	Adjective Role = "adjective"
)

// Leads is a set of the small words that stand before a word and say how it hangs on.
type Leads uint64

// The leads, in the order of leadNames.
const (
	Of Leads = 1 << iota
	Own
	In
	From
	To
	With
	Which
	That
	Be
	By
	Each
	Per
	And
	Comma
	Or
	Stop
	Than
	As
	Its
	The
	All // comes with The
	Ask
	List
	Did
	Filler
	Bracket
	Vs
	Apart   // "compare"
	Pair    // "both"
	Total   // "in total"
	Much    // "how much"
	Whether // starts a question of yes or no
	Them
	Instead
	Only
	Also
	Correction // "no, I meant"
	Verb
)

var leadNames = strings.Fields("of own in from to with which that is by each per and comma or stop than as its the all ask list did filler " +
	"bracket vs apart pair total much whether them instead only also correction verb")

// Has reports whether the set holds any of these.
func (l Leads) Has(some Leads) bool { return l&some != 0 }

// String names the first lead of the set.
func (l Leads) String() string { return leadNames[bits.TrailingZeros64(uint64(l))] }
