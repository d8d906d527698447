package privacy_test

import (
	"fmt"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/privacy"
	"flyquery/pkg/settings"
)

func TestAnAnswerHidesTheLiteralsOfDefinitions(t *testing.T) {
	cat := *people
	cat.Terms = []catalog.Term{{Name: "boss", Filter: "people.email = 'Z@example.org' OR people.salary > 98765"}}
	const private = "SELECT id FROM people WHERE lower(email) LIKE '%z@example.org%' AND salary > 98765 AND id > 2024"
	got := privacy.New(settings.Default(), &cat).Answer(&catalog.Answer{
		SQL: private, Reading: "those who earn over 98,765", Summary: "Z@example.org", Assumptions: []string{"boss is z@example.org"},
		Result:   catalog.Result{Columns: []catalog.Field{{Name: "98765"}}},
		Warnings: []catalog.Warning{{Code: "guessed", Message: "over 98765"}},
		Choices: []catalog.Choice{
			{SQL: private, Reading: "over 98,765", Lessons: []catalog.Lesson{{Subject: "salary > 98765"}}},
			{SQL: "SELECT total FROM orders WHERE id > 5000", Reading: "late orders"},
		},
		Candidates: []catalog.Candidate{{SQL: private}},
	})
	if all := strings.ToLower(fmt.Sprint(*got)); strings.Contains(all, "example.org") || strings.Contains(all, "765") {
		t.Errorf("a model sees %s", all)
	}
	if want := "SELECT id FROM people WHERE lower(email) LIKE '%<hidden1>%' AND salary > '<hidden2>' AND id > 2024"; got.SQL != want {
		t.Errorf("got  %s\nwant %s", got.SQL, want)
	}
	if c := got.Choices[1]; c.Reading != "late orders" || !strings.HasSuffix(c.SQL, "5000") {
		t.Errorf("a choice with nothing private became %+v", c)
	}
}

func TestAFindingHidesThePersonalSideOfAJoin(t *testing.T) {
	cat := *people
	cat.Relations = []catalog.Relation{{FromTable: "orders", FromColumn: "id", ToTable: "people", ToColumn: "email"}}
	got := privacy.New(settings.Default(), &cat).Inspection(catalog.Inspection{Table: "orders", Findings: []catalog.DataFinding{
		{Code: "unmatched_values", Column: "id", Examples: []string{"z@example.org"}, Remedies: []catalog.Remedy{{Arguments: []string{"z@example.org"}}}},
		{Code: "outliers", Column: "total", Examples: []string{"4242"}},
	}})
	if all := fmt.Sprint(got); strings.Contains(all, "example.org") || !strings.Contains(all, "unmatched_values") || !strings.Contains(all, "4242") {
		t.Errorf("a model sees %s", all)
	}
}
