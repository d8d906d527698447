package warehousetest

import (
	"fmt"
	"strings"
	"testing"

	"flyquery/pkg/flyquery"
)

func TestAWhyOnTrino(t *testing.T) { whysAgree(t, server(t).plain+"/tpch/tiny") }

func TestAWhyOnDatabases(t *testing.T) {
	var rows []string
	for i := range 240 {
		priority, month, price := []string{"'it''s'", "'b'", "NULL"}[i%3], 6+i/120, 50+i%7
		if month == 7 && i%3 == 0 {
			price = 5
		}
		rows = append(rows, fmt.Sprintf("(%d, %d, '%c', %s, '1996-%02d-%02d', %d.25)", i, i%17, "FO"[i%2], priority, month, 1+i%120/4, price))
	}
	onEach(t, func(t *testing.T, d *database) {
		whysAgree(t, d.url(d.schema(t,
			"CREATE TABLE orders (orderkey INT PRIMARY KEY, custkey INT, orderstatus VARCHAR(9), orderpriority VARCHAR(9), orderdate DATE, totalprice DECIMAL(8,2))",
			"INSERT INTO orders VALUES "+strings.Join(rows, ", "))))
	})
}

// whysAgree compares a server's summaries with DuckDB's. It names the dimension, since the two may have profiled the columns differently.
func whysAgree(t *testing.T, address string) {
	remote := connect(t, address, patient())
	local := loadedWith(t, remote, patient())
	for _, figure := range []string{"total totalprice", "average totalprice", "number of different order custkey"} {
		question := flyquery.AskOptions{Question: "why did " + figure + " by orderpriority change in July 1996"}
		got, err := remote.Ask(t.Context(), question)
		must(t, err)
		want, err := local.Ask(t.Context(), question)
		must(t, err)
		if got.Summary != want.Summary || len(got.Rows) < 2 {
			t.Errorf("%s\nthe server: %s %v\nDuckDB: %s", question.Question, got.Summary, got.Clarification, want.Summary)
		}
	}
}
