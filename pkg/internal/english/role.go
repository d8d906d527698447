package english

import "strings"

// Role is what an operating word does.
type Role string

// The roles, as roles.txt names them.
const (
	Count      Role = "count"
	Much       Role = "much"
	Sum        Role = "sum"
	Overall    Role = "overall"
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
	Taking   Role = "taking"
	Named    Role = "named"
	Missing  Role = "missing"
	Present  Role = "present"

	Not     Role = "not"
	No      Role = "no"
	Except  Role = "except"
	Both    Role = "both"
	Versus  Role = "versus"
	Compare Role = "compare"

	Share        Role = "share"
	Ratio        Role = "ratio"
	Rate         Role = "rate"
	Divided      Role = "divided"
	Times        Role = "times"
	Minus        Role = "minus"
	Plus         Role = "plus"
	Change       Role = "change"
	Running      Role = "running"
	Discounted   Role = "net"
	Undiscounted Role = "gross"
	Range        Role = "range"
	Spread       Role = "spread"
	Trend        Role = "trend"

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
	Them       Role = "them"
	Instead    Role = "instead"
	Only       Role = "only"
	Unfilter   Role = "unfilter"
	Also       Role = "also"
	Why        Role = "why"
	Future     Role = "future"

	// Adjective is the plain form of a Scale, whose other forms are More and Highest.
	Adjective Role = "adjective"
)

// Leads is a set of the small words that stand before a word and say how it hangs on.
type Leads uint32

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
	Verb
)

var leadNames = strings.Fields("of own in from to with which that is by each per and comma or stop than as its the all ask list did filler verb")

// Has reports whether the set holds any of these.
func (l Leads) Has(some Leads) bool { return l&some != 0 }

// Only reports whether the set holds nothing but these, articles and fillers.
func (l Leads) Only(allowed Leads) bool { return l&^(allowed|The|All|Did|Filler) == 0 }
