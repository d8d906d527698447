package pin

import (
	"strings"
	"testing"
	"time"

	"flyquery/pkg/internal/english"
)

func on(day string, params map[string]string) Values {
	today, _ := time.Parse(time.DateOnly, day)
	return Values{Calendar: english.Calendar{Today: today}, Params: params}
}

func TestWrittenSQLMovesWithItsQuestion(t *testing.T) {
	t.Parallel()
	saved := on("2024-04-10", map[string]string{"month": "2024-02", "city": "oslo", "least": "5"})
	later := on("2025-01-03", map[string]string{"month": "June 2024", "city": "O'Fallon", "least": "-2.5"})
	for _, c := range []struct{ question, sql, want string }{
		{"sales last month", "d >= DATE '2024-03-01' AND d < '2024-04-01'", "d >= DATE '2024-12-01' AND d < '2025-01-01'"},
		{"sales in {{month}}", "d BETWEEN '2024-02-01' AND '2024-02-29 23:59:59'", "d BETWEEN '2024-06-01' AND '2024-06-30 23:59:59'"},
		{"{{month}} against a year before", "m IN ('2024-02', '2023-02')", "m IN ('2024-06', '2023-06')"},
		{"sales last year, of 2019 models", "year(d) = 2023 AND model = 2019", "year(d) = 2024 AND model = 2019"},
		{"open for over 30 days", "d < '2024-03-11'", "d < '2024-12-04'"},
		{"overdue", "due < current_date", "due < DATE '2025-01-03'"},
		{"sales in March 2024", "d >= '2024-03-01' AND d < '2024-04-01'", "d >= '2024-03-01' AND d < '2024-04-01'"},
		{"sales last month\nMarch 2024 instead", "d >= '2024-03-01'", "d >= '2024-03-01'"},
		{"sales by next day delivery", "mode = 'Next Day'", "mode = 'Next Day'"},
		{"sales in {{city}} over {{least}}", "city = 'Oslo' AND round(n, 5) > 5", "city = 'O''Fallon' AND round(n, 5) > (-2.5)"},
	} {
		b := NewBinder(c.question, saved)
		pinned := b.SQL(c.sql)
		warnings, err := b.Check()
		if got, fault := later.SQL(pinned); got != c.want || err != nil || fault != nil || warnings != nil {
			t.Errorf("%s: %s gave %s (%v, %v, %v)", c.question, pinned, got, err, fault, warnings)
		}
	}
}

func TestAQueryThatWouldNotMoveIsRefusedOrWarnedOf(t *testing.T) {
	t.Parallel()
	values := on("2024-04-10", map[string]string{"city": "Oslo"})
	for question, sql := range map[string]string{"sales last month": "year(d) = 2024 AND month(d) = 3", "sales in {{city}}": "city_id = 7"} {
		b := NewBinder(question, values)
		b.SQL(sql)
		if _, err := b.Check(); err == nil {
			t.Errorf("%s was pinned to %s", question, sql)
		}
	}
	b := NewBinder("sales in the latest month", values)
	b.SQL("d >= '2023-11-01'")
	if warnings, err := b.Check(); err != nil || len(warnings) != 1 || !strings.Contains(warnings[0].Message, "2023-11-01") {
		t.Errorf("got %v, %v", warnings, err)
	}
}

func TestAParameterIsNeverSQL(t *testing.T) {
	t.Parallel()
	values := on("2024-04-10", map[string]string{"n": "1 OR true", "month": "July"})
	for _, sql := range []string{"n > {{n}}", "d > '{{start of month}}'", "x = '{{missing}}'"} {
		if got, err := values.SQL(sql); err == nil {
			t.Errorf("%s gave %s", sql, got)
		}
	}
}
