package english

import (
	"slices"
	"sync"
)

// Concept is a family of words, such as those for a price.
type Concept string

// The concepts that code asks for by name. A Scale may name any in concepts.txt.
const (
	Identifier  Concept = "identifier"
	Label       Concept = "label"
	GivenName   Concept = "given"
	FamilyName  Concept = "family"
	Slight      Concept = "slight"
	Padding     Concept = "padding"
	Additive    Concept = "additive"
	Level       Concept = "level"
	Nominal     Concept = "nominal"
	Revenue     Concept = "revenue"
	Price       Concept = "price"
	Profit      Concept = "profit"
	Quantity    Concept = "quantity"
	Discount    Concept = "discount"
	Size        Concept = "size"
	Age         Concept = "age"
	Birth       Concept = "birth"
	Duration    Concept = "duration"
	Place       Concept = "place"
	Start       Concept = "start"
	Sequel      Concept = "sequel"
	Person      Concept = "person"
	Personal    Concept = "personal"
	Row         Concept = "row"
	Money       Concept = "money"
	True        Concept = "true"
	False       Concept = "false"
	Nothing     Concept = "nothing"
	Takings     Concept = "takings"
	Valuation   Concept = "valuation"
	Net         Concept = "net"
	Trade       Concept = "trade"
	Units       Concept = "units"
	Margin      Concept = "margin"
	Contents    Concept = "contents"
	Questions   Concept = "questions"
	Joins       Concept = "joins"
	Definitions Concept = "definitions"
	Columns     Concept = "columns"
	Moment      Concept = "moment"
	Single      Concept = "single"
	Origin      Concept = "origin"
	Destination Concept = "destination"
	Distance    Concept = "distance"
	Sorts       Concept = "sorts"
	Late        Concept = "late"
	Punctual    Concept = "punctual"
	Active      Concept = "active"
	Due         Concept = "due"
	Done        Concept = "done"
	Ended       Concept = "ended"
	Chatter     Concept = "chatter"
	People      Concept = "people"
	Commerce    Concept = "commerce"
	Small       Concept = "small"
	Whole       Concept = "whole"
	Outlay      Concept = "outlay"
	Hiring      Concept = "hiring"
	Falling     Concept = "falling"
	Difference  Concept = "difference"
	Vintage     Concept = "vintage"
	Staff       Concept = "staff"
	Altering    Concept = "altering"
	Adverse     Concept = "adverse"
	Paying      Concept = "paying"
	Goods       Concept = "goods"
	Article     Concept = "article"
	Appraisal   Concept = "appraisal"
	Inflow      Concept = "inflow"
	Outflow     Concept = "outflow"
	Turnaround  Concept = "turnaround"
	Time        Concept = "time" // has no words: it stands for a table's own date
)

var concepts = sync.OnceValue(func() map[Concept][]string {
	all := map[Concept][]string{}
	for _, l := range read("concepts") {
		all[Concept(l.key)] = l.items
	}
	return all
})

// Words lists a concept's words, likeliest first.
func (c Concept) Words() []string { return concepts()[c] }

// ranks holds the place of each word in each concept.
var ranks = sync.OnceValue(func() map[Concept]map[string]int {
	all := map[Concept]map[string]int{}
	for c, words := range concepts() {
		all[c] = map[string]int{}
		for i, word := range slices.Backward(words) {
			all[c][word] = i
		}
	}
	return all
})

// Is reports whether a lemma belongs to a concept.
func Is(lemma string, c Concept) bool {
	_, ok := ranks()[c][lemma]
	return ok
}

// Rank is the place in a concept of the likeliest of these lemmas, or -1.
func (c Concept) Rank(lemmas []string) int {
	best, places := -1, ranks()[c]
	for _, lemma := range lemmas {
		if rank, ok := places[lemma]; ok && (best < 0 || rank < best) {
			best = rank
		}
	}
	return best
}

// In reports whether any of the lemmas belongs to the concept.
func (c Concept) In(lemmas []string) bool { return c.Rank(lemmas) >= 0 }

var rows = sync.OnceValue(func() []line { return read("rows") })

// RowNames lists what the rows of a table may be called, given the words of its columns.
func RowNames(columns []string) []string {
	var names []string
	for _, l := range rows() {
		if slices.ContainsFunc(l.items, func(word string) bool { return slices.Contains(columns, word) }) {
			names = append(names, split(l.key)...)
		}
	}
	return names
}
