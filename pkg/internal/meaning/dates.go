package meaning

import (
	"slices"

	"flyquery/pkg/catalog"
	"flyquery/pkg/internal/english"
)

// findEvents names what happened on each date, and finds the amounts and statuses that are filled in with it.
func (s *study) findEvents() {
	for _, date := range where(s.fields, func(f *field) bool { return f.is(catalog.RoleDate) }) {
		name := date.words.without(func(w string) bool { return english.Is(w, english.Moment) || english.Is(w, english.Small) })
		event := catalog.Event{Name: name.String()}
		event.Amounts = names(where(s.fields, func(f *field) bool {
			return f.measure() && (f.filledWith(date) || len(name) == 1 && len(f.words) > 1 && english.Root(f.words[0]) == english.Root(name[0]))
		}))
		for _, f := range s.fields {
			if values := f.valuesWith(date); values != nil && (event.Status == "" || f.words.has("status", "stage", "state")) {
				event.Status, event.Values = f.Name, values
			}
		}
		switch fact := &date.Meaning.Event; {
		case fact.Basis == catalog.Stated && fact.Value.Name != "":
			event.Name = fact.Value.Name
			fact.Value = event
		case event.Status != "":
			offer(fact, event, catalog.Shown, "it is filled for some values of "+event.Status)
		case event.Name != "":
			guess(fact, event)
		}
	}
}

// filledWith reports whether the date is sometimes missing, and the field has a value other than 0 only where it is not.
func (f *field) filledWith(date *field) bool {
	without, with := 0, 0
	for row, cell := range f.cells {
		filled := cell != "" && number(cell) != 0
		switch {
		case date.cells[row] == "" && filled:
			return false
		case date.cells[row] == "":
			without++
		case filled:
			with++
		}
	}
	return without > 1 && with > 1
}

// valuesWith lists the values of a status with which the date is always filled, if it never is with the others.
func (f *field) valuesWith(date *field) []string {
	const mostStatuses = 12
	if !f.is(catalog.RoleCategory, catalog.RoleFlag) || f.Profile.Distinct > mostStatuses || int(f.Profile.Distinct)*2 > len(f.cells) {
		return nil
	}
	var with, without []string
	for row, cell := range f.cells {
		seen := &with
		if date.cells[row] == "" {
			seen = &without
		}
		if !slices.Contains(*seen, cell) {
			*seen = append(*seen, cell)
		}
	}
	if without == nil || slices.Contains(with, "") || words(with).has(without...) {
		return nil
	}
	slices.Sort(with)
	return with
}

// laterCues add to english.Sequel the short forms of dates that follow a row's own.
var laterCues = cues("eta etd term termination terminated leave exit cancel solved paid renewal next")

// findDate picks the date on which a row happened, and those that are about as likely.
func (s *study) findDate() {
	const margin = 2
	dates := where(s.fields, func(f *field) bool { return f.dated() && !english.Birth.In(f.words) })
	if len(dates) == 0 {
		return
	}
	best := slices.MaxFunc(dates, func(a, b *field) int { return s.dateScore(a) - s.dateScore(b) })
	if len(dates) == 1 && best.is(catalog.RoleDate) {
		offer(&s.Meaning.Date, best.Name, catalog.Shown, "it is the only date")
	} else if guess(&s.Meaning.Date, best.Name); s.Meaning.Date.Basis == catalog.Guessed {
		s.Meaning.RivalDates = names(where(dates, func(f *field) bool {
			return f != best && f.is(best.Meaning.Role.Value) && s.dateScore(best)-s.dateScore(f) <= margin && (s.dateScore(f) >= 0) == (s.dateScore(best) >= 0)
		}))
	}
}

func (s *study) dateScore(f *field) int {
	score := 0
	own := s.own(f).without(func(w string) bool {
		return slices.ContainsFunc(s.words, func(name string) bool { return english.Root(name) == english.Root(w) })
	})
	bare := every(own, func(w string) bool { return english.Is(w, english.Moment) })
	switch {
	case english.Done.In(own) && !english.Due.In(own) && english.Sequel.In(own):
		score -= 5
	case english.Sequel.In(own), own.has(laterCues...):
		score -= 6
	case english.Hiring.In(own):
		score -= 2
	case bare && f.is(catalog.RoleDate):
		score += 4
	case len(own) == 1 && f.is(catalog.RoleDate) && !english.Participle(own[0]), english.Start.In(own):
		score += 2
	}
	if f.is(catalog.RoleYear) {
		score--
	}
	if len(f.Meaning.Event.Value.Amounts) > 0 && score == 0 {
		score++
	}
	return score
}

// date gives the table's date, or nil.
func (s *study) date() *field { return s.field(s.Meaning.Date.Value) }
