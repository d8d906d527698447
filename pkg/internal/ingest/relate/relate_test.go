package relate_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/ingest/relate"
	"flyquery/pkg/internal/workspace/workspacetest"
)

// tables reads "name: select list" as a table over the numbers i from 1 to 20.
func tables(specs ...string) []workspacetest.Table {
	all := make([]workspacetest.Table, len(specs))
	for i, spec := range specs {
		name, columns, _ := strings.Cut(spec, ": ")
		all[i] = workspacetest.Table{Name: name, Query: "SELECT " + columns + " FROM range(1, 21) r(i)"}
	}
	return all
}

func TestDetect(t *testing.T) {
	const few = "i % 7 + 1"
	for name, c := range map[string]struct {
		tables []string
		want   string
	}{
		"id after a table":     {[]string{"categories: i id", "dim_box: i id", "items: i id, " + few + " category_id, " + few + " id_box"}, "items.category_id = categories.id; items.id_box = dim_box.id"},
		"small integers alone": {[]string{"shops: i id, " + few + " staff_count, " + few + " no_of_items, " + few + " rating", "items: i id", "ratings: i id"}, ""},
		"roles": {[]string{"addresses: i address_id", "orders: i id, " + few + " billing_address_id, " + few + " legacy_address_id"},
			"orders.billing_address_id = addresses.address_id"},
		"tagged columns": {[]string{"customer: i c_custkey, 'x' c_name", "orders: i o_orderkey, " + few + " o_custkey"}, "orders.o_custkey = customer.c_custkey"},
		"abbreviation":   {[]string{"departments: i id", "teams: i id, " + few + " dept_no"}, "teams.dept_no = departments.id"},
		"people": {[]string{"employees: i id, nullif(i // 4, 0) reports_to", "accounts: i id, " + few + " sales_rep_id, nullif(i // 2, 0) parent_id"},
			"accounts.parent_id = accounts.id; accounts.sales_rep_id = employees.id; employees.reports_to = employees.id"},
		"one to one points to the owner": {[]string{"badges: i member_id, 1 x", "members: i member_id, 2 y", "lockers: i member_id, 3 z"},
			"badges.member_id = members.member_id; lockers.member_id = members.member_id"},
		"a key's name points nowhere": {[]string{"media_types: i media_type_id", "types: i id"}, ""},
		"half of a compound":          {[]string{"spaceships: i id", "subcategories: i id, 1 x", "trips: i id, " + few + " ship_id, " + few + " category_id"}, "trips.ship_id = spaceships.id"},
		"equal rivals":                {[]string{"cost_types: i id", "pay_types: i id, 1 x", "notes: i id, " + few + " type_id"}, ""},
		"its own kind of type":        {[]string{"note_types: i id", "pay_types: i id, 1 x", "notes: i id, " + few + " type_id"}, "notes.type_id = note_types.id"},
		"codes under any name":        {[]string{"ports: 'P-' || i locode", "trips: i id, 'P-' || (" + few + ") origin"}, "trips.origin = ports.locode"},
		"a copied label":              {[]string{"items: i id, 'n' || i \"name\"", "sales: " + few + " item_id, 'n' || (" + few + ") item_name"}, "sales.item_id = items.id"},
		"a few strays":                {[]string{"items: i id", "sales: if(i = 1, 99, i // 2) item_id"}, "sales.item_id = items.id"},
		"mostly strays":               {[]string{"items: i id", "sales: i // 2 * 5 item_id"}, ""},
		"a key that repeats":          {[]string{"items: least(i, 19) id", "sales: " + few + " item_id"}, ""},
		"text and numbers":            {[]string{"items: i::TEXT id", "sales: " + few + " item_id"}, ""},
		"two months of one table":     {[]string{"jan: i sale_id, 1 a, 2 b", "feb: i sale_id, 1 a, 2 b"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			cat, runner := open(t, c.tables...)
			if detect(t, runner, cat); usable(cat) != c.want {
				t.Errorf("got %q, want %q", usable(cat), c.want)
			}
		})
	}
}

func TestDecisionsAndIDsSurvive(t *testing.T) {
	cat, runner := open(t, "items: i id", "shops: i id, 1 x", "sales: i // 2 + 1 item_id, i // 3 + 1 shop_id")
	detect(t, runner, cat)
	cat.Relations[0].ID, cat.Relations[1].ID, cat.Relations[0].Status = 7, 8, catalog.RelationRejected
	before := slices.Clone(cat.Relations)
	if detect(t, runner, cat); !slices.Equal(cat.Relations, before) {
		t.Errorf("got %#v, want %#v", cat.Relations, before)
	}
}

type counter struct {
	engine.Runner
	queries int
}

func (c *counter) Run(ctx context.Context, sql string, limit int) (catalog.Result, error) {
	c.queries++
	return c.Runner.Run(ctx, sql, limit)
}

func TestProfilesSpareQueries(t *testing.T) {
	cat, runner := open(t, "items: i id", "shops: i + 100 id, 1 x", "sales: i // 2 + 1 item_id, i // 2 shop_id")
	counted := &counter{Runner: runner}
	if detect(t, counted, cat); counted.queries != 0 || usable(cat) != "sales.item_id = items.id" {
		t.Errorf("found %q with %d queries", usable(cat), counted.queries)
	}
}

// BenchmarkDetect shows the growth with the number of tables, each of which refers to two others.
func BenchmarkDetect(b *testing.B) {
	for _, size := range []int{50, 500} {
		cat := &catalog.Catalog{}
		name := func(i int) string { return fmt.Sprintf("k%c%ck", 'a'+i/26%26, 'a'+i%26) }
		for i := range size {
			table := catalog.Table{Name: name(i), Rows: 100}
			for j, column := range []string{"id", name(i/2) + "_id", name(i/3) + "_key", "owner_id", "amount", "code", "status", "size"} {
				profile := catalog.Profile{Min: "1", Max: "100", Distinct: 100, Unique: j == 0}
				table.Columns = append(table.Columns, catalog.Column{Name: column, Kind: catalog.KindInteger, Profile: profile})
			}
			cat.Tables = append(cat.Tables, table)
		}
		b.Run(fmt.Sprint(size, " tables"), func(b *testing.B) {
			for b.Loop() {
				detect(b, nil, cat)
			}
		})
	}
}

func open(t *testing.T, specs ...string) (*catalog.Catalog, engine.Runner) {
	t.Helper()
	load, err := workspacetest.New(t, tables(specs...)...).BeginLoad(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = load.Close() })
	return load.Catalog, load
}

func detect(t testing.TB, runner engine.Runner, cat *catalog.Catalog) {
	t.Helper()
	found, err := relate.Detect(t.Context(), runner, cat, relate.Options{ByStorage: true})
	if err != nil {
		t.Fatal(err)
	}
	found.Apply(cat)
}

func usable(cat *catalog.Catalog) string {
	var joins []string
	for _, r := range cat.Relations {
		if r.UsableAt(0.85, false) {
			joins = append(joins, r.String())
		}
	}
	slices.Sort(joins)
	return strings.Join(joins, "; ")
}
