package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"time"

	"flyquery/pkg/catalog"
)

// Call is one call to a model, and what it served.
type Call struct {
	At      time.Time
	Purpose string // the flow, such as "ask" or "ingest"
	Subject string // the question, or the tables
	Usage   catalog.Usage
}

// AddCall records a call.
func (s *Store) AddCall(ctx context.Context, call Call) error {
	doc, err := json.Marshal(call.Usage)
	if err != nil {
		return err
	}
	_, err = s.db.ExecContext(ctx, "INSERT INTO calls (at, purpose, subject, doc) VALUES (?, ?, ?, ?)",
		call.At.UTC().Format(time.RFC3339), call.Purpose, call.Subject, string(doc))
	return err
}

// Calls returns the calls made at or after a time, oldest first.
func (s *Store) Calls(ctx context.Context, since time.Time) ([]Call, error) {
	scan := func(rows *sql.Rows, c *Call) (err error) {
		var at, doc string
		if err := rows.Scan(&at, &c.Purpose, &c.Subject, &doc); err != nil {
			return err
		}
		if c.At, err = time.Parse(time.RFC3339, at); err != nil {
			return err
		}
		return json.Unmarshal([]byte(doc), &c.Usage)
	}
	return collect(ctx, s.db, scan, "SELECT at, purpose, subject, doc FROM calls WHERE at >= ? ORDER BY id", since.UTC().Format(time.RFC3339))
}
