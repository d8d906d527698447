package connect

import (
	"context"

	"flyquery/pkg/catalog"
	"flyquery/pkg/event"
	"flyquery/pkg/internal/ingest/relate"
)

// relate finds joins with bounded reads. If the server fails one of those, the
// known joins stay as they are, and the tables are connected all the same.
func (f Flow) relate(ctx context.Context, draft *catalog.Catalog) (joins, error) {
	f.Events.Emit(event.Started{Stage: "relate"})
	session, err := f.Server.Open(ctx, draft.Tables)
	if err != nil {
		return joins{}, err
	}
	defer session.Close()
	found, err := relate.Detect(ctx, session, draft, relate.Options{SampleRows: f.Settings.ServerSampleRows, KeyRows: f.Settings.ServerKeyRows})
	if queryFault(err) {
		message := "joins were not detected (" + err.Error() + "); `flyquery relations add` states one"
		return joins{skipped: []catalog.Warning{{Code: "joins_not_detected", Message: message}}}, nil
	}
	return joins{Findings: found}, err
}
