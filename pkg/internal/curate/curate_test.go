package curate

import (
	"slices"
	"strings"
	"testing"

	"flyquery/pkg/catalog"
)

// shop is a catalog with one of each thing that a user can teach.
type shop struct {
	*testing.T
	cat *catalog.Catalog
}

func newShop(t *testing.T) shop {
	t.Helper()
	id := catalog.Column{Name: "id", Kind: catalog.KindInteger, Profile: catalog.Profile{Unique: true}}
	s := shop{t, &catalog.Catalog{Tables: []catalog.Table{
		{Name: "customers", Snapshot: 1, Columns: []catalog.Column{id, {Name: "region", Kind: catalog.KindText}}},
		{Name: "orders", Snapshot: 1, Columns: []catalog.Column{
			id, {Name: "buyer", Kind: catalog.KindInteger}, {Name: "amt", Kind: catalog.KindDecimal}, {Name: "status", Kind: catalog.KindText},
			{Name: "placed", Kind: catalog.KindDate}, {Name: "paid", Kind: catalog.KindDate},
		}},
	}}}
	s.does(AddMetric(s.cat, catalog.Metric{Name: "revenue", Expression: "sum(amt)", Synonyms: []string{"turnover"}}, ""))
	s.does(AddTerm(s.cat, catalog.Term{Name: "big", Filter: "amt > 100"}, ""))
	s.does(AddExample(s.cat, catalog.Example{Question: "Largest order?", SQL: "SELECT max(amt) FROM orders"}))
	return s
}

func (s shop) does(edit catalog.Edit, err error) catalog.Edit {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
	return edit
}

func (s shop) definitionsAre(want ...string) {
	s.Helper()
	if got := []string{s.cat.Metrics[0].Expression, s.cat.Terms[0].Filter, s.cat.Examples[0].SQL}; !slices.Equal(got, want) {
		s.Errorf("the definitions are %q, want %q", got, want)
	}
}

func TestADefinitionThatCannotWorkIsRefused(t *testing.T) {
	t.Parallel()
	metric := func(name, expression string) func(*catalog.Catalog) (catalog.Edit, error) {
		return func(cat *catalog.Catalog) (catalog.Edit, error) {
			return AddMetric(cat, catalog.Metric{Name: name, Expression: expression}, "")
		}
	}
	term := func(term catalog.Term) func(*catalog.Catalog) (catalog.Edit, error) {
		return func(cat *catalog.Catalog) (catalog.Edit, error) { return AddTerm(cat, term, "") }
	}
	for cause, change := range map[string]func(*catalog.Catalog) (catalog.Edit, error){
		"sums up rows":             metric("m", "amt * 2"),
		"inside an aggregate":      metric("m", "sum(amt) + buyer"),
		"text":                     metric("m", "sum(status)"),
		"weight":                   metric("m", "sum(weight)"),
		"already means the metric": metric("Turnover", "max(amt)"),
		"cannot be a name":         metric("\x1b", "max(amt)"),
		"cannot hold an aggregate": term(catalog.Term{Name: "t", Filter: "sum(amt) > 1"}),
		"customers.id, orders.id":  term(catalog.Term{Name: "t", Means: "id"}),
		"needs a definition":       term(catalog.Term{Name: "t"}),
	} {
		if _, err := change(newShop(t).cat); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}

func TestRedefiningKeepsTheRestAndRepeatingChangesNothing(t *testing.T) {
	t.Parallel()
	s, paid := newShop(t), catalog.Metric{Name: "Revenue", Expression: "sum(amt) FILTER (WHERE status = 'paid')"}
	if edit := s.does(AddMetric(s.cat, paid, "")); edit.Action != catalog.Updated || !strings.Contains(edit.Detail, "it was sum(orders.amt)") {
		t.Errorf("redefined: %+v", edit)
	}
	if s.does(AddMetric(s.cat, paid, "")).Changed || len(s.cat.Metrics) != 1 || !slices.Equal(s.cat.Metrics[0].Synonyms, []string{"turnover"}) {
		t.Errorf("repeated: %+v", s.cat.Metrics)
	}
	if s.does(AddExample(s.cat, catalog.Example{Question: "largest  ORDER", SQL: "SELECT 1"})); len(s.cat.Examples) != 1 || s.cat.Examples[0].SQL != "SELECT 1" {
		t.Errorf("another spelling of a question: %+v", s.cat.Examples)
	}
}

func TestAMetricStaysWhileAnotherUsesIt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.does(AddMetric(s.cat, catalog.Metric{Name: "tax", Expression: "revenue * 0.2"}, ""))
	if _, err := RemoveMetric(s.cat, "revenue"); err == nil || !strings.Contains(err.Error(), "metric tax") {
		t.Errorf("got %v", err)
	}
	s.does(RemoveMetric(s.cat, "tax"))
	if s.does(RemoveMetric(s.cat, "revenue")); len(s.cat.Metrics) > 0 {
		t.Errorf("left %+v", s.cat.Metrics)
	}
}

func TestARenameIsFollowedAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	orders := s.cat.Table("orders")
	orders.Column("amt").Name = "amount"
	s.cat.Changes = []catalog.SchemaChange{{
		ID: 1, Table: "orders", Snapshot: 1, Change: catalog.ChangeRenamedCandidate, Column: "amt", NewColumn: "amount",
		Notes: catalog.Notes{Synonyms: []string{"takings"}, Personal: true},
	}}
	s.does(Confirm(s.cat, 1, ""))
	s.definitionsAre("sum(orders.amount)", "orders.amount > 100", "SELECT max(amount) FROM orders")
	if c := orders.Column("amt"); c == nil || c.Name != "amount" || !slices.Contains(c.Synonyms, "takings") {
		t.Errorf("the old name finds %+v", c)
	}
	rejected := s.does(RejectRename(s.cat, 1))
	s.definitionsAre("sum(orders.amt)", "orders.amt > 100", "SELECT max(amt) FROM orders")
	if c := orders.Column("amount"); len(c.Synonyms) > 0 || !c.Personal || len(rejected.Warnings) != 1 {
		t.Errorf("after the rejection: %+v, %v", c.Notes, rejected.Warnings)
	}
}

func TestDroppingATableNamesWhatItBreaks(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	if warnings := Drop(s.cat, "customers"); len(warnings) > 0 {
		t.Errorf("nothing uses customers, but: %v", warnings)
	}
	if warnings := Drop(s.cat, "orders"); len(warnings) != 1 || !strings.Contains(warnings[0].Message, "metric revenue, term big, example") {
		t.Errorf("got %v", warnings)
	}
}

func TestAUsersJoinPointsAtTheKeyAndReplacesAGuess(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.cat.Relations = []catalog.Relation{{
		ID: 1, FromTable: "orders", FromColumn: "buyer", ToTable: "orders", ToColumn: "id", Kind: catalog.RelationHeuristic, Status: catalog.RelationProposed,
	}}
	r, err := NewRelation(s.cat, "customers.id", "orders.buyer")
	if err != nil {
		t.Fatal(err)
	}
	Approve(s.cat, r)
	if again := Approve(s.cat, r); again.Changed || len(s.cat.Relations) != 1 || s.cat.Relations[0].String() != "orders.buyer = customers.id" {
		t.Errorf("%+v, and %v", again, s.cat.Relations)
	}
}

func TestALessonIsStoredWithTheCommandThatUndoesIt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, c := range []struct {
		kind                 catalog.LessonKind
		subject, value, undo string
	}{
		{catalog.LearnSynonym, "orders.amt", "takings", "glossary remove takings"},
		{catalog.LearnFilter, "orders.amt > 500", "big", "glossary add big --filter orders.amt > 100"},
		{catalog.LearnDate, "orders", "placed", "tables annotate orders --unset date"},
		{catalog.LearnDate, "revenue", "paid", "metrics add revenue sum(orders.amt) --date orders.placed"},
		{catalog.LearnAdds, "orders.amt", "average", "tables annotate orders.amt --unset adds"},
	} {
		memory, err := Learn(s.cat, catalog.Lesson{Kind: c.kind, Subject: c.subject, Value: c.value})
		if undo := strings.Join(memory.Undo, " "); err != nil || undo != c.undo {
			t.Errorf("%v: %v, undone by %q", c, err, undo)
		}
	}
	orders := s.cat.Table("orders")
	got := []string{s.cat.Term("takings").Means, s.cat.Term("big").Filter, orders.Meaning.Date.Value, s.cat.Metrics[0].Date, string(orders.Column("amt").Meaning.Adds.Value.Rule)}
	if want := []string{"orders.amt", "orders.amt > 500", "placed", "orders.paid", "average"}; !slices.Equal(got, want) {
		t.Errorf("learnt %q, want %q", got, want)
	}
}
