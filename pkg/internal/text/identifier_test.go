package text_test

import (
	"strings"
	"testing"

	"flyquery/pkg/internal/text"
)

func TestNameWords(t *testing.T) {
	for name, want := range map[string]string{
		"SupportRepID2": "support rep id 2", "HTTPCode": "http code", "userIDs": "user ids", "Coût_unité (€)": "cout unite", "": "",
	} {
		if got := strings.Join(text.NameWords(name), " "); got != want {
			t.Errorf("NameWords(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestAbbreviates(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"cust", "customer"}: true, {"dept", "department"}: true, {"qty", "quantity"}: true,
		{"cost", "customer"}: false, {"date", "department"}: false, {"id", "id"}: false, {"mt", "amount"}: false,
	} {
		if got := text.Abbreviates(pair[0], pair[1]); got != want {
			t.Errorf("Abbreviates(%q) = %v", pair, got)
		}
	}
}
