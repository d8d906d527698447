package meaning_test

import (
	"bytes"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

const tanks = `opened,checked,tank,litres,capacity,fill,state,remark
2025-01-01,2025-03-01,A,10,100,10.0,on,12
2025-01-01,2025-03-01,B,20,50,40.0,off,dry
2025-01-02,2025-03-02,A,12,100,12.0,on,wet
2025-01-02,2025-03-02,B,25,50,50.0,??,7
`

func state(t *testing.T, w *flyquery.Workspace, name string, facts ...string) error {
	t.Helper()
	options := flyquery.AnnotateOptions{Name: name}
	for _, fact := range facts {
		words := strings.Fields(fact)
		options.Facts = append(options.Facts, catalog.Statement{Fact: words[0], Values: words[1:]})
	}
	_, err := w.Annotate(t.Context(), options)
	return err
}

func TestEveryFactCanBeStatedAndExported(t *testing.T) {
	t.Parallel()
	w := open(t)
	load(t, w, "tanks", tanks)
	must(t, state(t, w, "tanks", "row reading", "date checked", "key tank checked", "periods litres capacity"))
	must(t, state(t, w, "tanks.litres", "adds last", "concept quantity", "positive out", "missing 0"))
	must(t, state(t, w, "tanks.capacity", "adds once", "per tank", "currency_column state"))
	must(t, state(t, w, "tanks.fill", "ratio litres capacity"))
	must(t, state(t, w, "tanks.state", "yes on", "code currency"))
	must(t, state(t, w, "tanks.remark", "unit minutes", "holds number"))
	must(t, state(t, w, "tanks.tank", "entity vessel", "totals B", "role label"))
	must(t, state(t, w, "tanks.opened", "event filled"))
	_, err := w.SetCalendar(t.Context(), catalog.Statement{Fact: "time_zone", Values: []string{"Asia/Tokyo"}}, catalog.Statement{Fact: "week_start", Values: []string{"Sun"}})
	must(t, err)
	wanted := []string{
		`. row "reading"`, `. date "checked"`, `. rival_dates none`, `. key ["tank","checked"]`, `. totals [{"column":"tank","label":"B"}]`,
		`. entities [{"name":"vessel","key":"tank","columns":["capacity"]}]`,
		`. periods {"columns":["litres","capacity"],"labels":["litres","capacity"],"period":"period","kind":"text","measure":"tanks"}`,
		`litres adds {"rule":"last","per":["tank"]}`, `litres concept "quantity"`, `litres positive "out"`, `litres missing ["0"]`,
		`capacity adds {"rule":"once","per":["tank"]}`, `capacity unit {"kind":"money","column":"state"}`,
		`fill adds {"rule":"ratio","numerator":"litres","denominator":"capacity","scale":100}`,
		`state flag {"yes":["on"],"no":["off"]}`, `state role "flag"`, `state code "currency"`,
		`remark holds {"form":"number","notes":2}`, `remark unit {"kind":"duration","name":"minute"}`, `remark role "measure"`,
		`tank role "label"`, `opened event {"name":"filled"}`, `calendar time_zone "Asia/Tokyo"`, `calendar week_start 0`,
	}
	expect(t, known(t, w), wanted...)

	file, err := w.ExportContext(t.Context())
	must(t, err)
	other := open(t)
	load(t, other, "tanks", tanks)
	apply := func(file []byte) []catalog.Edit {
		edits, err := other.ApplyContext(t.Context(), flyquery.ApplyOptions{File: flyquery.ContextFile{Name: "context.yaml", Content: bytes.NewReader(file)}})
		must(t, err)
		return edits
	}
	apply(file)
	expect(t, known(t, other), wanted...)
	if edits := apply(file); len(edits) > 0 {
		t.Errorf("applying the file again made the edits %v", edits)
	}
	apply([]byte("version: 1\n"))
	expect(t, known(t, other), `. date "opened"`, `litres adds none`, `calendar time_zone none`)
}

func TestStatedFactsOutliveLoadsAndRenames(t *testing.T) {
	t.Parallel()
	w := open(t)
	load(t, w, "tanks", tanks)
	must(t, state(t, w, "tanks", "date checked"))
	must(t, state(t, w, "tanks.litres", "adds last", "per tank"))
	_, err := w.AddMetric(t.Context(), flyquery.MetricOptions{Metric: catalog.Metric{Name: "room", Expression: "max(capacity)", Date: "checked"}})
	must(t, err)
	renamed := strings.NewReplacer("checked", "checked_on", "tank", "tank_name", "litres", "litres_held").Replace(tanks)
	cat := load(t, w, "tanks", renamed)
	expect(t, cat, `. date "checked_on"`, `litres_held adds {"rule":"last","per":["tank_name"]}`)
	if date := cat.Metrics[0].Date; date != "tanks.checked_on" {
		t.Errorf("the metric's date is %s", date)
	}

	_, err = w.Restore(t.Context(), flyquery.RestoreOptions{Table: "tanks", Snapshot: 1})
	must(t, err)
	expect(t, known(t, w), `. date "checked"`, `litres adds {"rule":"last","per":["tank"]}`)

	_, err = w.Annotate(t.Context(), flyquery.AnnotateOptions{Name: "tanks", Unset: []string{"date"}})
	must(t, err)
	expect(t, known(t, w), `. date "opened"`, `. rival_dates ["checked"]`)
}

func TestAFactCanBeDenied(t *testing.T) {
	t.Parallel()
	w := open(t)
	expect(t, load(t, w, "tanks", tanks), `state missing ["??"]`)
	must(t, state(t, w, "tanks.state", "missing"))
	expect(t, load(t, w, "tanks", tanks+"2025-01-03,2025-03-03,A,1,100,1.0,on,5\n"), `state missing null`)
}

func TestAStatementThatCannotHoldIsRefused(t *testing.T) {
	t.Parallel()
	w := open(t)
	load(t, w, "tanks", tanks)
	for _, c := range [][3]string{
		{"tanks", "date litres", "litres holds no dates"},
		{"tanks", "date closed", `unknown column "tanks.closed"`},
		{"tanks", "adds sum", "adds is a fact of a column"},
		{"tanks.litres", "date opened", "date is a fact of a table"},
		{"tanks.litres", "adds first", "choose from sum, average, last"},
		{"tanks.litres", "adds ratio", "--ratio NUMERATOR,DENOMINATOR"},
		{"tanks.litres", "adds once", "--per COLUMN"},
		{"tanks.litres", "ratio capacity", "takes two columns, not 1"},
		{"tanks.litres", "unit furlongs", `the unit cannot be "furlongs"`},
		{"tanks.litres", "missing none", "cannot hold that"},
		{"tanks.tank", "adds sum", "tank holds no numbers"},
		{"tanks.state", "yes ON", "choose from on"},
		{"tanks.state", "colour red", `unknown fact "colour"`},
	} {
		if err := state(t, w, c[0], c[1]); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s %s: got %v, want %q", c[0], c[1], err, c[2])
		}
	}
	if stated := known(t, w).Tables[0].Stated; stated != nil {
		t.Errorf("%v was stored", stated)
	}
}
