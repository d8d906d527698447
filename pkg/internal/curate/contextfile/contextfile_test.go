package contextfile_test

import (
	"errors"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/curate/contextfile"
)

func shop() *catalog.Catalog {
	id := catalog.Column{Name: "id", Kind: catalog.KindInteger, Profile: catalog.Profile{Unique: true}}
	return &catalog.Catalog{Tables: []catalog.Table{
		{Name: "people", Columns: []catalog.Column{id}},
		{Name: "sales", Columns: []catalog.Column{id, {Name: "buyer", Kind: catalog.KindInteger}, {Name: "price", Kind: catalog.KindDecimal}}},
	}}
}

const whole = `version: 1
metrics:
  basket:
    expression: revenue / count(sales.*)
    draft: true
  revenue:
    expression: sum(sales.price)
    description: 'Gross: before tax'
    synonyms: [takings, turnover]
glossary:
  big sale:
    filter: sales.price > 100
examples:
  - question: dearest
    sql: |-
      SELECT max(price)
      FROM sales
relations:
  - from: sales.buyer
    to: people.id
    status: approved
tables:
  sales:
    description: One row a sale
    load:
      header_rows: 0
    columns:
      buyer:
        description: Who paid
        described_by: model
        personal: true
`

func apply(cat *catalog.Catalog, content string, partial bool) (*contextfile.Applied, error) {
	file, err := contextfile.Parse("team.yaml", []byte(content))
	if err != nil {
		return nil, err
	}
	file.Partial = partial
	return file.Apply(cat)
}

func TestAFileComesBackAsItWasApplied(t *testing.T) {
	cat := shop()
	if applied, err := apply(cat, whole, false); err != nil || len(applied.Edits) != 7 {
		t.Fatalf("%+v, %v", applied, err)
	}
	if exported, err := contextfile.Export(cat); err != nil || !strings.HasSuffix(string(exported), "\n"+whole) {
		t.Errorf("exported %s, %v", exported, err)
	}
	cat.Tables[1].Columns = cat.Tables[1].Columns[:2] // what a lost column broke stays, and is no fault of the file
	if applied, err := apply(cat, whole, false); err != nil || len(applied.Edits) != 0 {
		t.Errorf("again: %+v, %v", applied, err)
	}
	if applied, err := apply(cat, "version: 1", false); err != nil || len(applied.Edits) != 7 || len(cat.Metrics)+len(cat.Relations) > 0 {
		t.Errorf("emptying: %+v, %v", applied, err)
	}
}

func TestAPartialFileLeavesOutWhatWasNotLoaded(t *testing.T) {
	cat := shop()
	cat.Tables = cat.Tables[:1]
	applied, err := apply(cat, whole, true)
	if err != nil || strings.Join(applied.LeftOut, ", ") != "metric basket, metric revenue, term big sale" {
		t.Errorf("%+v, %v", applied, err)
	}
}

var faults = []struct {
	old, now string
	line     int
	says     string
}{
	{whole, "# nothing\n", 1, "empty"},
	{"version: 1", "version: 2", 1, "newer"},
	{"    draft: true", "    drafted: true", 5, "drafted is unknown"},
	{"    draft: true", "    draft: [1]", 5, "cannot read"},
	{"  revenue:", "  basket:", 6, "already defined"},
	{"sum(sales.price)", "sum(sales.cost)", 7, `unknown column "sales.cost"`},
	{"revenue / count(sales.*)", "basket + 1", 4, "defined by itself"},
	{"sales.price > 100", "sales.price", 12, "a filter is a condition"},
	{"big sale", "takings", 7, "already means"},
	{"to: people.id", "to: folk.id", 19, `unknown table "folk"`},
	{"status: approved", "status: fine", 19, "approved or rejected"},
	{"  sales:\n", "  sails:\n", 23, `unknown table "sails"`},
	{"header_rows: 0", "date_order: myd", 25, "myd"},
	{"      buyer:", "      seller:", 28, "unknown column"},
	{"personal: true", "personal: true\n---\nversion: 1", 32, "another follows"},
	{"    description: One", "\tdescription: One", 24, "character"},
}

func TestAFaultGivesItsLine(t *testing.T) {
	for _, c := range faults {
		_, err := apply(shop(), strings.Replace(whole, c.old, c.now, 1), false)
		if fault, ok := errors.AsType[*contextfile.Error](err); !ok || fault.Line != c.line || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%q: got %v; want line %d and %q", c.now, err, c.line, c.says)
		}
	}
}

func FuzzApply(f *testing.F) {
	f.Add(whole)
	for _, c := range faults {
		f.Add(strings.Replace(whole, c.old, c.now, 1))
	}
	f.Fuzz(func(t *testing.T, content string) {
		cat := shop()
		if _, err := apply(cat, content, false); err != nil {
			if _, placed := errors.AsType[*contextfile.Error](err); !placed {
				t.Fatalf("no line: %v", err)
			}
			return
		}
		exported, err := contextfile.Export(cat)
		if err != nil {
			t.Fatal(err)
		}
		if applied, err := apply(cat, string(exported), false); err != nil || len(applied.Edits) > 0 {
			t.Fatalf("its own export gave %+v, %v:\n%s", applied, err, exported)
		}
	})
}
