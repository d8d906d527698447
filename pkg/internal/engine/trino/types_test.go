package trino

import (
	"reflect"
	"testing"

	"flyquery/pkg/catalog"
)

const nestedType = `row("a, (B" decimal(4, 2), time date, interval day to second, m map(varchar(3), array(timestamp(3) with time zone)))`

func TestParseType(t *testing.T) {
	want := dataType{"ROW", []dataType{
		{name: "DECIMAL"}, {name: "DATE"}, {name: "INTERVAL DAY TO SECOND"},
		{"MAP", []dataType{{name: "VARCHAR"}, {"ARRAY", []dataType{{name: "TIMESTAMP WITH TIME ZONE"}}}}},
	}}
	if got := parseType(nestedType); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v", got)
	}
}

func FuzzParseType(f *testing.F) {
	for _, seed := range []string{nestedType, "array(", `row(")`, "map(,)"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, written string) {
		if parsed := parseType(written); (len(parsed.parts) > 0) && parsed.kind() != "nested" {
			t.Fatalf("%v has parts", parsed)
		}
	})
}

func TestAnUnconstrainedNumberIsANumber(t *testing.T) {
	for written, want := range map[string]catalog.Value{"1.50": {Kind: catalog.KindDecimal, Text: "1.50"}, "-Infinity": {Kind: catalog.KindFloat, Text: "-inf"}} {
		if got := parseType("number").value(written); got != want {
			t.Errorf("%s gave %+v", written, got)
		}
	}
}
