package meaning

import (
	"regexp"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
)

// findKey finds the column that tells the rows apart, preferring one that other tables refer to.
func (s *study) findKey() {
	unique := func(f *field) bool { return f.Profile.Unique && f.Profile.Nulls == 0 }
	for _, fits := range []func(*field) bool{
		func(f *field) bool { return f.referred && f.is(catalog.RoleKey) },
		func(f *field) bool {
			own := s.own(f)
			return unique(f) && len(own) == 1 && english.Is(own[0], english.Identifier)
		},
		func(f *field) bool { return f.referred },
		func(f *field) bool {
			return f == s.fields[0] && unique(f) && (f.is(catalog.RoleKey) || f.numbered() || f.serial())
		},
	} {
		if f := first(s.fields, fits); f != nil {
			if offer(&s.Meaning.Key, []string{f.Name}, catalog.Shown, "no value repeats") && !f.dated() {
				reguess(&f.Meaning.Role, catalog.RoleKey)
				unguess(&f.Meaning.Adds)
			}
			return
		}
	}
}

// key gives the one column that tells the rows apart, or nil.
func (s *study) key() *field {
	if key := s.Meaning.Key.Value; len(key) == 1 {
		return s.field(key[0])
	}
	return nil
}

// numbered reports whether the field is named like order_no or account_code.
func (f *field) numbered() bool {
	return f.is(catalog.RoleCategory) && len(f.words) == 2 && cues("number code ref reference").has(f.words[1])
}

var serialNumber = regexp.MustCompile(`^(#|[A-Za-z]{1,5}[-#]|[A-Z]{1,5})\d[-\d]*$`)

// serial reports whether the field's values look like #1001 or PO-17.
func (f *field) serial() bool {
	values := f.values()
	return f.Kind == catalog.KindText && len(values) > 2 && !f.words.has("year", "quarter", "period", "fy") && every(values, serialNumber.MatchString) &&
		slices.ContainsFunc(values, func(v string) bool { return len(v) > len("A10") })
}

// findEntities finds the identifiers of things other than the rows, each with the column that names it.
func (s *study) findEntities() {
	var entities []catalog.Entity
	for _, f := range s.fields {
		if noun := s.entityNoun(f); len(noun) > 0 {
			entities = append(entities, catalog.Entity{Name: noun.String(), Key: f.Name, Label: s.entityLabel(f, noun), Columns: names(s.constantWithin(f))})
		}
	}
	if s.Meaning.Entities.Value = entities; len(entities) > 0 {
		guess(&s.Meaning.Entities, entities)
	}
}

// entityNoun says what the field identifies, or gives nil.
func (s *study) entityNoun(f *field) words {
	if i := slices.IndexFunc(f.Stated, func(said catalog.Statement) bool { return said.Fact == factEntity }); i >= 0 {
		return f.Stated[i].Values
	}
	key := s.key()
	if f == key || !f.grouping() || f.refers && (!s.document(f) || s.constantWithin(f) == nil) {
		return nil
	}
	if len(f.words) > 1 {
		noun := f.words[:len(f.words)-1]
		if key != nil && len(key.words) > 1 && slices.Equal(key.words[:len(key.words)-1], noun) {
			return nil // an order_number beside an order_id
		}
		named := first(s.fields, func(name *field) bool { return name.words.are(noun.String() + " name") }) != nil
		if f.identifies() || f.numbered() && (named || english.Commerce.In(f.words) || s.document(f)) {
			return noun
		}
	}
	switch {
	case f.Profile.Unique || !f.serial() && !(len(f.words) == 1 && english.Identifier.In(f.words) && s.document(f)):
		return nil
	case len(f.words) > 1 || !english.Identifier.In(f.words) && !english.Label.In(f.words):
		return f.words
	case key != nil || !s.document(f):
		return nil
	case s.words.has(documentCues...): // a column of orders that is only called Name, or Id
		return where(s.words, documentCues.contains)[:1]
	default:
		return cues("transaction")
	}
}

// entityLabel finds the column that names an entity: by its own name, or by having as many values as the key.
func (s *study) entityLabel(key *field, noun words) (label string) {
	for _, f := range s.fields {
		if f.Kind != catalog.KindText || f == key || len(f.words) < len(noun) || !slices.Equal(f.words[:len(noun)], noun) {
			continue
		}
		switch rest := f.words[len(noun):]; {
		case len(rest) == 0 || rest.are("name"):
			return f.Name
		case label == "" && !key.Profile.Unique && f.is(catalog.RoleCategory) && !strings.HasPrefix(rest[0], "id") &&
			f.Profile.Distinct*10 >= key.Profile.Distinct*9 && f.Profile.Distinct <= key.Profile.Distinct:
			label = f.Name
		}
	}
	return label
}

// families lists the groups of several rows that share a value of the key.
func (s *study) families(key *field) [][]int {
	return where(s.groups(key), func(rows []int) bool { return len(rows) > 1 && key.cells[rows[0]] != "" })
}

// constantWithin lists the other fields that have at most one value for each value of the key.
func (s *study) constantWithin(key *field) []*field {
	families := s.families(key)
	if len(families) < 2 {
		return nil
	}
	return where(s.fields, func(f *field) bool { return f != key && f.Profile.Distinct > 1 && every(families, f.constant) })
}

// constant reports whether these rows of the sample hold at most one value.
func (f *field) constant(rows []int) bool {
	value := f.valueOf(rows)
	return every(rows, func(row int) bool { return f.cells[row] == "" || f.cells[row] == value })
}

// valueOf gives the first value in these rows of the sample.
func (f *field) valueOf(rows []int) string {
	for _, row := range rows {
		if f.cells[row] != "" {
			return f.cells[row]
		}
	}
	return ""
}

var documentCues = cues("order invoice receipt transaction purchase sale booking basket cart bill check ticket shipment claim quote po voucher")

// document reports whether the rows that share the key are the lines of one thing that happened, such as an
// order, and not separate happenings, such as a customer's orders. The lines of a document share a date.
func (s *study) document(key *field) bool {
	families := s.families(key)
	if len(families) < 2 || english.Person.In(key.words) && !key.words.has(documentCues...) || english.Goods.In(key.words) || s.duplicates(families) {
		return false
	}
	dates := where(s.fields, func(f *field) bool { return f.dated() && f.Profile.Distinct > 1 })
	shared := func(date *field) bool { return every(families, date.constant) }
	if key.words.has(documentCues...) {
		return dates == nil || slices.ContainsFunc(dates, shared)
	}
	return dates != nil && every(dates, shared) || dates == nil && s.words.has(documentCues...) && key.serial()
}

// duplicates reports whether the rows of each family are simply the same row again.
func (s *study) duplicates(families [][]int) bool {
	return every(s.fields, func(f *field) bool { return f == s.key() || every(families, f.constant) })
}

// nameRow says what one row is.
func (s *study) nameRow() {
	cut := strings.LastIndex(s.spoken, " ") + 1
	name := s.spoken[:cut] + english.Singular(s.spoken[cut:])
	key := s.key()
	if noun := s.keyNoun(); noun != nil && (english.Person.In(noun) || name == s.spoken) {
		name = noun.String()
	} else if key != nil && key.Kind == catalog.KindDate && s.Rows > 31 && (name == s.spoken || first(s.fields, (*field).grouping) == nil) {
		name = "day"
	}
	for _, e := range s.Meaning.Entities.Value {
		if f := s.field(e.Key); (key == nil || len(s.own(key)) == 1 && !s.words.has(e.Name)) && !f.refers &&
			(name == e.Name || name == s.spoken) && s.document(f) && !s.words.has("line", "item", "detail") {
			name = e.Name + " line"
			break
		}
	}
	guess(&s.Meaning.Row, name)
}

// keyNoun gives what the key calls a row where the table's name does not, as invoice_id does in a table of exports.
func (s *study) keyNoun() words {
	key := s.key()
	if key == nil || key.refers || len(key.words) < 2 || !english.Is(key.words.last(), english.Identifier) {
		return nil
	}
	noun := key.words[:len(key.words)-1]
	if s.words.has(noun.last()) || !english.IsWord(noun.last()) || noun.has("row", "record") {
		return nil
	}
	return noun
}

// findLabels finds the columns by which a person knows a row.
func (s *study) findLabels() {
	isName := func(f *field) bool {
		return f.Kind == catalog.KindText && (f.words.last() == "name" || len(f.words) == 1 && strings.HasSuffix(f.words[0], "name"))
	}
	given, family := s.find(english.GivenName, isName), s.find(english.FamilyName, isName)
	named := first(s.fields, func(f *field) bool { return isName(f) && s.own(f).are("name") }) != nil
	if given != nil && family != nil && !(named && len(s.own(given)) > 2) {
		s.tag(given, catalog.ConceptGivenName)
		s.tag(family, catalog.ConceptFamilyName)
		reguess(&given.Meaning.Role, catalog.RoleLabel)
		reguess(&family.Meaning.Role, catalog.RoleLabel)
		return
	}
	best := slices.MaxFunc(s.fields, func(a, b *field) int { return s.labelScore(a) - s.labelScore(b) })
	if s.labelScore(best) > 0 && first(s.fields, func(f *field) bool { return f.is(catalog.RoleLabel) }) == nil {
		reguess(&best.Meaning.Role, catalog.RoleLabel)
	}
}

func (s *study) labelScore(f *field) int {
	const often = 10
	own, key := s.own(f), s.key()
	varied := f.Profile.Distinct*10 >= s.Rows*9
	switch {
	case f.Kind != catalog.KindText || !f.is(catalog.RoleCategory) && f != key || f.identifies(),
		slices.ContainsFunc(s.Meaning.Entities.Value, func(e catalog.Entity) bool { return e.Label == f.Name || e.Key == f.Name }),
		f.words.are("name") && key == nil && f.Profile.Distinct*often < s.Rows: // the name of what the rows are about
		return 0
	case own.are("name"):
		return 6
	case own.are("title"), len(own) == 0:
		return 5
	case f.words.last() == "name" && varied && !english.Person.In(own) && !english.Sequel.In(own):
		return 4
	case len(own) == 1 && english.Is(own[0], english.Label) && varied:
		return 3
	case f == key:
		return 0
	case own.are("number") && f.Profile.Unique:
		return 1
	case len(s.fields) == 2 && key != nil:
		return 2
	case (f.Profile.Unique || varied && s.Rows > 100) && f.Profile.Nulls == 0 && !f.Profile.Personal && len(s.fields) > 1 &&
		slices.Index(s.fields, f) < 2 && !english.Identifier.In(own):
		return 1
	default:
		return 0
	}
}
