package render

import (
	"bytes"
	"html"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"flyquery/cmd/internal/resulttest"
	"flyquery/pkg/catalog"
)

func TestTextStaysTextInMarkdown(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(5, 6))
	pieces := strings.Split("*|_|`|~|[a](b)|![|]|<b>|&amp;|&#65;|&|\\|#|1.|-|+|>|$|x|é| |=", "|")
	reader := goldmark.New(goldmark.WithExtensions(extension.Table, extension.Strikethrough))
	for range 3000 {
		text := ""
		for range 1 + random.IntN(6) {
			text += pieces[random.IntN(len(pieces))]
		}
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		var page bytes.Buffer
		if err := reader.Convert([]byte(MarkdownText(text)), &page); err != nil || page.String() != "<p>"+html.EscapeString(text)+"</p>\n" {
			t.Fatalf("%q was written as %q, and read as %q", text, MarkdownText(text), &page)
		}
	}
	if got := cellText("unit_price at R&D, -5"); got != "unit_price at R&D, -5" {
		t.Errorf("harmless text became %q", got)
	}
}

func TestFormattedMarkdownHasLabelsUnitsAndTotals(t *testing.T) {
	t.Parallel()
	a := &catalog.Answer{TotalRows: 1, Result: resulttest.Of("month:date|net:decimal|share:float", "2024-07-01|-1200.5|0.125", "NULL|7|NULL")}
	a.Columns[1].Label, a.Columns[1].Unit, a.Columns[2].Unit.Kind = "Net sales", catalog.Unit{Kind: catalog.UnitMoney, Name: "EUR"}, catalog.UnitFraction
	var got strings.Builder
	const want = "| month | Net sales | share |\n| --- | ---: | ---: |\n| Jul 2024 | -€1,200.50 | 12.5% |\n|  | **€7.00** |  |\n"
	if err := FormattedMarkdown(&got, a, Of(a.Rows)); err != nil || got.String() != want {
		t.Errorf("got %q (%v)", got.String(), err)
	}
}
