// Package values looks up stored text without scanning the data.
package values

import "context"

// Match is a stored value, and the column that holds it.
type Match struct {
	Table, Column string
	Value         string // as it is stored
	Key           string // text.Fold of Value
}

// Index finds the values of those text columns whose profile is Indexed, and
// the sampled values of others. Its arguments are folded with text.Fold.
type Index interface {
	// Equal returns the values whose key is one of keys.
	Equal(ctx context.Context, keys []string) ([]Match, error)
	// Starting returns at most limit values whose key starts with prefix, in the order of their keys.
	Starting(ctx context.Context, prefix string, limit int) ([]Match, error)
	// Containing returns at most limit values whose key holds these whole words. It reads the whole index, unless some word is in no value.
	Containing(ctx context.Context, words string, limit int) ([]Match, error)
}

// Column is the distinct values of one text column, to be indexed.
type Column struct {
	Storage string // of its table's snapshot
	Name    string
	Values  []string
}
