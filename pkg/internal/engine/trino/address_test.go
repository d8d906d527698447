package trino

import (
	"strings"
	"testing"
)

func TestParseAddress(t *testing.T) {
	for raw, want := range map[string]string{
		"https://ana@Trino.Example:8443/Lake/sales/":      "https://ana@trino.example:8443/lake/sales",
		"http://trino.example?schema=sales&catalog=lake":  "http://trino.example/lake/sales",
		"https://ana%40corp@trino.example/lake/my%20shop": "https://ana%40corp@trino.example/lake/my%20shop",
	} {
		if got, err := ParseAddress(raw); err != nil || got.String() != want {
			t.Errorf("%s gave %s, %v", raw, got, err)
		}
	}
	for raw, saying := range map[string]string{
		"https://ana:hunter2@trino.example/lake/sales":         "FLYQUERY_TRINO_PASSWORD",
		"https://trino.example/lake/sales?accessToken=hunter2": "FLYQUERY_TRINO_TOKEN",
		"https://ana:hunter2%@trino.example/lake/sales":        "not a valid",
		"trino.example:8080/lake/sales":                        "not a valid",
		"https://trino.example/lake":                           "one catalog and one schema",
		"https://trino.example/lake/sales?schema=other":        "one catalog and one schema",
	} {
		if _, err := ParseAddress(raw); err == nil || !strings.Contains(err.Error(), saying) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s gave %v", raw, err)
		}
	}
}

// FuzzAddress checks that the stored form of an address names the same server and schema.
func FuzzAddress(f *testing.F) {
	f.Add("https://ana@trino.example:8443/lake/sales")
	f.Add("http://[::1]?catalog=a&schema=b%20c")
	f.Fuzz(func(t *testing.T, raw string) {
		address, err := ParseAddress(raw)
		if err != nil {
			return
		}
		if again, err := ParseAddress(address.String()); err != nil || again != address {
			t.Fatalf("%#v came back as %#v, %v", address, again, err)
		}
	})
}
