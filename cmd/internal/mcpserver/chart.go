package mcpserver

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"flyquery/cmd/internal/chart"
	"flyquery/pkg/catalog"
	"flyquery/pkg/flyquery"
)

func (s *server) addChartTool() {
	add(s, tool{name: "chart", title: "Draw a chart", description: `Draws the result of a SELECT, or of a question in plain English, as a PNG image.
		Most kinds need a column of labels or dates, and one or more of amounts. A chart that would mislead is refused, with the reason.
		It writes no file: for that, the user runs flyquery sql or ask with --chart FILE.`}, s.chart)
}

type chartInput struct {
	SQL      string    `json:"sql,omitempty"`
	Question string    `json:"question,omitempty" jsonschema:"in place of sql"`
	Kind     chartKind `json:"kind,omitempty" jsonschema:"by default, the one that suits the rows"`
	Title    string    `json:"title,omitempty"`
}

func (s *server) chart(ctx context.Context, in chartInput) ([]mcp.Content, error) {
	answer, err := s.chartRows(ctx, in)
	if err != nil {
		return nil, err
	}
	content, err := s.jsonReply(describe(answer))
	if err != nil || !answer.Status.Answered() {
		return content, err
	}
	answer.Title, answer.ChartHint = cmp.Or(in.Title, answer.Title), cmp.Or(catalog.ChartHint(in.Kind), answer.ChartHint)
	drawn, err := chart.Of(answer, chart.Options{MaxBars: s.Settings.ChartFileBars, Setting: "FLYQUERY_CHART_FILE_BARS"})
	if err != nil {
		return nil, invalid("there is no chart: "+err.Error(), "")
	}
	var png bytes.Buffer
	if drawn.Picture(chart.FileFrame).WritePNG(ctx, &png) != nil {
		const width = 100
		return append(content, s.textReply("The image could not be drawn, most likely since its font lacks some letters, so here it is as text.\n"+ansi.Strip(drawn.Text(width)))...), nil
	}
	return append(content, &mcp.ImageContent{MIMEType: "image/png", Data: png.Bytes()}), nil
}

func (s *server) chartRows(ctx context.Context, in chartInput) (answer *catalog.Answer, err error) {
	limit := s.Settings.ChartFileRows
	switch {
	case (in.SQL == "") == (in.Question == ""):
		return nil, invalid("a chart is of one query or one question", "give sql or question, and not both")
	case in.SQL != "":
		answer, err = s.view.SQL(ctx, flyquery.SQLOptions{SQL: in.SQL, MaxRows: limit})
	default:
		answer, err = s.view.Ask(ctx, flyquery.AskOptions{Question: in.Question, MaxRows: limit})
	}
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(answer.Warnings, func(w catalog.Warning) bool { return w.Code == flyquery.WarningRowsWithheld }); i >= 0 {
		return nil, &flyquery.Error{Kind: flyquery.ErrorWithheld, Message: answer.Warnings[i].Message, Remedy: "the user can add --chart FILE to either"}
	}
	if answer.Truncated {
		return nil, &flyquery.Error{Kind: flyquery.ErrorLimit, Message: fmt.Sprintf("the result has more than the %d rows that a chart takes", limit), Remedy: "group it first"}
	}
	return answer, nil
}
