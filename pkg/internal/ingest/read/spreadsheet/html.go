package spreadsheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"flyquery/pkg/internal/ingest/read/infer"
)

// ReadHTML reads the tables of a web page, in UTF-8. One that holds another only lays the page out, and is passed over.
func ReadHTML(ctx context.Context, page io.Reader, deepest int, spend Spend) ([]Sheet, error) {
	r := &htmlReader{spend: spend}
	tokens := html.NewTokenizer(page)
	for tokens.Next() != html.ErrorToken {
		if err := cmp.Or(r.read(tokens.Token()), ctx.Err()); err != nil {
			return nil, err
		}
		if len(r.open) > deepest {
			return nil, fmt.Errorf("its tables are nested more than %d deep; FLYQUERY_MAX_JSON_DEPTH raises the limit", deepest)
		}
	}
	if err := tokens.Err(); !errors.Is(err, io.EOF) {
		return nil, err
	}
	if len(r.open) > 0 {
		return nil, errors.New("a table is not closed, as in a file that was cut short")
	}
	return r.sheets, nil
}

type htmlReader struct {
	spend  Spend
	sheets []Sheet
	open   []*htmlTable
	hidden bool // within a script or a style
}

type htmlTable struct {
	Sheet
	layout      bool
	merges      []merge
	row, column int
	covered     map[int]int // the last row that a cell above covers, by column
	inCell      bool
	cell        Cell
	stated      string // the number that Excel stores beside the text that it shows
	text        strings.Builder
}

func (r *htmlReader) read(token html.Token) error {
	opens := token.Type == html.StartTagToken || token.Type == html.SelfClosingTagToken
	isTag := opens || token.Type == html.EndTagToken
	switch {
	case isTag && (token.Data == "script" || token.Data == "style"):
		r.hidden = opens
	case opens && token.Data == "table":
		if len(r.open) > 0 {
			r.open[len(r.open)-1].layout = true
		}
		r.open = append(r.open, &htmlTable{covered: map[int]int{}})
	case len(r.open) == 0 || r.hidden:
	case token.Type == html.TextToken:
		r.open[len(r.open)-1].text.WriteString(strings.NewReplacer("\n", " ", "\r", " ", "\t", " ").Replace(token.Data))
	case isTag && token.Data == "table":
		return r.closeTable()
	case isTag:
		return r.open[len(r.open)-1].tag(token, opens, r.spend)
	}
	return nil
}

func (r *htmlReader) closeTable() error {
	t := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	err := cmp.Or(t.endCell(r.spend), t.repeatDown(t.merges, r.spend))
	if !t.layout {
		t.Name = cmp.Or(t.Name, "table "+strconv.Itoa(len(r.sheets)+1))
		r.sheets = append(r.sheets, t.Sheet)
	}
	return err
}

// tag allows for the closing tags of cells and rows being left out.
func (t *htmlTable) tag(token html.Token, opens bool, spend Spend) error {
	switch token.Data {
	case "br", "p", "div", "li":
		t.text.WriteByte('\n')
	case "caption":
		t.Name = t.takeText()
	case "tr", "td", "th":
		if err := t.endCell(spend); err != nil || !opens {
			return err
		}
		if token.Data == "tr" || t.row == 0 {
			t.row, t.column = t.row+1, 0
		}
		if token.Data != "tr" {
			return t.startCell(token, spend)
		}
	}
	return nil
}

func (t *htmlTable) startCell(token html.Token, spend Spend) error {
	attributes := map[string]string{}
	for _, a := range token.Attr {
		attributes[a.Key] = a.Val
	}
	for t.covered[t.column] >= t.row {
		t.column++
	}
	t.inCell, t.cell, t.stated = true, Cell{Column: t.column}, attributes["x:num"]
	t.column += min(count(attributes["colspan"], 1), 1000) // as browsers bound it
	if rows := count(attributes["rowspan"], 1); rows > 1 {
		t.merges = append(t.merges, merge{t.cell.Column, t.row, t.row + rows - 1})
		for column := t.cell.Column; column < t.column; column++ {
			t.covered[column] = t.row + rows - 1
		}
	}
	if t.column > mostColumns {
		return errOutside
	}
	return spend(int64(t.column))
}

func (t *htmlTable) endCell(spend Spend) error {
	if t.cell.Text = t.takeText(); !t.inCell {
		return nil
	}
	if t.inCell = false; len(infer.ParseAmount(t.cell.Text)) > 0 {
		t.cell.Kind = Written
		if t.stated != "" && !strings.HasPrefix(t.cell.Text, "00") && !strings.Contains(t.cell.Text, "%") {
			column := t.cell.Column
			t.cell = format{}.show(t.stated, false)
			t.cell.Column = column
		}
	}
	return t.put(t.row, t.cell, spend)
}

// takeText squeezes spaces and empty lines, as a browser does.
func (t *htmlTable) takeText() string {
	var lines []string
	for line := range strings.Lines(t.text.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	t.text.Reset()
	return strings.Join(lines, "\n")
}
