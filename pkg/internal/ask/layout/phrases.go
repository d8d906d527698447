// Package layout prepares an answer's rows for a reader: a title, labels and
// units, and on request Other, totals and a pivot. Other and totals come from
// further queries, so that an average or a count of distinct things is right in them.
package layout

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"flyquery/pkg/catalog"
)

// Change is an edit of a presentation.
type Change func(*catalog.Presentation)

// phrase is a way of asking for a layout. Its pattern matches anywhere, unless it has its own anchors.
type phrase struct {
	pattern *regexp.Regexp
	// keep is what stays of it in the question, as a template of regexp.Expand.
	keep  string
	apply func(p *catalog.Presentation, groups []string)
}

var counts = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")

var phrases = sync.OnceValue(func() []phrase {
	const (
		verb    = `(?:(?:please|now|and|then|can you|could you) )*(?:(?:show|give|make|draw|plot|chart|display|put|create|build|turn)(?: me| us| it| this| that| them)? )?`
		article = `(?:an? |the )?`
		as      = `(?:(?:as|in|into|on|with|using) )`
		kind    = `((?:stacked(?: bar| column)?|bar|column|line|pie|donut|scatter|waterfall|bridge) ?(?:chart|graph|plot|diagram)|stacked (?:bars?|columns?)|scatter|histogram|heat ?map|waterfall)`
		short   = `(stacked|bars|columns|lines?|pie|chart|graph|plot)`
		pivot   = `(?:pivot(?: table)?|cross[- ]?tab(?:ulation)?)`
		total   = `(?:(?:grand )?totals? (?:rows?|lines?)|grand totals?|(?:row and column|row|column) totals|totals? at the (?:bottom|end))`
		number  = `(\d{1,4}|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve)`
		rest    = `(?:the )?(?:rest|remainder|others|everything else|everyone else)`
		other   = `,? (?:and|plus|with|\+) (?:(?:(?:group|fold|put|lump) )?` + rest + `(?: grouped| folded| lumped)? (?:as|in|into|under) ["']?others?["']?|an? ["']?other["']? (?:row|bucket|group|category)|(?:all )?["']?others?["']?|` + rest + `)`
		end     = `(?: instead| too| please)?(?: *[,;.?!]| *$| +(and|with|as) )`
		keepEnd = " $end "
	)
	ending := strings.Replace(end, "(and", "(?P<end>and", 1)
	chart := func(p *catalog.Presentation, groups []string) { p.Chart = chartKind(groups[1]) }
	pivoted := func(p *catalog.Presentation, _ []string) { p.Pivot = true }
	totalled := func(p *catalog.Presentation, _ []string) { p.Total = true }
	top := func(at int) func(*catalog.Presentation, []string) {
		return func(p *catalog.Presentation, groups []string) {
			p.Top, _ = strconv.Atoi(groups[at])
			p.Top = max(p.Top, slices.Index(counts, strings.ToLower(groups[at])))
		}
	}
	of := func(pattern, keep string, apply func(*catalog.Presentation, []string)) phrase {
		return phrase{regexp.MustCompile(`(?i)` + pattern), keep, apply}
	}
	return []phrase{
		of(`\b(?:and |with )?(?:titled|with the title|title it) ["“']([^"”]+)["”']`, "", func(p *catalog.Presentation, g []string) { p.Title = g[1] }),
		of(`^`+verb+article+`(histogram) (?:of|for) (?:the )?(?:distribution of )?`, "distribution of ", chart),
		of(`^`+verb+article+`(scatter)(?: ?plot| chart)?(?: of)? (.+?) (?:against|versus|vs\.?) `, "$2 and ", chart),
		of(`^`+verb+article+kind+`(?: of| for| showing|:) `, "", chart),
		of(`^`+verb+article+pivot+`(?: of| for| showing|:)? `, "", pivoted),
		of(`(?:^|[ ,;]+)`+verb+as+article+`(?:`+kind+`)`+ending, keepEnd, chart),
		of(`(?:^|[ ,;]+)`+verb+`as `+article+short+ending, keepEnd, chart),
		of(`(?:^|[,;] *)`+verb+article+kind+ending, keepEnd, chart),
		of(`(?:^|[,;] *)`+verb+article+`(stacked)`+ending, keepEnd, chart),
		of(` ((?:bar|line|pie|stacked bar) (?:chart|graph))`+ending, keepEnd, chart),
		of(`^(?:please )?(plot|chart|graph|visuali[sz]e) (?:it|this|that)`+ending, keepEnd, chart),
		of(`^`+verb+`(?:an? )?(plot|chart|graph) (?:of|showing) `, "", chart),
		of(`^(?:please )?(plot|chart|graph|visuali[sz]e) (?:the )?(?P<next>\S+)`, "$next", chart),
		of(`(?:^|[ ,;]+)`+verb+`(?:`+as+article+pivot+`|pivoted|pivot (?:it|this|that))`+ending, keepEnd, pivoted),
		of(`(?:^|[,;] *)`+pivot+ending, keepEnd, pivoted),
		of(`(?:^|[ ,;]+)`+verb+`as `+article+`(?:plain )?(?:table|list)`+ending, keepEnd, func(p *catalog.Presentation, _ []string) { p.Pivot, p.Chart = false, catalog.ChartNone }),
		of(`^(?:remove|drop|without|no) `+article+`(?:`+total+`|totals?)`+ending, keepEnd, func(p *catalog.Presentation, _ []string) { p.Total = false }),
		of(`(?:^|[ ,;]+)(?:(?:and|now|please) )*(?:(?:add|with|plus|include|including|show|and) )`+article+total+ending, keepEnd, totalled),
		of(`(?:^|[ ,;]+)(?:(?:and|now|please) )*(?:add|with|plus|include|including) (?:an? total|(?:the )?totals)`+ending, keepEnd, totalled),
		of(`^(?:(?:and|now|please) )*(?:add|with|include) (?:the )?total`+ending, keepEnd, totalled),
		of(`(?:^|[,;] *)`+article+total+ending, keepEnd, totalled),
		of(`(?:^|[ ,;]+)(?:(?:show|keep|only|just|with|and|as|the) )*top `+number+other+ending, keepEnd, top(1)),
		of(`\b((?:top|bottom|best|largest|biggest) `+number+` \pL+(?: \pL+)?)`+other+`( by )`, "$1$3", top(2)),
		of(`\b((?:top|bottom|best|largest|biggest) `+number+` .+?)`+other+ending, "$1"+keepEnd, top(2)),
	}
})

func chartKind(words string) catalog.ChartHint {
	words = strings.ToLower(words)
	for _, k := range []struct {
		word string
		kind catalog.ChartHint
	}{
		{"stacked", catalog.ChartStacked}, {"bar", catalog.ChartBar}, {"column", catalog.ChartBar}, {"line", catalog.ChartLine},
		{"pie", catalog.ChartPie}, {"donut", catalog.ChartPie}, {"scatter", catalog.ChartScatter}, {"histogram", catalog.ChartHistogram},
		{"heat", catalog.ChartHeatMap}, {"waterfall", catalog.ChartWaterfall}, {"bridge", catalog.ChartWaterfall},
	} {
		if strings.HasPrefix(words, k.word) {
			return k.kind
		}
	}
	return catalog.ChartAuto
}

// Read takes the words about presentation out of a question. The rest is empty when the question had no others, and
// the change is nil when it had none. Words in quotes, and words that name something in the data, as a column "plot" does, stay.
func Read(question string, cat *catalog.Catalog) (rest string, change Change) {
	if !mentionsLayout.MatchString(question) {
		return question, nil
	}
	var changes []Change
	rest = question
	// Twice, since taking one phrase away can leave another at the end of the question.
	for _, p := range slices.Concat(phrases(), phrases()) {
		at := p.pattern.FindStringSubmatchIndex(rest)
		if at == nil || quoted(rest[:at[0]]) {
			continue
		}
		groups := p.pattern.FindStringSubmatch(rest)
		if len(groups) > 1 && strings.HasPrefix(strings.ToLower(rest), strings.ToLower(groups[1])+" ") && names(cat, groups[1]) {
			continue
		}
		changes = append(changes, func(to *catalog.Presentation) { p.apply(to, groups) })
		rest = strings.Trim(rest[:at[0]]+string(p.pattern.ExpandString(nil, p.keep, rest, at))+rest[at[1]:], " ,;")
	}
	if len(changes) == 0 {
		return question, nil
	}
	return strings.TrimSpace(strings.ReplaceAll(rest, "  ", " ")), func(p *catalog.Presentation) {
		for _, change := range changes {
			change(p)
		}
	}
}

// StandsAlone reports whether a question names all that its chart needs, as "histogram of price" does, and so follows nothing up.
func StandsAlone(question string) bool { return wholeChart.MatchString(question) }

var wholeChart = regexp.MustCompile(`(?i)histogram (of|for) |scatter.* (against|versus|vs\.?) `)

// mentionsLayout spares most questions the cost of compiling the phrases.
var mentionsLayout = regexp.MustCompile(`(?i)chart|graph|plot|diagram|visuali|scatter|histogram|heat ?map|waterfall|stacked|pivot|cross.?tab|title|\bas |other|rest\b|remainder|else|totals|\S \S*\s?total\b|total (row|line|at)`)

func quoted(before string) bool {
	return strings.Count(before, `"`)%2 == 1 || strings.Count(before, "“") > strings.Count(before, "”")
}

// names reports whether a word is in the name of a table or a column.
func names(cat *catalog.Catalog, word string) bool {
	word = strings.ToLower(word)
	return slices.ContainsFunc(cat.Tables, func(t catalog.Table) bool {
		return slices.ContainsFunc(append(t.ColumnNames(), t.Name), func(name string) bool {
			parts := strings.Split(name, "_")
			return slices.Contains(parts, word) || slices.Contains(parts, word+"s")
		})
	})
}
