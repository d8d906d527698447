package ingest_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
)

// pools are values that a column might hold together. Most change their meaning with their company.
var pools = [][]string{
	{"1", "2.5", "1.125", "12.0", "-7", "", "N/A"},
	{"9007199254740993", "0.123456789", "1e-30", "3"},
	{"1.10", "1.2", "1.2.3", "007"},
	{"$10.00", "€5.50", "7.25", "($3.00)"},
	{"12.5%", "0.125", "20%"},
	{"1,250", "1.250", "3,5", "2.75", "1,000,000"},
	{"5.00 Cr", "4.00 Dr", "3.00"},
	{"+5", "(7)", "1E3", "2.5", "inf"},
	{"03/04/2024", "25/06/2024", "06/25/2024", "2024-01-05", "NA"},
	{"2024-01-05 10:00", "2024-01-05T10:00:00+02:00", "2024-01-05", "3. Mai 2024"},
	{"08:00:00", "37:30:00", "2:00 PM", "-"},
	{"true", "FALSE", "maybe", "null"},
	{"NA", "US", "", "20240105"},
}

func randomRows(random *rand.Rand) []string {
	rows := make([]string, 3+random.IntN(3))
	for i := range rows {
		rows[i] = fmt.Sprintf("row %c", 'a'+i)
	}
	for range 2 {
		pool := slices.Clone(pools[random.IntN(len(pools))])
		random.Shuffle(len(pool), func(i, j int) { pool[i], pool[j] = pool[j], pool[i] })
		pool = pool[:1+random.IntN(3)]
		for i := range rows {
			rows[i] += `,"` + pool[random.IntN(len(pool))] + `"`
		}
	}
	return rows
}

// values lists a table's own cells, with numbers in one form whatever their type.
func (b bench) values(table string) (cells []string) {
	load, err := b.space.BeginLoad(b.Context(), nil)
	b.must(err)
	defer load.Close()
	result, err := load.Run(b.Context(), "SELECT who, a, b FROM "+load.Catalog.Table(table).Storage, 0)
	b.must(err)
	for _, cell := range slices.Concat(result.Rows...) {
		if n, ok := new(big.Rat).SetString(cell.Text); ok && cell.Kind.Numeric() {
			cell.Text = "=" + n.RatString()
		}
		cells = append(cells, cell.Text)
	}
	return cells
}

func TestAppendingEqualsLoadingTogetherOrDoubts(t *testing.T) {
	t.Parallel()
	const seeds, header = 40, "who,a,b\n"
	compared := 0
	for seed := range uint64(seeds) {
		b, random := newBench(t), rand.New(rand.NewPCG(seed, 2))
		rows := randomRows(random)
		options := catalog.LoadOptions{HeaderRows: new(1), SkipFooter: new(0)}
		var doubt error
		var files []string
		for rest := rows; len(rest) > 0 && doubt == nil; {
			n := 1 + random.IntN(min(len(rest), len(rows)-1))
			files, rest = append(files, header+strings.Join(rest[:n], "\n")), rest[n:]
			_, doubt = b.try(request{Table: "split", Append: true, Strict: true, Load: options}, fmt.Sprintf("%d.csv", len(files)), files[len(files)-1])
		}
		if doubt != nil {
			if !strings.HasPrefix(doubt.Error(), "--strict refused") {
				t.Errorf("seed %d, %q: %v", seed, files, doubt)
			}
			continue
		}
		_, err := b.try(request{Load: options}, "whole.csv", header+strings.Join(rows, "\n"))
		b.must(err)
		if compared++; !slices.Equal(b.values("split"), b.values("whole")) {
			t.Errorf("seed %d, %q:\nappended %q\ntogether %q", seed, files, b.values("split"), b.values("whole"))
		}
	}
	if compared < seeds/4 {
		t.Errorf("only %d of %d tables were appended with no doubt", compared, seeds)
	}
}

func TestAppendingRemembersHowValuesWereWritten(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ first, then, codes, want string }{
		"another currency":   {"$10.00", "€5.50", "mixed_units unit_removed", "$10.00|€5.50"},
		"a fraction":         {"12.5%", "0.125", "mixed_units", "12.5%|0.125"},
		"the same currency":  {"$10.00", "$5", "unit_removed", "10.00|5.00"},
		"another date order": {"03/04/2024", "25/06/2024", "convention_differs", "2024-03-04|2024-06-25"},
		"a long integer":     {"9007199254740993", "0.123456", "", "9007199254740993.000000|0.123456"},
		"text":               {"1.2", "1.2.3", "spelling_lost", "1.2|1.2.3"},
		"markers, then":      {"N/A", "5", "", "|5"},
		"then markers":       {"5", "N/A", "missing_markers", "5|"},
		"a duration":         {"08:00:00", "37:30:00", "", "08:00:00|37:30:00"},
		"an offset":          {"2024-01-05 10:00", "2024-01-05 10:00+02", "converted_to_utc mixed_zones", "2024-01-05T10:00:00|2024-01-05T08:00:00"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			b, more := newBench(t), request{Table: "t", Append: true}
			_, err := b.try(more, "1.csv", "k,v\na,"+c.first)
			b.must(err)
			b.load(c.codes, more, "2.csv", "k,v\nb,"+c.then)
			above, below, _ := strings.Cut(c.want, "|")
			b.expect("t(k,v,source_file): a," + above + ",1.csv / b," + below + ",2.csv")
		})
	}
}

func TestAppendsShareTheirRows(t *testing.T) {
	t.Parallel()
	b, more := newBench(t), request{Table: "t", Append: true}
	var want []string
	for i := range 8 { // more than the snapshots that are kept
		if i == 4 { // its rows reach the shared table before the load is refused
			b.refuse("already stood", request{Table: "t", Append: true, Strict: true}, "again.csv", "n\n0\n")
		}
		b.load("", more, fmt.Sprintf("%d.csv", i), fmt.Sprintf("n\n%d\n", i))
		want = append(want, fmt.Sprintf("%d,%[1]d.csv", i))
	}
	b.expect("t(n,source_file): " + strings.Join(want, " / "))
	if found, err := b.space.Inspect(t.Context(), nil); err != nil || found.Orphans > 0 || len(found.DataFaults) > 0 {
		t.Errorf("the workspace is not sound: %+v, %v", found, err)
	}
}

func TestALargeTableBuildsOnItsProfile(t *testing.T) {
	t.Parallel()
	var large strings.Builder
	for i := range 200_000 {
		fmt.Fprintf(&large, "%d,%d,k%d\n", i, i, i%3)
	}
	b, more := newBench(t), request{Table: "t", Append: true}
	b.load("", more, "1.csv", "a,b,kind\n"+large.String())
	b.load("", more, "2.csv", "a,b,kind\n-5,7,new\n200000,,k0\n")
	known, err := b.space.Catalog(t.Context())
	b.must(err)
	table := known.Table("t")
	a, repeated, kind := table.Columns[0].Profile, table.Columns[1].Profile, table.Columns[2].Profile
	if table.Rows != 200_002 || !a.Unique || a.Min != "-5" || a.Max != "200000" || repeated.Unique || repeated.Nulls != 1 || !kind.Complete || len(kind.Values) != 4 || kind.Max != "new" {
		t.Errorf("%d rows, with the profiles\n%+v\n%+v\n%+v", table.Rows, a, repeated, kind)
	}
}

func TestManyFilesAsOneTable(t *testing.T) {
	t.Parallel()
	var files, want []string
	for i := range 40 {
		value := map[bool]string{false: "1", true: "2.5"}[i == 37]
		files = append(files, fmt.Sprintf("%d.csv", i), "n\n"+value+"\n")
		want = append(want, fmt.Sprintf("%s,%d.csv", map[bool]string{false: "1.0", true: "2.5"}[i == 37], i))
	}
	b := newBench(t)
	b.load("", request{Table: "t"}, files...)
	b.expect("t(n,source_file): " + strings.Join(want, " / "))
}
