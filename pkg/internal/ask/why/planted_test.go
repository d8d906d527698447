package why

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/query"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "of the planted changes")
	seeds     = flag.Uint64("seeds", 20, "how many changes of each kind to plant")
)

// shares are those of the values of each dimension of a made-up shop. The last dimension is its 400 customers.
var shares = [][]float64{
	{.27, .25, .2, .16, .12}, {.4, .35, .25}, {.25, .2, .18, .16, .12, .09}, {.58, .42}, slices.Repeat([]float64{1. / 400}, 400),
}

const ordersEachMonth = 700

type order struct {
	values [5]int
	month  int
	amount float64
}

// plant is a kind of change in the second month.
type plant struct {
	name, figure string
	dimensions   int     // of the segment; with none, the change is everywhere
	keep, scale  float64 // the chance that an order there stays, and what its amount is multiplied by
	skewed       bool    // the amounts are log-normal, and not uniform
	least        float64 // share of seeds that must be right
}

var plants = []plant{
	{"drop", "sum", 1, .05, 1, false, 1},
	{"rise", "sum", 1, 1, 3, false, 1},
	{"count", "count", 1, .05, 1, false, 1},
	{"average", "average", 1, 1, 3, false, 1},
	{"pair drop", "sum", 2, .05, 1, false, .95},
	{"pair rise", "sum", 2, 1, 3, false, .95},
	{"skewed drop", "sum", 1, .05, 1, true, .95},
	{"everywhere cheaper", "sum", 0, 1, .6, false, .95},
	{"everywhere fewer", "sum", 0, .6, 1, false, .95},
	{"everywhere count", "count", 0, .6, 1, false, .95},
	{"everywhere average", "average", 0, 1, 1.5, false, .95},
	{"everywhere skewed", "sum", 0, 1, .6, true, .95},
	{"no change", "sum", 0, 1, 1, false, .95},
}

func draw(r *rand.Rand, shares []float64) int {
	at := r.Float64()
	for i, share := range shares {
		if at -= share; at < 0 {
			return i
		}
	}
	return 0
}

// sow gives two months of orders, and the segment in which the second differs, as the value of each of its dimensions.
// A pair holds a twentieth of the orders at least.
func (p plant) sow(seed uint64) (orders []order, where map[int]int) {
	r := rand.New(rand.NewPCG(seed, uint64(slices.Index(plants, p))))
	for size := 0.0; size < .05; {
		where, size = map[int]int{}, 1
		for _, d := range r.Perm(len(shares) - 1)[:p.dimensions] {
			where[d] = r.IntN(len(shares[d]))
			size *= shares[d][where[d]]
		}
	}
	for i := range 2 * ordersEachMonth {
		o := order{month: i / ordersEachMonth, amount: float64(40 + r.IntN(121))}
		if p.skewed {
			o.amount = math.Ceil(60 * math.Exp(r.NormFloat64()))
		}
		inside := o.month == 1
		for d := range shares {
			o.values[d] = draw(r, shares[d])
			if value, planted := where[d]; planted && value != o.values[d] {
				inside = false
			}
		}
		if inside {
			o.amount = math.Round(o.amount * p.scale)
		}
		if !inside || r.Float64() < p.keep {
			orders = append(orders, o)
		}
	}
	return orders, where
}

// firstDriver searches orders with no engine, and gives the segment that explains most of the change.
func firstDriver(orders []order, kind string) map[int]int {
	a := &analysis{figure: figure{top: query.Expr{Op: query.Sum}}}
	switch kind {
	case "count":
		a.figure.top.Op = query.Count
	case "average":
		a.figure.bottom = &query.Expr{Op: query.Count}
	}
	for range shares {
		a.dimensions = append(a.dimensions, &dimension{clump: 1})
	}
	slices.SortFunc(orders, func(x, y order) int { return slices.Compare(x.values[:], y.values[:]) })
	var rows []catalog.Row
	for _, o := range orders {
		numbers := []float64{float64(o.month), o.amount, 1, o.amount * o.amount}
		if kind == "count" {
			numbers = []float64{float64(o.month), 1}
		}
		var row catalog.Row
		for _, value := range o.values {
			row = append(row, catalog.Value{Kind: catalog.KindInteger, Text: strconv.Itoa(value)})
		}
		for _, n := range numbers {
			row = append(row, catalog.Value{Kind: catalog.KindInteger, Text: strconv.Itoa(int(n))})
		}
		rows = append(rows, row)
	}
	s := a.newSearch(newCube(a.dimensions, rows, kind == "average"))
	found, most := map[int]int{}, 0.0
	for _, driver := range s.drivers() {
		if share := a.figure.contribution(driver.tally, s.whole) / a.figure.change(s.whole); share > most {
			found, most = map[int]int{}, share
			for i, d := range driver.dimensions {
				found[d] = int(number(s.values[d][driver.values[i]]))
			}
		}
	}
	return found
}

// To measure on other seeds: go test -v -run Planted . -first-seed 1000 -seeds 500
func TestPlantedChangesAreFound(t *testing.T) {
	t.Parallel()
	for _, p := range plants {
		var missed []string
		for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
			orders, where := p.sow(seed)
			if found := firstDriver(orders, p.figure); !maps.Equal(found, where) {
				missed = append(missed, fmt.Sprintf("seed %d: %v for %v", seed, found, where))
			}
		}
		right := int(*seeds) - len(missed)
		t.Logf("%-18s %d of %d %s", p.name, right, *seeds, strings.Join(missed[:min(len(missed), 3)], "; "))
		if float64(right) < p.least*float64(*seeds) {
			t.Errorf("%s: too many missed", p.name)
		}
	}
}
