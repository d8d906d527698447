package grammar

import (
	"flyquery/pkg/internal/ask/planner/algebra"
	"flyquery/pkg/internal/ask/planner/lexicon"
	"flyquery/pkg/internal/english"
)

// Production makes a phrase of one or two others. It knows types and classes of words, and never the words of any data.
type Production struct {
	Name  string
	Makes Class
	// Left and Right list the classes that each part may have. A production of one part has no Right.
	Left, Right string
	// After holds the leads of which the last part needs one, or is 0 for any.
	After english.Leads
	Build builder
}

// builder gives the meaning of the whole, or nil where the parts' types do not fit. It changes neither part.
type builder func(lex *lexicon.Lexicon, a, b *Phrase) *algebra.Report

// flip makes a builder take its parts in the other order.
func flip(build builder) builder {
	return func(lex *lexicon.Lexicon, a, b *Phrase) *algebra.Report { return build(lex, b, a) }
}

const (
	aggregates  = "sum average median minimum maximum deviation variance"
	comparators = "above below more less atleast atmost equal unequal"
	bounds      = "after before since until"
	matchers    = "contains starts ends"
	operators   = "divided times minus plus"
	negators    = "not no except"

	anyhow   english.Leads = 0
	ofIt                   = bare | english.Of
	listed                 = english.And | english.Comma | english.Stop
	grouping               = english.By | english.Each | english.Per
)

// Productions is the grammar. Each line ends with an example, in which | parts the two phrases.
var Productions = []Production{
	// Putting a question together.
	{"attach", Noun, "Noun", "Test Modifier", anyhow, attach},                          // books | over $30
	{"attach before", Noun, "Test Modifier", "Noun", anyhow, attachBefore},             // poetry | books
	{"list", Noun, "Noun", "Noun", anyhow, list},                                       // title | and price
	{"list either", Noun, "Noun", "Noun", english.Or | english.Vs, list},               // sales | vs target
	{"list apart", Noun, "Noun", "Noun", listed | english.Vs | english.To, listApart},  // web orders | and store revenue
	{"modifiers", Modifier, "Modifier", "Modifier Test", anyhow, merge},                // by month | in 2024
	{"narrow first", Modifier, "Test", "Modifier", english.Comma | english.And, merge}, // only 2024 | , top 3
	{"through", Noun, "Noun", "Noun", bare | english.Own, through},                     // manager | 's name
	{"through of", Noun, "Noun", "Noun", english.Of, flip(through)},                    // name | of the manager
	{"distinct", Noun, "distinct", "Noun", ofIt, distinct},                             // different | cities
	{"everything", Noun, "everything", "Noun", anyhow, everything},                     // all details | of orders
	{"limit", Noun, "Number", "Noun", ofIt, limit},                                     // 5 | customers
	{"limit to", Modifier, "limit", "Number", anyhow, limitTo},                         // limit | 5
	{"round to", Modifier, "round", "Number", anyhow, roundTo},                         // rounded | to 2
	{"round places", Modifier, "Number", "places", bare, flip(roundTo)},                // 2 | decimal places
	{"round nearest", Modifier, "nearest", "Number", bare, roundNearest},               // to the nearest | thousand
	{"round said", Modifier, "round", "Modifier", anyhow, rounded},                     // rounded | to 2 places
	{"leave out", Modifier, "except", "Noun", bare, leaveOut},                          // excluding | freight
	{"new", Noun, "new", "Noun", bare, newcomers},                                      // new | customers
	{"duplicates", Noun, "duplicate", "Noun", anyhow, duplicates},                      // duplicate | emails
	{"duplicated", Noun, "Noun", "duplicate", anyhow, flip(duplicates)},                // emails | that appear twice

	// Measures.
	{"count", Noun, "count", "Noun", anyhow, count},                                                // how many | orders
	{"count after", Noun, "Noun", "count", anyhow, flip(count)},                                    // order | count
	{"summarise", Noun, aggregates + " percentile Extreme", "Noun", anyhow, summarise},             // average | price
	{"summarise after", Noun, "Noun", aggregates + " percentile", anyhow, flip(summarise)},         // price | on average
	{"percentile", "percentile", "Number", "percentile", bare, percentile},                         // 90th | percentile
	{"summarise each", Noun, aggregates + " percentile Extreme", "Noun", anyhow, summariseEach},    // average | orders per customer
	{"summarise each after", Noun, "Noun", "average median", anyhow, flip(summariseEach)},          // orders per day | on average
	{"first date", Noun, "Extreme", "Noun", bare, firstDate},                                       // first | order
	{"weighted", Noun, "Noun", "Operand", anyhow, weighted},                                        // average rate | weighted by balance
	{"weighted before", Noun, "Operand", "Noun", bare, flip(weighted)},                             // balance-weighted | average rate
	{"weight", Operand, "weighted", "Noun", anyhow, operand},                                       // weighted | by balance
	{"weight before", Operand, "Noun", "weighted", bare, flip(operand)},                            // balance | weighted
	{"range", Noun, "range", "Noun", anyhow, spanOf},                                               // range | of prices
	{"range after", Noun, "Noun", "range", bare, flip(spanOf)},                                     // price | range
	{"per", Noun, "Noun", "Noun", english.Per, per},                                                // cost | per click
	{"operand", Operand, operators, "Noun Number", anyhow, operand},                                // divided by | clicks
	{"arithmetic", Noun, "Noun Number", "Operand", bare, arithmetic},                               // cost | divided by clicks
	{"ratio", Noun, "ratio", "Noun", anyhow, ratio},                                                // ratio | of cost to clicks
	{"ratio of sides", Noun, "ratio", "Test", anyhow, ratioOfSides},                                // ratio | of women to men
	{"ratio after", Noun, "Noun", "ratio", bare, flip(ratio)},                                      // cost to clicks | ratio
	{"correlation", Noun, "correlation", "Noun", anyhow, correlation},                              // correlation | of age and score
	{"correlation after", Noun, "Noun", "correlation", anyhow, flip(correlation)},                  // age and score | correlation
	{"correlated with", Operand, "correlation", "Noun", english.With | english.To | bare, operand}, // correlated | with age
	{"varies", Noun, "correlation", "Noun", anyhow, varies},                                        // relationship between | genre and price
	{"convert", Noun, "Noun", "Unit", english.In | bare, convert},                                  // length | in minutes
	{"span", Span, "Noun", "Noun", english.To | english.And | bare, span},                          // order | to shipment
	{"span between", Span, "between", "Span", bare, second},                                        // between | order and shipment
	{"elapsed", Noun, "Unit duration", "Span", anyhow, elapsed},                                    // days | from order to shipment
	{"elapsed to", Noun, "Unit duration", "Noun", english.To, elapsedTo},                           // days | to ship
	{"elapsed since", Noun, "Unit duration", "Operand", anyhow, elapsedSince},                      // days | since signup
	{"since", Operand, "since", "Noun", bare, operand},                                             // since | signup

	// Shares and changes.
	{"share", Noun, "share", "Noun", anyhow, share},                      // share | of revenue
	{"share after", Noun, "Noun", "share", anyhow, flip(share)},          // revenue | as a percent
	{"share narrowed", Noun, "share rate", "Noun", ofIt, shareNarrowed},  // percent | of cancelled orders
	{"part", Noun, "Noun", "Test", anyhow, part},                         // percent of orders | that were cancelled
	{"part before", Noun, "Test", "Noun", anyhow, flip(part)},            // web | share of revenue
	{"rate", Noun, "Test", "rate", bare, rate},                           // cancelled | rate
	{"rate of things", Noun, "Noun", "rate", bare, flip(shareNarrowed)},  // cancelled order | rate
	{"percent of", Noun, "Noun", "Noun", english.As, percentOf},          // tax | as a percent of revenue
	{"change", Noun, "change", "Noun", anyhow, change},                   // growth | in revenue
	{"change after", Noun, "Noun", "change", anyhow, flip(change)},       // revenue | growth
	{"running", Noun, "running", "Noun", anyhow, running},                // cumulative | revenue
	{"running after", Noun, "Noun", "running", anyhow, flip(running)},    // revenue, | running total
	{"window", Window, "Number", "rolling", bare, window},                // 3 month | rolling
	{"window after", Window, "rolling", "Number", anyhow, flip(window)},  // rolling | 3 month
	{"rolling", Noun, "Window", "Noun", anyhow, rolling},                 // 3 month rolling | average of orders
	{"rolling after", Noun, "Noun", "Window", anyhow, flip(rolling)},     // orders, | 3 month rolling
	{"retention", Noun, "Noun", "retention", anyhow, retention},          // customer | retention
	{"retention of", Noun, "retention", "Noun", anyhow, flip(retention)}, // retention | of customers

	// Dimensions.
	{"period of", Noun, "Noun", "Noun", ofIt | english.Be, periodOf},           // month | of signup
	{"period after", Noun, "Noun", "Noun", bare, flip(periodOf)},               // signup | month
	{"dated groups", Modifier, "Noun", "Modifier", anyhow, datedGroups},        // hired | each year
	{"distribution", Noun, "spread", "Noun", anyhow, distribution},             // distribution | of price
	{"distribution after", Noun, "Noun", "spread", anyhow, flip(distribution)}, // price | histogram
	{"distribution each", Noun, "spread", "Noun", anyhow, distributionEach},    // distribution | of orders per customer
	{"wise", Modifier, "Noun", "wise", bare, split},                            // genre | wise
	{"band width", Noun, "Number", "Noun", bare, bandWidth},                    // 10 year | age bands
	{"bin width", "bins", "bins", "Number", anyhow, binWidth},                  // bins | of 100
	{"bin width before", "bins", "Number", "bins", bare, flip(binWidth)},       // 10 year | bands
	{"binned", Noun, "Noun", "bins", anyhow, binned},                           // pages | in bins of 100

	// Rankings and orders.
	{"top N", Extreme, "Extreme", "Number", bare, sized},                                // top | 5
	{"N top", Extreme, "Number", "Extreme", anyhow, flip(sized)},                        // 5 | cheapest
	{"most adjective", Extreme, "Extreme", "adjective", bare, mostAdjective},            // most | expensive
	{"rank by", Modifier, "Extreme", "Noun", ofIt | english.In | english.By, rankBy},    // the most | orders
	{"rank by after", Modifier, "Noun", "Extreme", anyhow, flip(rankBy)},                // price | is highest
	{"ranked on average", Noun, "Noun", "average", anyhow, onAverage},                   // the dearest genre | on average
	{"on average ranked", Noun, "average", "Noun", anyhow, flip(onAverage)},             // on average, | which genre is dearest
	{"sort by", Modifier, "sort rank Direction", "Noun", anyhow, sortBy},                // sorted | by price
	{"sort key", Modifier, "Noun", "Direction", anyhow, flip(sortBy)},                   // price | descending
	{"sort way", Modifier, "Modifier", "Direction", anyhow, directed},                   // sorted by price | descending
	{"sort said", Modifier, "sort rank", "Modifier", anyhow, sorted},                    // sorted | by price descending
	{"sort these", Noun, "sort rank", "Noun", anyhow, sortThese},                        // rank | the customers
	{"sort order", Direction, "Direction", "sort", bare, first},                         // descending | order
	{"extreme first", Direction, "Extreme", "Extreme", bare | english.To, extremeFirst}, // cheapest | first

	// Conditions.
	{"and", Test, "Test", "Test", anyhow, and},                                                                         // in Peru | in 2024
	{"or", Test, "Test", "Test", english.Or, either},                                                                   // Peru | or Chile
	{"any of", Test, "Test", "Test", english.And | english.Comma, alike(algebra.Any)},                                  // Peru | and Chile
	{"both of", Test, "Test", "Test", english.And | english.Comma, alike(algebra.Both)},                                // both jazz | and rock
	{"sides", Test, "Test", "Test", listed | english.To | english.Or, alike(algebra.Versus)},                           // compare Peru | and Chile
	{"versus", Test, "Test", "Test", english.Vs | english.Than, versus},                                                // Peru | vs Chile
	{"otherwise", Test, "Test", "otherwise", anyhow, otherwise},                                                        // cancelled | vs not
	{"not", Test, negators, "Test", anyhow, not},                                                                       // not | in Peru
	{"subject", Test, "Noun", "Test", anyhow, subject},                                                                 // price | over 30
	{"subject after", Test, "Test", "Noun", anyhow, flip(subject)},                                                     // more than 5 | orders
	{"field value", Test, "Noun", "Test", anyhow, fieldValue},                                                          // country | is Peru
	{"value field", Test, "Test", "Noun", bare | english.As, flip(fieldValue)},                                         // poetry | genre
	{"equals", Test, "Noun", "Number Text", anyhow, equals},                                                            // order | 300
	{"equals before", Test, "Number", "Noun", ofIt, flip(equals)},                                                      // 3 | bedrooms
	{"is value", Test, "equal unequal", "Test", anyhow, isValue},                                                       // = | Peru
	{"compare", Test, comparators + " " + bounds, "Number Noun", english.Than | ofIt, compare},                         // over | 30
	{"compare named", Test, comparators, "Test", bare | english.Than, compareNamed},                                    // above | age 20
	{"compare with set", Test, comparators + " " + bounds, "Test", english.Than | ofIt | english.Each, compareWithSet}, // older | than Ann
	{"more adjective", "more", "more less", "adjective", bare, moreAdjective},                                          // more | expensive
	{"comparative", Comparative, "more less", "Noun", bare, comparative},                                               // more | orders
	{"times as", Comparative, "Number", "Comparative", anyhow, timesAs},                                                // twice | as many orders
	{"at least", Comparative, "atleast", "Comparative", anyhow, second},                                                // at least | twice as many orders
	{"than", Test, "Comparative", "Noun Number Test", english.Than | english.As, than},                                 // more orders | than average
	{"apart", Test, "Test", "Test", bare, apart},                                                                       // more than 3 days | after the due date
	{"apart from", Test, "Noun", "Test", anyhow, datedBy},                                                              // delivered | more than 3 days after the due date
	{"or more", Test, "Number Test", "ormore orless", bare, orMore},                                                    // 5 | or more
	{"number range", Test, "Number", "Number", english.And | english.To, numberRange},                                  // 5 | to 10
	{"period range", Test, "Test", "Test", english.And | english.To | bare, periodRange},                               // March | to June
	{"between", Test, "between", "Test", anyhow, between},                                                              // between | 5 and 10
	{"bound", Test, bounds, "Test", ofIt | english.In, bound},                                                          // since | March
	{"ever since", Test, "Test", "since", bare, everSince},                                                             // not ordered | since
	{"match", Test, matchers, "Text", anyhow, match},                                                                   // containing | "sea"
	{"in the name", Test, "Text", "inname", bare, flip(match)},                                                         // "sea" | in the name
	{"missing", Test, "no", "Noun", ofIt, missing},                                                                     // without | an email
	{"several", Test, "several", "Noun", bare, several},                                                                // multiple | orders
	{"all of", Test, "Number", "Noun", bare, allOf},                                                                    // all three | channels
	{"quantity", Number, "Number", "Unit", bare | english.To, quantity},                                                // 5 | minutes
	{"measured", Test, "Test", "adjective", bare, measured},                                                            // over 30 years | old

	// Phrases of one part. Each may feed those below it.
	{"open measure", Noun, "count percentile Extreme share change running retention " + aggregates, "", anyhow, openMeasure},                  // how many
	{"open everything", Noun, "everything", "", anyhow, openEverything},                                                                       // all details
	{"open bins", Modifier, "bins", "", anyhow, openBins},                                                                                     // in bins of 100
	{"open rank", Modifier, "Extreme", "", anyhow, first},                                                                                     // top 3
	{"open sort", Modifier, "Direction", "", anyhow, first},                                                                                   // descending
	{"most", Modifier, "Comparative", "", anyhow, most},                                                                                       // with more orders
	{"open limit", Modifier, "Number", "", english.Instead, func(lex *lexicon.Lexicon, a, _ *Phrase) *report { return limitTo(lex, nil, a) }}, // make it 6
	{"dated by", Modifier, "Noun", "", english.By | english.In, datesOf},                                                                      // using the close date
	{"open round", Modifier, "round", "", anyhow, openRound},                                                                                  // rounded
	{"open bound", Test, "Number", "", anyhow, openEquals},                                                                                    // 60 months
	{"in bins", Modifier, "Noun", "", english.In, inBins},                                                                                     // into age bands
	{"adjective", Noun, "adjective", "", anyhow, gauged},                                                                                      // how tall
	{"flag", Test, "Noun", "", anyhow, flagged},                                                                                               // discontinued
	{"present", Test, "Noun", "", anyhow, present},                                                                                            // with a fax
	{"related", Test, "Noun", "", anyhow, related},                                                                                            // of the top 5 customers
	{"every", Test, "Noun", "", english.Each | english.All, every},                                                                            // in every year
	{"split", Modifier, "Noun", "", grouping | english.Its, split},                                                                            // by genre
	{"order by", Modifier, "Noun", "", english.By | english.In, orderBy},                                                                      // by revenue
}
