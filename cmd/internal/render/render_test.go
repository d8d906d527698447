package render

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"flyquery/cmd/internal/resulttest"
	"flyquery/pkg/catalog"
)

func TestEachFormatKeepsEveryValue(t *testing.T) {
	result := resulttest.Of("a:text|a:decimal|j:nested", "x,\"y\"\nz|12345678901234567890.10|{\n\"k\": 1}", "NULL|NULL|NULL")
	const first, second = `{"a":"x,\"y\"\nz","a_2":12345678901234567890.10,"j":{"k": 1}}`, `{"a":null,"a_2":null,"j":null}`
	for format, want := range map[Format]string{
		CSV:      "a,a,j\n\"x,\"\"y\"\"\nz\",12345678901234567890.10,\"{\n\"\"k\"\": 1}\"\n,,\n",
		JSONL:    first + "\n" + second + "\n",
		JSON:     "[\n" + first + ",\n" + second + "\n]\n",
		Markdown: "| a | a | j |\n| --- | --- | --- |\n| x,\"y\"<br>z | 12345678901234567890.10 | {<br>\"k\": 1} |\n|  |  |  |\n",
	} {
		var got strings.Builder
		if err := Rows(&got, format, result.Columns, Of(result.Rows)); err != nil || got.String() != want {
			t.Errorf("%s: got %q (%v), want %q", format, got.String(), err, want)
		}
	}
}

func TestALoneNullIsNoBlankLine(t *testing.T) {
	result := resulttest.Of("a:text", "x", "NULL", "y")
	var got strings.Builder
	if err := Rows(&got, CSV, result.Columns, Of(result.Rows)); err != nil || got.String() != "a\nx\n\"\"\ny\n" {
		t.Errorf("got %q (%v)", got.String(), err)
	}
}

func TestAnAnswerTakesItsRowsAndLateWarningsFromTheSource(t *testing.T) {
	result := resulttest.Of("n:float", "1.5", "nan", "inf")
	answer := &catalog.Answer{Question: `"rows":[ in a question`, Result: catalog.Result{Columns: result.Columns}}
	rows := WarnOfNonFinite(Of(result.Rows), func(w catalog.Warning) { answer.Warnings = append(answer.Warnings, w) })
	var got strings.Builder
	if err := Answer(&got, answer, rows); err != nil || !json.Valid([]byte(got.String())) {
		t.Fatalf("got %s (%v)", got.String(), err)
	}
	for _, want := range []string{`"rows":[[1.5],[null],[null]]`, `"warnings":[{"code":"non_finite"`, `"assumptions":[]`, `"usage":[]`} {
		if strings.Count(got.String(), want) != 1 {
			t.Errorf("want one %s in %s", want, got.String())
		}
	}
}

func TestAnAnswerWhoseRowsFailSaysSo(t *testing.T) {
	broken := errors.New("the disk is full")
	var got strings.Builder
	err := Answer(&got, &catalog.Answer{Status: catalog.StatusOK}, func(each func(catalog.Row) error) error {
		return errors.Join(each(catalog.Row{{}}), broken)
	})
	var read catalog.Answer
	if !errors.Is(err, broken) || json.Unmarshal([]byte(got.String()), &read) != nil || !read.Truncated || read.Error != broken.Error() {
		t.Errorf("got %s (%v)", got.String(), err)
	}
}
