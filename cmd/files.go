package cmd

import (
	"context"
	"errors"

	"flyquery/pkg/flyquery"
)

// loadFiles fills the temporary workspace of --file.
func (a *app) loadFiles(context.Context, *flyquery.Workspace) error {
	return errors.ErrUnsupported
}
