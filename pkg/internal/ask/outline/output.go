package outline

import (
	"slices"
	"strconv"
	"strings"
)

// Output is an item of a select list.
type Output struct {
	Span  // without its alias
	Alias string
}

// Output reads one item of a select list.
func (o *Outline) Output(item Span) Output {
	switch last := item.To - 1; {
	case item.To-item.From > 2 && o.At(last-1).Is("as"):
		return Output{Span{item.From, last - 1}, o.At(last).Value()}
	case item.To-item.From > 1 && o.At(last).Name() && o.EndsValue(last-1):
		return Output{Span{item.From, last}, o.At(last).Value()}
	default:
		return Output{Span: item}
	}
}

// Aliased finds, from 1, the output that goes by a name, or gives 0.
func (o *Outline) Aliased(s *Select, name string) int {
	return 1 + slices.IndexFunc(o.Split(s.Outputs, ","), func(item Span) bool { return strings.EqualFold(o.Output(item).Alias, name) })
}

// Meant returns the output for which a key of GROUP BY or ORDER BY stands by its number or alias, or else the key itself.
func (o *Outline) Meant(s *Select, key Span) Span {
	n, _ := strconv.Atoi(o.Text(key))
	if ref, ok := o.RefIn(key); ok && ref.Qualifier == "" && (len(ref.Bindings()) == 0 || s.OrderBy.Holds(key.From)) {
		n = o.Aliased(s, ref.Name)
	}
	if items := o.Split(s.Outputs, ","); 0 < n && n <= len(items) {
		return o.Output(items[n-1]).Span
	}
	return key
}
