package flyquery

import (
	"context"

	"flyquery/pkg/internal/text"
	"flyquery/pkg/settings"
)

// WithModel returns the same workspace with other settings for its models and
// for who answers. The two share their files: closing either closes both.
func (w *Workspace) WithModel(models settings.Models, asking settings.Asking) (*Workspace, error) {
	s := w.settings
	s.Models, s.Asking = models, asking
	changed := newWorkspace(w.space, s)
	if _, err := changed.agents(); err != nil {
		return nil, err
	}
	return changed, nil
}

// StoredValue is a value of a text column.
type StoredValue struct{ Table, Column, Value string }

// Values returns at most limit stored values that start with a prefix, whatever
// their case and accents. It reads an index, never the data.
func (w *Workspace) Values(ctx context.Context, prefix string, limit int) ([]StoredValue, error) {
	c, err := w.space.Catalog(ctx)
	if err != nil {
		return nil, err
	}
	// A trailing space means that the word is complete, but Fold would drop it. A letter added after it keeps it.
	key := text.Fold(prefix + "x")
	matches, err := w.space.Values(c.Tables).Starting(ctx, key[:len(key)-1], limit)
	found := make([]StoredValue, len(matches))
	for i, m := range matches {
		found[i] = StoredValue{m.Table, m.Column, m.Value}
	}
	return found, err
}
