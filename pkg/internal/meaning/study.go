// Package meaning works out what tables mean, from their values and names, and
// applies what users have stated about them. The results are the facts of
// catalog.TableMeaning and catalog.ColumnMeaning.
//
// Each fact is first tried on a table's leading rows. One that changes how a
// number adds is then confirmed on the rest, by a query.
package meaning

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
	"flyquery/pkg/internal/text"
)

const (
	// SampleRows is how many leading rows a fact is tried on.
	SampleRows  = 1000
	sampleCells = 50_000  // so that a very wide table is as quick as a narrow one
	scanRows    = 250_000 // the most that a confirming query groups
)

// Runner runs a query, and returns at most limit rows, or all when limit is 0.
type Runner interface {
	Run(ctx context.Context, sql string, limit int) (catalog.Result, error)
}

// Source says where the rows are.
type Source struct {
	// Runner is nil to judge by names and profiles alone.
	Runner Runner
	// ByStorage says that the runner knows each table by its Storage, and not its Name.
	ByStorage bool
	// Remote says that nothing larger than a sample may be read.
	Remote bool
	// Samples holds, by table, leading rows that have been read already.
	Samples map[string][]catalog.Row
}

// Study works out the facts of the named tables, and of the calendar, in place. What was stated wins.
func Study(ctx context.Context, source Source, cat *catalog.Catalog, tables []string) error {
	splitter := english.NewSplitter(cat.Tables)
	for i := range cat.Tables {
		if t := &cat.Tables[i]; slices.Contains(tables, t.Name) && len(t.Columns) > 0 {
			if err := newStudy(source, cat, t, splitter).run(ctx); err != nil {
				return fmt.Errorf("work out what %s means: %w", t.Name, err)
			}
		}
	}
	findTimeZone(cat)
	return nil
}

// Adopt copies what Study found in a draft of the catalog to the catalog
// itself, for each table that still has the same rows.
func Adopt(cat, draft *catalog.Catalog, tables []string) {
	for _, name := range tables {
		t, studied := cat.Table(name), draft.Table(name)
		if t == nil || studied == nil || t.Storage != studied.Storage || !slices.Equal(t.ColumnNames(), studied.ColumnNames()) {
			continue
		}
		t.Meaning = studied.Meaning
		for i := range t.Columns {
			t.Columns[i].Meaning = studied.Columns[i].Meaning
		}
		Apply(t)
	}
	adopt(&cat.Calendar.FiscalYearStart, draft.Calendar.FiscalYearStart)
	adopt(&cat.Calendar.FiscalYearNamedByStart, draft.Calendar.FiscalYearNamedByStart)
	adopt(&cat.Calendar.TimeZone, draft.Calendar.TimeZone)
}

func adopt[T any](fact *catalog.Fact[T], found catalog.Fact[T]) {
	if fact.Basis != catalog.Stated {
		*fact = found
	}
}

// study is the work on one table.
type study struct {
	Source
	*catalog.Table
	calendar *catalog.Calendar
	spoken   string
	words    words
	fields   []*field
	sampled  int // how many rows each field's cells are
}

func newStudy(source Source, cat *catalog.Catalog, t *catalog.Table, splitter english.Splitter) *study {
	s := &study{Source: source, Table: t, calendar: &cat.Calendar}
	s.spoken, s.words = splitter.Table(t)
	for i := range t.Columns {
		f := &field{Column: &t.Columns[i]}
		f.spoken, f.words = splitter.Column(t, f.Column)
		if strings.HasSuffix(f.Header, "#") {
			f.words = append(f.words, "number")
		}
		s.fields = append(s.fields, f)
	}
	for _, r := range cat.Relations {
		if !r.Usable && !r.Detected() || r.Broken {
			continue
		}
		if f := s.field(r.FromColumn); r.FromTable == t.Name && f != nil {
			f.refers = true
		}
		if f := s.field(r.ToColumn); r.ToTable == t.Name && f != nil {
			f.referred = true
		}
	}
	return s
}

// run lists the steps, each of which may use the facts of those before it.
func (s *study) run(ctx context.Context) error {
	s.Meaning = catalog.TableMeaning{}
	for _, f := range s.fields {
		f.Meaning = catalog.ColumnMeaning{}
	}
	Apply(s.Table)
	if err := s.sample(ctx); err != nil {
		return err
	}
	for _, f := range s.fields {
		f.findPlaceholders()
		if err := s.findContent(ctx, f); err != nil {
			return err
		}
		f.findCode()
		s.findRole(f)
	}
	s.findKey()
	s.findEntities()
	s.findLabels()
	s.findEvents()
	s.findDate()
	s.findPeriods()
	s.findRatios()
	s.findLevels()
	if err := s.findRepeated(ctx); err != nil {
		return err
	}
	Apply(s.Table) // again, since a statement takes its details from what has been found
	s.nameRow()
	s.findConcepts()
	s.findUnits()
	s.findFiscalYear()
	return s.findTotals(ctx)
}

func (s *study) sample(ctx context.Context) error {
	const fewest = 50
	limit := max(fewest, min(SampleRows, sampleCells/len(s.fields)))
	rows, read := s.Samples[s.Name]
	if !read && s.Runner != nil {
		columns := make([]string, len(s.fields))
		for i, f := range s.fields {
			columns[i] = f.sql()
		}
		result, err := s.Runner.Run(ctx, fmt.Sprintf("SELECT %s FROM %s LIMIT %d", strings.Join(columns, ", "), s.sql(), limit), 0)
		if rows = result.Rows; err != nil {
			return err
		}
	}
	s.sampled = min(len(rows), limit)
	for _, row := range rows[:s.sampled] {
		for i, f := range s.fields {
			f.cells = append(f.cells, row[i].Text)
		}
	}
	return nil
}

// whole reports whether the sample is all of the table.
func (s *study) whole() bool { return !s.RowsAtLeast && int64(s.sampled) >= s.Rows }

// scannable reports whether there are rows beyond the sample, and they may be read.
func (s *study) scannable() bool { return s.Runner != nil && !s.Remote && !s.whole() }

func (s *study) sql() string {
	if s.ByStorage {
		return text.QuoteName(s.Storage)
	}
	return text.QuoteName(s.Name)
}

func (s *study) field(name string) *field {
	return first(s.fields, func(f *field) bool { return f.Name == name })
}

// own gives the words of a field's name, without stop words and those of the table's name.
func (s *study) own(f *field) words {
	return f.words.without(func(w string) bool { return s.words.has(w) || english.Is(w, english.Small) })
}

// strength orders the bases, weakest first.
var strength = []catalog.Basis{"", catalog.Guessed, catalog.Proposed, catalog.Shown, catalog.Stated}

// offer sets a fact, unless one at least as well founded is there, and reports whether it did.
func offer[T any](fact *catalog.Fact[T], value T, basis catalog.Basis, reason string) bool {
	if basis != catalog.Stated && slices.Index(strength, basis) <= slices.Index(strength, fact.Basis) {
		return false
	}
	*fact = catalog.Fact[T]{Value: value, Basis: basis, Reason: reason}
	return true
}

// guess offers a fact that rests on a name.
func guess[T any](fact *catalog.Fact[T], value T) { offer(fact, value, catalog.Guessed, "") }

// reguess puts a better guess in the place of an earlier one.
func reguess[T any](fact *catalog.Fact[T], value T) {
	unguess(fact)
	guess(fact, value)
}

func unguess[T any](fact *catalog.Fact[T]) {
	if fact.Basis == catalog.Guessed {
		*fact = catalog.Fact[T]{}
	}
}
