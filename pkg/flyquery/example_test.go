package flyquery_test

import (
	"context"
	"fmt"

	"flyquery/pkg/flyquery"
)

func Example() {
	ctx := context.Background()
	w, err := flyquery.Open(ctx, flyquery.Options{Temporary: true})
	if err != nil {
		panic(err)
	}
	defer w.Close()

	if _, err := w.Ingest(ctx, flyquery.IngestOptions{Paths: []string{"../../examples/bookstore/data"}}); err != nil {
		panic(err)
	}
	answer, err := w.Ask(ctx, flyquery.AskOptions{Question: "number of orders by channel"})
	if err != nil {
		panic(err)
	}
	fmt.Println(answer.Status, answer.AnsweredBy)
	for _, row := range answer.Rows {
		fmt.Println(row[0].Text, row[1].Text)
	}
	// Output:
	// OK planner
	// web 372
	// store 204
	// phone 64
}
