package store

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"errors"
)

// Embeddings returns the remembered vector of each text, or nil where there is none.
func (s *Store) Embeddings(ctx context.Context, model string, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		digest := sha256.Sum256([]byte(text))
		var packed []byte
		err := s.db.QueryRowContext(ctx, "SELECT vector FROM embeddings WHERE model = ? AND digest = ?", model, digest[:]).Scan(&packed)
		if errors.Is(err, sql.ErrNoRows) {
			continue
		}
		if err != nil {
			return nil, err
		}
		vectors[i] = make([]float32, len(packed)/4)
		if _, err := binary.Decode(packed, binary.LittleEndian, vectors[i]); err != nil {
			return nil, err
		}
	}
	return vectors, nil
}

// AddEmbeddings remembers a vector for each text.
func (s *Store) AddEmbeddings(ctx context.Context, model string, texts []string, vectors [][]float32) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for i, text := range texts {
			digest := sha256.Sum256([]byte(text))
			packed, err := binary.Append(nil, binary.LittleEndian, vectors[i])
			if err != nil {
				return err
			}
			if _, err := tx.ExecContext(ctx, "REPLACE INTO embeddings VALUES (?, ?, ?)", model, digest[:], packed); err != nil {
				return err
			}
		}
		return nil
	})
}
