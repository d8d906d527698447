package layout

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"flyquery/pkg/internal/ingest/read/infer"
)

// TotalLabel matches a cell that labels a row of totals. It suits both Go and the engine.
const TotalLabel = plainLabel + `|.+ (?:sub)?total:?`

const plainLabel = `(?i)(?:(?:grand|sub|overall|net)[ -]?)?` +
	`(?:totals?|totale|totaal|totalt|sum|summe|summa|suma|gesamt|gesamtsumme|gesamtergebnis|zwischensumme|insgesamt|razem|итого|всего|合计|总计|合計|합계)` +
	`(?: ?[:(].*| (?:for|of|all|general|général|-|–|\d).*)?`

var (
	// anyTotal is looser than TotalLabel, since the sums will judge what it matches. SAP marks a total with stars.
	anyTotal = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:` + TotalLabel + `|(?i)(?:all|totals?|overall)(?: .*)?|\*+)$`)
	})
	// plainTotal matches the labels that no product or firm has: in "Total operating costs", no later word is a name.
	plainTotal = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:` + plainLabel + `)|\*+|(?i:all|totals?|overall)(?: \P{Lu}*)?|(?i:(?:all|totals?|overall) (?:.* )?` +
			`(?:sales|revenues?|income|expenses?|costs?|amount|due|paid|balance|assets|liabilities|hours|units|value|regions|products|items|countries|categories)):?)$`)
	})
)

// Labelled reports whether a filled row calls itself a total or an average, and has a number.
func (r Record) Labelled() bool {
	return (r.Averaged() || r.totalLabel() != "") && slices.ContainsFunc(r.Cells, infer.IsValue)
}

func (r Record) totalLabel() string {
	filled := r.filled()
	for i, cell := range filled {
		if (i < 2 || i == len(filled)-1 && r.indent() > 0) && anyTotal().MatchString(cell) {
			return cell
		}
	}
	return ""
}

// Averaged reports whether a filled row calls itself an average.
func (r Record) Averaged() bool {
	return slices.Contains([]string{"average", "avg", "mean"}, strings.TrimSuffix(strings.ToLower(r.filled()[0]), ":"))
}

// MayBeAName reports whether a row's label could be that of a product or a firm, as "Total Care toothpaste" is.
func (r Record) MayBeAName(headers []string) bool {
	label := strings.ToLower(r.totalLabel())
	if label == "" || plainTotal().MatchString(r.totalLabel()) {
		return false
	}
	if strings.HasSuffix(strings.TrimSuffix(label, ":"), "total") { // as a pivot table writes "East Total"
		return r.Described()
	}
	return !slices.ContainsFunc(headers, func(header string) bool {
		return header != "" && strings.HasSuffix(strings.TrimSuffix(label, "s"), " "+strings.TrimSuffix(strings.ToLower(header), "s"))
	})
}

// Described reports whether a row has text besides its label, as a row of data does.
func (r Record) Described() bool {
	label := r.totalLabel()
	return slices.ContainsFunc(r.Cells, func(cell string) bool {
		return cell != label && !infer.IsMissing(cell) && len(infer.ParseAmount(cell)) == 0
	})
}

// isBareTotal reports whether a row has numbers alone, in a table whose first column is otherwise filled.
func isBareTotal(r Record, body []Record) bool {
	return len(body) > 2 && r.indent() > body[0].indent() &&
		!slices.ContainsFunc(r.filled(), func(cell string) bool { return len(infer.ParseAmount(cell)) == 0 })
}

// TotalOnTop gives the first row, if it looks like the total of those under it. Only the sums of the columns can tell.
func (h Header) TotalOnTop() (Record, bool) {
	if len(h.Body) < 3 {
		return Record{}, false
	}
	r := h.Body[0]
	return r, r.Labelled() && !r.Averaged() && !r.MayBeAName(h.Names) || isBareTotal(r, h.Body[1:])
}
