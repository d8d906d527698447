package meaning

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"flyquery/pkg/catalog"
)

// The facts that other code asks for by name.
const (
	factAdds   = "adds"
	factPer    = "per"
	factRatio  = "ratio"
	factEntity = "entity"
	factTotals = "totals"
	factAccept = "accept"
)

// statable is a fact that a user can state.
type statable struct {
	name    string
	count   int      // of its values; 0 for any
	choices []string // what a value may be
	columns bool     // the values name columns
	check   func(subject) error
	set     func(subject)
}

// subject is a statement, with the table and column that it is about. With no values, it denies the fact.
type subject struct {
	table  *catalog.Table
	column *catalog.Column
	values []string
	basis  catalog.Basis
}

func (s subject) value() string { return strings.Join(s.values, "") }

func (s subject) meaning() *catalog.ColumnMeaning { return &s.column.Meaning }

func set[T any](s subject, fact *catalog.Fact[T], value T) bool {
	return offer(fact, value, s.basis, "")
}

// imply gives the column the role that a statement presumes, unless one was stated.
func (s subject) imply(role catalog.Role) {
	if len(s.values) > 0 && s.basis == catalog.Stated {
		offer(&s.meaning().Role, role, catalog.Shown, "")
	}
}

var tableFacts = []statable{
	{name: "row", count: 1, set: func(s subject) { set(s, &s.table.Meaning.Row, s.value()) }},
	{name: "key", columns: true, set: func(s subject) { set(s, &s.table.Meaning.Key, s.values) }},
	{name: "date", count: 1, columns: true, check: func(s subject) error { return CheckDate(s.table.Column(s.value())) }, set: setDate},
	{name: "periods", columns: true, check: checkNumbers, set: setPeriods},
	acceptance,
}

// columnFacts are checked and applied in this order, so that each may rest on those before it.
var columnFacts = []statable{
	{name: "missing", check: checkMissing, set: func(s subject) { set(s, &s.meaning().Missing, s.values) }},
	{name: "holds", count: 1, choices: cues("number date clock duration list"), check: checkText, set: setHolds},
	{name: "layout", count: 1, check: checkLayout, set: func(s subject) { s.meaning().Holds.Value.Layout = s.value() }},
	{name: "yes", check: checkStored, set: setYes},
	{name: "no", check: checkStored, set: setNo},
	{name: "role", count: 1, choices: cues("key label category flag date year measure"), check: checkRole,
		set: func(s subject) { set(s, &s.meaning().Role, cmp.Or(catalog.Role(s.value()), catalog.RoleCategory)) }},
	{name: "concept", count: 1, set: setConcept,
		choices: cues("revenue price quantity discount cost unit_cost profit size due done ended birth given_name family_name fiscal_year fiscal_quarter")},
	{name: "unit", count: 1, check: checkUnit, set: setUnit},
	{name: "currency_column", count: 1, columns: true, check: checkNumber,
		set: func(s subject) { set(s, &s.meaning().Unit, catalog.Unit{Kind: catalog.UnitMoney, Column: s.value()}) }},
	{name: factPer, columns: true, check: checkNumber, set: func(s subject) { s.meaning().Adds.Value.Per = s.values }},
	{name: factRatio, count: 2, columns: true, check: func(s subject) error { return cmp.Or(checkNumber(s), checkNumbers(s)) }, set: setRatio},
	{name: factAdds, count: 1, choices: cues("sum average last ratio once never"), check: checkAdds, set: setAdds},
	{name: "positive", count: 1, choices: cues("in out"), check: checkNumber,
		set: func(s subject) { set(s, &s.meaning().Positive, catalog.Direction(s.value())) }},
	{name: "code", count: 1, choices: cues("country us_state currency"), set: func(s subject) { set(s, &s.meaning().Code, catalog.Code(s.value())) }},
	{name: "event", count: 1, check: func(s subject) error { return CheckDate(s.column) }, set: setEvent},
	{name: factEntity, count: 1, set: setEntity},
	{name: factTotals, check: checkTotals, set: setTotals},
	acceptance,
}

// acceptance sets no fact. It names the findings of an inspection that are as they should be.
var acceptance = statable{
	name: factAccept, choices: cues("repeated_rows repeated_keys notes_among_values spellings unmatched_values outliers time_gaps"), set: func(subject) {},
}

// CheckDate fails unless the column can place a row in time.
func CheckDate(c *catalog.Column) error {
	if role := c.Meaning.Role.Value; c.Kind.Temporal() || role == catalog.RoleDate || role == catalog.RoleYear {
		return nil
	}
	return fmt.Errorf("%s holds no dates; `flyquery ingest --type %[1]s=date` reads it as dates, and `--role year` says that it holds years", c.Name)
}

func setDate(s subject) {
	if set(s, &s.table.Meaning.Date, s.value()) {
		s.table.Meaning.RivalDates = nil
	}
}

func setPeriods(s subject) {
	var columns []*catalog.Column
	for _, name := range s.values {
		columns = append(columns, s.table.Column(name))
	}
	set(s, &s.table.Meaning.Periods, periodsOf(s.table, columns))
}

func holdsNumbers(c *catalog.Column) error {
	if form := c.Meaning.Holds.Value.Form; c.Kind.Numeric() || form == catalog.FormNumber || form == catalog.FormDuration {
		return nil
	}
	return fmt.Errorf("%s holds no numbers; if they are among its text, say `--holds number` first", c.Name)
}

func checkNumber(s subject) error { return holdsNumbers(s.column) }

func checkNumbers(s subject) (err error) {
	for _, name := range s.values {
		err = cmp.Or(err, holdsNumbers(s.table.Column(name)))
	}
	return err
}

func checkRole(s subject) error {
	switch catalog.Role(s.value()) {
	case catalog.RoleMeasure, catalog.RoleYear:
		return checkNumber(s)
	case catalog.RoleDate:
		return CheckDate(s.column)
	case catalog.RoleFlag:
		if s.meaning().Flag.Value.Yes == nil {
			return errors.New("say which value of the flag is yes, with --yes VALUE")
		}
	}
	return nil
}

func setConcept(s subject) {
	concept := catalog.Concept(s.value())
	if other := s.table.ByConcept(concept); concept != "" && other != nil && other != s.column {
		if s.basis != catalog.Stated {
			return
		}
		other.Meaning.Concept = catalog.Fact[catalog.Concept]{}
		other.Stated = where(other.Stated, func(earlier catalog.Statement) bool { return earlier.Fact != "concept" })
	}
	set(s, &s.meaning().Concept, concept)
}

func checkText(s subject) error {
	if timed := s.value() == "clock" || s.value() == "duration"; s.column.Kind != catalog.KindText && !(timed && s.column.Kind == catalog.KindOther) {
		return fmt.Errorf("%s is %s, and only text can hold something else", s.column.Name, s.column.Type)
	}
	return nil
}

func setHolds(s subject) {
	content := s.meaning().Holds.Value
	if form := catalog.Form(s.value()); form != content.Form {
		content = catalog.Content{Form: form}
	}
	if content.Layout == "" && s.column.Kind == catalog.KindText {
		content.Layout = likelyLayout(content.Form, s.column.Profile.Values)
	}
	set(s, &s.meaning().Holds, content)
}

func likelyLayout(form catalog.Form, values []string) string {
	switch form {
	case catalog.FormDate:
		best, _ := bestLayout(dateLayouts, values)
		return cmp.Or(best, dateLayouts[0]).strptime
	case catalog.FormClock:
		best, _ := bestLayout(clockLayouts, values)
		return cmp.Or(best, clockLayouts[0]).strptime
	case catalog.FormList:
		return ","
	default:
		return ""
	}
}

func checkLayout(s subject) error {
	var known []string
	switch s.meaning().Holds.Value.Form {
	case catalog.FormList:
		return nil
	case catalog.FormDate:
		known = strptimes(dateLayouts)
	case catalog.FormClock:
		known = strptimes(clockLayouts)
	default:
		return errors.New("a layout goes with `--holds date`, `clock` or `list`")
	}
	if !slices.Contains(known, s.value()) {
		return fmt.Errorf("the layout cannot be %q; choose from %q", s.value(), known)
	}
	return nil
}

func strptimes(layouts []layout) (all []string) {
	for _, l := range layouts {
		all = append(all, l.strptime)
	}
	return all
}

func parseUnit(name string) (unit catalog.Unit, ok bool) {
	switch lower := strings.ToLower(name); {
	case lower == "":
		return catalog.Unit{}, true
	case lower == "money", lower == "percent", lower == "fraction":
		return catalog.Unit{Kind: catalog.UnitKind(lower)}, true
	case cues("millisecond second minute hour day week").has(strings.TrimSuffix(lower, "s")):
		return catalog.Unit{Kind: catalog.UnitDuration, Name: strings.TrimSuffix(lower, "s")}, true
	default:
		return catalog.Unit{Kind: catalog.UnitMoney, Name: strings.ToUpper(name)}, namesCurrency(name)
	}
}

// namesCurrency reports whether a mark is a currency's code, or has its sign in it.
func namesCurrency(mark string) bool {
	return isCurrency(mark) || strings.EqualFold(mark, "kr") || strings.ContainsFunc(mark, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
}

func checkUnit(s subject) error {
	if _, ok := parseUnit(s.value()); !ok {
		return fmt.Errorf("the unit cannot be %q; choose from money, a currency such as EUR, percent, fraction, or a unit of time from millisecond to week", s.value())
	}
	return checkNumber(s)
}

func setUnit(s subject) {
	unit, _ := parseUnit(s.value())
	if old := s.meaning().Unit.Value; unit == (catalog.Unit{Kind: old.Kind}) {
		unit = old // "money" keeps the currency that is known
	}
	set(s, &s.meaning().Unit, unit)
}

func checkAdds(s subject) error {
	switch rule := catalog.AddRule(s.value()); {
	case rule == catalog.AddsRatio && s.meaning().Adds.Value.Rule != rule:
		return errors.New("name the parts of the ratio, as --ratio NUMERATOR,DENOMINATOR")
	case rule == catalog.AddsLast && s.table.Meaning.Date.Value == "":
		return fmt.Errorf("%s has no date to take the last of; `flyquery tables annotate %[1]s --date COLUMN` names one", s.table.Name)
	case rule == catalog.AddsOnce && s.parent() == nil && !states(s.column.Stated, factPer):
		return errors.New("name the column that it is counted once for, with --per COLUMN")
	default:
		return checkNumber(s)
	}
}

// parent gives the key of the entity within which the column is constant.
func (s subject) parent() []string {
	for _, e := range s.table.Meaning.Entities.Value {
		if slices.Contains(e.Columns, s.column.Name) {
			return []string{e.Key}
		}
	}
	return nil
}

// setAdds keeps the details that the values showed, if they were of the same rule.
func setAdds(s subject) {
	adds := s.meaning().Adds.Value
	if rule := catalog.AddRule(s.value()); rule != adds.Rule {
		adds = catalog.Additivity{Rule: rule}
	}
	key, date := s.table.Meaning.Key.Value, s.table.Meaning.Date.Value
	switch {
	case states(s.column.Stated, factPer):
		adds.Per = s.meaning().Adds.Value.Per
	case adds.Per != nil:
	case adds.Rule == catalog.AddsOnce:
		adds.Per = s.parent()
	case adds.Rule == catalog.AddsLast && slices.Contains(key, date) && adds.Change == "":
		adds.Per = where(key, func(column string) bool { return column != date })
	}
	set(s, &s.meaning().Adds, adds)
	s.imply(catalog.RoleMeasure)
}

func setRatio(s subject) {
	if s.values == nil {
		return
	}
	adds := s.meaning().Adds.Value
	if adds.Rule != catalog.AddsRatio || adds.Numerator != s.values[0] || adds.Denominator != s.values[1] {
		adds = catalog.Additivity{Rule: catalog.AddsRatio, Numerator: s.values[0], Denominator: s.values[1], Scale: 1}
		if s.meaning().Unit.Value.Kind == catalog.UnitPercent {
			adds.Scale = 100
		}
	}
	set(s, &s.meaning().Adds, adds)
	s.imply(catalog.RoleMeasure)
}

func checkMissing(s subject) error {
	if kind := s.column.Kind; kind != catalog.KindText && !(kind.Numeric() && every(s.values, plainNumber.MatchString)) {
		return fmt.Errorf("%s is %s, and cannot hold that; `flyquery ingest --null VALUE` reads any value as missing", s.column.Name, s.column.Type)
	}
	return nil
}

// checkStored refuses a value that a column of few values does not hold, which is likely a slip.
func checkStored(s subject) error {
	for _, v := range s.values {
		if p := s.column.Profile; p.Complete && !slices.Contains(p.Values, v) {
			return &catalog.NotFoundError{Kind: "value of " + s.column.Name, Name: v, Known: p.Values}
		}
	}
	return nil
}

// setYes sets the values that mean yes. The column's other values then mean no, unless they are placeholders.
func setYes(s subject) {
	flag := catalog.Flag{Yes: s.values}
	if s.values != nil && s.column.Profile.Complete {
		flag.No = where(s.column.Profile.Values, func(v string) bool {
			return !slices.Contains(s.values, v) && !slices.Contains(s.meaning().Missing.Value, v)
		})
	}
	set(s, &s.meaning().Flag, flag)
	s.imply(catalog.RoleFlag)
}

func setNo(s subject) {
	set(s, &s.meaning().Flag, catalog.Flag{Yes: s.meaning().Flag.Value.Yes, No: s.values})
}

func setEvent(s subject) {
	event := s.meaning().Event.Value
	if event.Name = s.value(); s.values == nil {
		event = catalog.Event{}
	}
	set(s, &s.meaning().Event, event)
}

func setEntity(s subject) {
	entities := &s.table.Meaning.Entities
	entity := catalog.Entity{Key: s.column.Name}
	if i := slices.IndexFunc(entities.Value, func(e catalog.Entity) bool { return e.Key == entity.Key }); i >= 0 {
		entity = entities.Value[i]
	}
	entity.Name = s.value()
	all := append(where(entities.Value, func(e catalog.Entity) bool { return e.Key != entity.Key }), entity)
	set(s, entities, where(all, func(e catalog.Entity) bool { return e.Name != "" }))
}

func checkTotals(s subject) error {
	if s.column.Kind != catalog.KindText {
		return fmt.Errorf("%s is %s, and total rows are marked by text", s.column.Name, s.column.Type)
	}
	return checkStored(s)
}

func setTotals(s subject) {
	totals := where(s.table.Meaning.Totals.Value, func(row catalog.TotalRow) bool { return row.Column != s.column.Name })
	for _, label := range s.values {
		totals = append(totals, catalog.TotalRow{Column: s.column.Name, Label: label})
	}
	set(s, &s.table.Meaning.Totals, totals)
}
