// Package relate finds the joins between tables, and measures those already known.
//
// A join needs a unique key on one side, values that the key holds on the
// other, and a clue in the names. Keys are indexed by name, so the work grows
// with the number of columns and not of their pairs.
package relate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
)

const (
	// leastShare is the share of its values that a join must find to be listed at all.
	leastShare = 0.5
	// missPenalty is the confidence lost when the key holds none of the values. With it, the best
	// clue stays usable when a fifth of the values are unmatched, and the weakest only when nearly none are.
	missPenalty = 0.6
	// doubtful is the confidence of a join that has an equal rival.
	doubtful = 0.7
)

// Options say what to look at, and how.
type Options struct {
	// Changed names the tables whose joins are in question; nil means all.
	Changed []string
	// ByStorage says that the runner knows each table by its Storage, and not its Name.
	ByStorage bool
	// SampleRows and KeyRows, when above 0, bound the rows that are read of a
	// referring column and of a key. Two samples of one size would seldom meet.
	SampleRows, KeyRows int
}

type detector struct {
	*schema
	measurer
	cat *catalog.Catalog
	// These are kept by the referring table.column.
	known      map[string][]catalog.Relation
	confidence map[string]float64
	flawed     map[string]bool
	Findings
}

// Detect finds the joins of the changed tables, and measures their known joins again.
func Detect(ctx context.Context, runner engine.Runner, cat *catalog.Catalog, options Options) (Findings, error) {
	d := &detector{schema: newSchema(cat), measurer: measurer{runner, options}, cat: cat}
	d.known, d.confidence = map[string][]catalog.Relation{}, map[string]float64{}
	d.flawed = map[string]bool{}
	d.searched, d.reviewed = map[string]bool{}, map[[2]string]catalog.Relation{}
	for _, r := range cat.Relations {
		d.known[r.From()] = append(d.known[r.From()], r)
	}
	for _, t := range d.tables {
		if err := d.searchTable(ctx, t); err != nil {
			return Findings{}, err
		}
	}
	for _, r := range cat.Relations {
		if declared(r) && !d.ByStorage { // the server keeps it true
			continue
		}
		if err := d.review(ctx, r); err != nil {
			return Findings{}, err
		}
	}
	return d.Findings, nil
}

func declared(r catalog.Relation) bool {
	return r.Kind == catalog.RelationDeclared && r.Status == catalog.RelationApproved
}

func (d *detector) changed(table string) bool {
	return d.Changed == nil || slices.Contains(d.Changed, table)
}

func (d *detector) searchTable(ctx context.Context, t *table) error {
	var joins []join
	for _, from := range t.columns {
		if slices.ContainsFunc(d.known[from.String()], declared) {
			continue
		}
		candidates := slices.DeleteFunc(d.candidates(from), candidate.idle)
		if !d.inQuestion(from, candidates) {
			continue
		}
		d.searched[from.String()] = true
		best, err := d.best(ctx, candidates)
		if err != nil {
			return err
		}
		joins = append(joins, best...)
	}
	for _, j := range joins {
		if !slices.ContainsFunc(joins, j.shadows) {
			d.found = append(d.found, j.relation())
			d.confidence[j.from.String()] = j.score()
		}
	}
	return nil
}

func (d *detector) inQuestion(from *column, candidates []candidate) bool {
	return d.changed(from.table.Name) ||
		slices.ContainsFunc(candidates, func(c candidate) bool { return d.changed(c.to.table.Name) }) ||
		slices.ContainsFunc(d.known[from.String()], func(r catalog.Relation) bool { return d.changed(r.ToTable) })
}

// best gives the candidate that the data bears out best, if it bears out any.
func (d *detector) best(ctx context.Context, candidates []candidate) ([]join, error) {
	var best, flawed []join
	for _, c := range candidates {
		if best != nil && c.confidence < best[0].score() {
			continue
		}
		measured, err := d.measure(ctx, c.from, c.to)
		if err != nil {
			return nil, err
		}
		j := join{c, measured}
		switch {
		case j.flaw != "" && c.clue == sameID && c.to == c.to.table.identity:
			flawed = append(flawed, j)
		case !j.holds():
		case best == nil || j.score() > best[0].score():
			best = []join{j}
		case j.rivals(best[0]):
			best[0].clue = clue{doubtful, fmt.Sprintf("%s, but %s fits as well", j.says, j.to)}
			return best, nil
		}
	}
	if best == nil && flawed != nil {
		j := flawed[0]
		d.flawed[j.from.String()] = true
		d.warn("join_impossible", fmt.Sprintf("%s cannot join %s: %s; questions cannot cross these tables until the data, or its --type, is mended", j.from, j.to, j.flaw))
	}
	return best, nil
}

// join is a candidate that has been measured.
type join struct {
	candidate
	fit
}

// holds reports whether the data supports the join. Where a key is too large to be read whole, an exact match of names is trusted.
func (j join) holds() bool {
	return j.flaw == "" && (j.share >= leastShare || (j.partial && (j.share > 0 || j.clue == sameID)))
}

func (j join) score() float64 {
	if j.partial && j.clue == sameID {
		return sameName.confidence
	}
	return math.Round(100*(j.confidence-missPenalty*(1-j.share))) / 100
}

// rivals reports whether two joins fit equally and mean different things.
// Keys that bear the column's own name are one identifier, so either will do.
func (j join) rivals(other join) bool {
	return j.score() == other.score() && j.to.table != other.to.table && j.to.Name != j.from.Name
}

// shadows reports whether the join is by a copied label, such as a product's
// name, between tables that another joins by id. Two ways to one table would
// leave every question about them with two readings.
func (j join) shadows(other join) bool {
	return j.to.table == other.to.table && j.to != other.to && j.to != j.to.table.identity &&
		other.to == other.to.table.identity && other.score() >= j.score()
}

func (j join) relation() catalog.Relation {
	return catalog.Relation{
		FromTable: j.from.table.Name, FromColumn: j.from.Name, ToTable: j.to.table.Name, ToColumn: j.to.Name,
		Kind: catalog.RelationHeuristic, Status: catalog.RelationProposed, Confidence: j.score(), Reason: j.says + "; " + j.describe(j.to),
		Unmatched: j.unmatched(),
	}
}
