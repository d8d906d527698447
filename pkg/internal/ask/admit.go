package ask

import "context"

// Admit returns the error with which Ask would refuse a request outright. It reads no data, and calls no model.
func (f *Flow) Admit(ctx context.Context, req Request) error { return f.begin(req).admit(ctx) }
