package mcpserver

import (
	"cmp"
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"flyquery/pkg/flyquery"
)

const defaultRows = 100

func (s *server) addQueryTools() {
	add(s, tool{name: "ask", title: "Ask in plain English", description: `Answers a question in plain English with flyquery's own planner, which follows
		the user's metrics, terms and approved examples. It returns the rows, their SQL, and a reading to check against the question. When the question
		can be read in several ways, the status is DECLINED and there are choices: show them to the user, then call again with after and pick.
		When it is DECLINED with no choices, write the query yourself.`}, s.ask)
	add(s, tool{name: "query_metrics", title: "Query metrics", description: `Computes metrics that the user has defined, grouped and filtered as you say.
		flyquery chooses the joins and keeps them from inflating a sum, so prefer this to SQL wherever search_schema lists a metric that fits.`}, s.queryMetrics)
	add(s, tool{name: "run_sql", title: "Run a SELECT", description: `Runs one SELECT on the workspace's tables, in the dialect that search_schema names.
		Nothing can be written, and no file read. Plain slips, such as a value in the wrong case, are mended, and the query is audited for mistakes
		such as summing a balance; the warnings tell of both. A query that may read a personal column, as * can, is checked but not run.`}, s.runSQL)
}

func (s *server) rows(asked int) int { return min(cmp.Or(asked, defaultRows), s.MaxRows) }

type askInput struct {
	Question string `json:"question,omitempty" jsonschema:"such as: revenue by month in 2024. Leave it out with pick"`
	After    int    `json:"after,omitempty" jsonschema:"the id of an earlier reply of ask, to follow it up or pick one of its choices"`
	Pick     int    `json:"pick,omitempty" jsonschema:"the number of a choice, from 1"`
	MaxRows  int    `json:"max_rows,omitempty" jsonschema:"100 by default"`
}

func (s *server) ask(ctx context.Context, in askInput) (_ []mcp.Content, err error) {
	options := flyquery.AskOptions{Question: in.Question, Pick: in.Pick, MaxRows: s.rows(in.MaxRows)}
	switch {
	case in.Pick == 0 && in.Question == "":
		return nil, invalid("there is nothing to answer", "give a question, or after and pick")
	case in.Pick != 0 && in.After == 0:
		return nil, invalid("a pick needs the reply that offered the choices", "give its id as after")
	case in.After != 0:
		if options.After, err = s.answers.find(in.After); err != nil {
			return nil, err
		}
	}
	answer, err := s.view.Ask(ctx, options)
	if err != nil {
		return nil, err
	}
	answer.ID = s.answers.keep(answer)
	return s.answerReply(answer)
}

type metricsInput struct {
	Metrics    []string    `json:"metrics" jsonschema:"names of metrics"`
	GroupBy    []dimension `json:"group_by,omitempty"`
	Filters    []filter    `json:"filters,omitempty" jsonschema:"all of them must hold"`
	Terms      []string    `json:"terms,omitempty" jsonschema:"glossary terms whose filters apply too"`
	OrderBy    string      `json:"order_by,omitempty" jsonschema:"a metric, or a column of group_by"`
	Descending bool        `json:"descending,omitempty"`
	Limit      int         `json:"limit,omitempty" jsonschema:"keep the first so many, as in the top 5"`
	MaxRows    int         `json:"max_rows,omitempty" jsonschema:"100 by default"`
}

type dimension struct {
	Column string `json:"column" jsonschema:"table.column"`
	Grain  grain  `json:"grain,omitempty" jsonschema:"for a date"`
}

type filter struct {
	Column   string   `json:"column" jsonschema:"table.column, or a metric"`
	Operator operator `json:"operator"`
	Values   []string `json:"values,omitempty" jsonschema:"as text, with dates as YYYY-MM-DD"`
}

func (s *server) queryMetrics(ctx context.Context, in metricsInput) ([]mcp.Content, error) {
	q := flyquery.MetricQuery{
		Metrics: in.Metrics, Terms: in.Terms, OrderBy: in.OrderBy, Descending: in.Descending, Limit: in.Limit, MaxRows: s.rows(in.MaxRows),
	}
	for _, d := range in.GroupBy {
		q.GroupBy = append(q.GroupBy, flyquery.Dimension{Column: d.Column, Grain: string(d.Grain)})
	}
	for _, f := range in.Filters {
		q.Filters = append(q.Filters, flyquery.Filter{Column: f.Column, Operator: string(f.Operator), Values: f.Values})
	}
	answer, err := s.view.Metrics(ctx, q)
	if err != nil {
		return nil, err
	}
	return s.answerReply(answer)
}

type sqlInput struct {
	SQL     string `json:"sql"`
	MaxRows int    `json:"max_rows,omitempty" jsonschema:"100 by default"`
}

func (s *server) runSQL(ctx context.Context, in sqlInput) ([]mcp.Content, error) {
	answer, err := s.view.SQL(ctx, flyquery.SQLOptions{SQL: in.SQL, MaxRows: s.rows(in.MaxRows)})
	if err != nil {
		return nil, err
	}
	return s.answerReply(answer)
}
