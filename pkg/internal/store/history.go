package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"strconv"

	"flyquery/pkg/catalog"
)

// Turn is a past question. Its rows are not kept.
type Turn struct {
	Answer catalog.Answer
	// State is what the ask flow needs to follow the question up.
	State []byte
}

// AddTurn records a question, and returns its id.
func (s *Store) AddTurn(ctx context.Context, turn Turn) (int, error) {
	turn.Answer.Rows = []catalog.Row{}
	doc, err := json.Marshal(turn.Answer)
	if err != nil {
		return 0, err
	}
	result, err := s.db.ExecContext(ctx, "INSERT INTO history (doc, state) VALUES (?, ?)", string(doc), turn.State)
	if err != nil {
		return 0, err
	}
	id, err := result.LastInsertId()
	return int(id), err
}

// Turns returns the last questions, newest first: at most limit, or all when it is 0.
func (s *Store) Turns(ctx context.Context, limit int) ([]Turn, error) {
	if limit == 0 {
		limit = -1
	}
	return s.turns(ctx, "ORDER BY id DESC LIMIT ?", limit)
}

// Turn returns one question. It fails with a *catalog.NotFoundError.
func (s *Store) Turn(ctx context.Context, id int) (Turn, error) {
	turns, err := s.turns(ctx, "WHERE id = ?", id)
	if err != nil {
		return Turn{}, err
	}
	if len(turns) == 0 {
		return Turn{}, &catalog.NotFoundError{Kind: "question id", Name: strconv.Itoa(id)}
	}
	return turns[0], nil
}

// LastAnswered returns the newest question that got its SQL, or nil.
func (s *Store) LastAnswered(ctx context.Context) (*Turn, error) {
	turns, err := s.turns(ctx, "WHERE doc ->> 'status' IN (?, ?) ORDER BY id DESC LIMIT 1", catalog.StatusOK, catalog.StatusRefinedOK)
	if len(turns) == 0 {
		return nil, err
	}
	return &turns[0], nil
}

func (s *Store) turns(ctx context.Context, clauses string, args ...any) ([]Turn, error) {
	scan := func(rows *sql.Rows, t *Turn) error {
		var id int
		var doc []byte
		if err := rows.Scan(&id, &doc, &t.State); err != nil {
			return err
		}
		t.Answer.Choices = []catalog.Choice{} // format 1 stored none
		err := json.Unmarshal(doc, &t.Answer)
		t.Answer.ID = id
		return err
	}
	return collect(ctx, s.db, scan, "SELECT id, doc, state FROM history "+clauses, args...)
}
