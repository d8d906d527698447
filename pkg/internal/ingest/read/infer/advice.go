package infer

import (
	"slices"
	"strings"

	"flyquery/pkg/internal/ingest/read/finding"
)

// whyText speaks of a column that stays text though its values are nearly numbers or dates, and names the flag that converts it.
func (s study) whyText() []finding.Finding {
	if len(s.filled) == 0 || s.namedAsCode() && s.kind != Date || s.kind == Number && s.Stored.meantAsText() {
		return nil
	}
	doubt := func(format string, args ...any) []finding.Finding {
		return []finding.Finding{finding.Doubt("mixed_values", "kept as text: "+format+", and --type %s=text confirms text", append(args, s.Name)...)}
	}
	n := s.ifAsked(Number).numbers
	example := append(slices.Clone(s.misfits), s.filled[0].value)[0]
	switch {
	case n != nil && n.respelled.has(mixedMarks):
		return doubt("some of the numbers have a decimal point and some a comma; --type %s=number reads each by its own mark", s.Name)
	case n != nil && !n.scaled() && len(n.namedUnits()) == 1 && (s.kind == Number || n.spacedUnits) && isDigit(rune(strings.TrimPrefix(example, "-")[0])):
		return []finding.Finding{finding.Note("unit_in_values", "kept as text because of the unit in %s; --type %s=number reads the numbers", finding.Quote(example), s.Name)}
	case s.kind == clock || s.kind == duration:
		return doubt("most values are a %s, but not %s; --null VALUE reads one as missing", s.kind, finding.List(s.misfits))
	case s.kind != "":
		return doubt("most values are a %s, but not %s; --coerce %s=%[1]s reads all such as missing, --null VALUE reads one so, --map '%[3]s:OLD=NEW' mends one",
			s.kind, finding.List(s.misfits), s.Name)
	}
	if d := s.ifAsked(Date).dates; d != nil && d.plausible {
		return []finding.Finding{finding.Note("dates_as_text", "kept as text, as %s may be a code; --type %s=date reads them as dates", finding.Quote(example), s.Name)}
	}
	if n != nil && (n.scaled() || n.spacedUnits) && n.marked != "" && len(n.namedUnits()) <= 4 {
		return []finding.Finding{finding.Note("unit_in_values", "kept as text, as the numbers have %s beside them; --type %s=number drops those without scaling the numbers", finding.List(n.namedUnits()), s.Name)}
	}
	return nil
}

// ifAsked reads the misfits and some other values as --type would. It gives nothing unless they all fit.
func (s study) ifAsked(kind string) attempt {
	const tried = 50
	s.want, s.filled = kind, slices.Clone(s.filled[:min(len(s.filled), tried)])
	for _, misfit := range s.misfits[:min(len(s.misfits), tried)] {
		s.filled = append(s.filled, filled{misfit, 1})
	}
	if slices.ContainsFunc(s.filled, func(f filled) bool { return !mayBe(Number, f.value) }) {
		return attempt{}
	}
	if a, _ := s.tryRespelled(kind); len(a.misfits) == 0 {
		return a
	}
	return attempt{}
}
