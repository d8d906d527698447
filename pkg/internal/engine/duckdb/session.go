package duckdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/engine"
	"flyquery/pkg/internal/text"
)

type session struct {
	*instance
	tables  []catalog.Table
	scratch string
	release func() error
	// The views now serve this query, which passed its check.
	current string
	checked engine.Checked
	overrun *overrun
}

func (s *session) Check(ctx context.Context, sql string) (engine.Checked, error) {
	if sql != "" && sql == s.current {
		return s.checked, nil
	}
	s.current = ""
	checked, err := onTime(ctx, s, func(ctx context.Context) (engine.Checked, error) { return s.bind(ctx, sql) })
	if err != nil {
		return engine.Checked{}, err
	}
	s.current, s.checked = sql, checked
	return checked, nil
}

func (s *session) bind(ctx context.Context, sql string) (checked engine.Checked, err error) {
	found, err := s.screen(ctx, sql)
	if err != nil {
		return checked, err
	}
	if checked.Tables, err = s.createViews(ctx, found); err != nil {
		return checked, err
	}
	checked.Columns, err = s.describe(ctx, sql)
	return checked, s.explain(ctx, err, engine.Binding)
}

// createViews gives each table that the query names a view of its snapshot.
// A column also goes by a former name, but only in a query that uses that
// name, so that SELECT * does not show it twice.
func (s *session) createViews(ctx context.Context, found *inspection) ([]string, error) {
	var names, made []string
	for _, r := range found.references {
		if slices.Contains(made, fold(r.spelling)) {
			continue
		}
		columns := []string{"*"}
		for _, c := range r.table.Columns {
			for _, former := range c.FormerNames {
				if found.names(former) && !slices.Contains(r.table.ColumnNames(), former) {
					columns = append(columns, text.QuoteName(c.Name)+" AS "+text.QuoteName(former))
				}
			}
		}
		err := s.exec(ctx, fmt.Sprintf("CREATE OR REPLACE TEMP VIEW %s AS SELECT %s FROM %s.main.%s",
			text.QuoteName(r.spelling), strings.Join(columns, ", "), attached, text.QuoteName(r.table.Storage)))
		if err != nil {
			return nil, s.explainMissing(ctx, err, r.table)
		}
		made = append(made, fold(r.spelling))
		if !slices.Contains(names, r.table.Name) {
			names = append(names, r.table.Name)
		}
	}
	return names, nil
}

func (s *session) Run(ctx context.Context, sql string, limit int) (catalog.Result, error) {
	checked, err := s.Check(ctx, sql)
	if err != nil {
		return catalog.Result{}, err
	}
	return onTime(ctx, s, func(ctx context.Context) (catalog.Result, error) {
		result, err := s.fetch(ctx, sql, checked.Columns, limit)
		return result, s.explain(ctx, err, engine.Running)
	})
}

// Close does not wait for a query that overran. That one still reads the file, so writers stay out until it ends.
func (s *session) Close() error {
	if s.overrun == nil {
		return errors.Join(s.disconnect(), os.RemoveAll(s.scratch))
	}
	go func() {
		<-s.overrun.finished
		_ = s.disconnect() // nobody is left to tell
	}()
	return os.RemoveAll(s.scratch)
}

// disconnect lets go of the database file, and keeps the scratch folder.
func (s *session) disconnect() (err error) {
	if s.instance != nil {
		err = s.close()
	}
	if s.release != nil {
		err = errors.Join(err, s.release())
	}
	s.instance, s.release = nil, nil
	return err
}
