package audit

import (
	"iter"
	"slices"
	"strings"

	"flyquery/pkg/internal/sqltree"
)

// expr is an expression, with the SELECT in which its names have their meaning.
type expr struct {
	*sqltree.Node
	block *block
}

func (e expr) in(role string) []expr {
	var found []expr
	for _, child := range e.In(role) {
		found = append(found, expr{child, e.block})
	}
	return found
}

// arguments lists the expressions just below this one, but not an aggregate's FILTER or a type.
func (e expr) arguments() []expr {
	var found []expr
	for _, child := range e.Children {
		if child.Class != "" && child.Class != "TYPE" && child.Role != "filter" && child.Role != "partitions" {
			found = append(found, expr{child, e.block})
		}
	}
	return found
}

func (e expr) conjuncts() []expr {
	if e.Type != "CONJUNCTION_AND" {
		return []expr{e}
	}
	var all []expr
	for _, part := range e.arguments() {
		all = append(all, part.conjuncts()...)
	}
	return all
}

// function gives the name of the function or operator that the expression calls, if any.
func (e expr) function() string {
	if e.Class != "FUNCTION" && e.Class != "WINDOW" {
		return ""
	}
	return strings.ToLower(e.Last())
}

// parts yields the expression and all that is written within it, but nothing of a nested query.
func (e expr) parts() iter.Seq[expr] {
	return func(yield func(expr) bool) { e.walk(yield) }
}

func (e expr) walk(yield func(expr) bool) bool {
	return yield(e) && !slices.ContainsFunc(e.Children, func(child *sqltree.Node) bool {
		return child.Role != "subquery" && !expr{child, e.block}.walk(yield)
	})
}

// resolve gives what a column's name stands for: a stored column, or an output of this query or a nested one.
func (e expr) resolve() (stored field, computed expr) {
	if e.Class != "COLUMN_REF" {
		return field{}, expr{}
	}
	for b := e.block; b != nil; b = b.outer {
		for _, s := range b.sources {
			if len(e.Name) > 1 && !strings.EqualFold(s.name, e.Name[len(e.Name)-2]) {
				continue
			}
			if stored, computed, ok := s.find(e.Last()); ok {
				return stored, computed
			}
		}
	}
	for _, output := range e.block.in("select_list") {
		if len(e.Name) == 1 && strings.EqualFold(output.Alias, e.Last()) {
			return field{}, output
		}
	}
	return field{}, expr{}
}

// traced yields the expression's parts, and those of the outputs that it names. Where descend says no, it goes no deeper.
func (e expr) traced(descend func(parent, child expr) bool) iter.Seq[expr] {
	return func(yield func(expr) bool) {
		seen := map[*sqltree.Node]bool{} // an output may name itself, or be named many times
		for queue := []expr{e}; len(queue) > 0; queue = queue[1:] {
			part := queue[0]
			if seen[part.Node] {
				continue
			}
			if seen[part.Node] = true; !yield(part) {
				return
			}
			if _, computed := part.resolve(); computed.Node != nil {
				queue = append(queue, computed)
			}
			for _, child := range part.Children {
				if below := (expr{child, part.block}); child.Role != "subquery" && descend(part, below) {
					queue = append(queue, below)
				}
			}
		}
	}
}

func everywhere(_, _ expr) bool { return true }

func fieldsOf(parts iter.Seq[expr]) []field {
	var found []field
	for part := range parts {
		if stored, _ := part.resolve(); stored.Column != nil && !slices.Contains(found, stored) {
			found = append(found, stored)
		}
	}
	return found
}

// fields lists the stored columns that the expression reads.
func (e expr) fields() []field { return fieldsOf(e.traced(everywhere)) }

func (e expr) reads(f field) bool { return slices.Contains(e.fields(), f) }

// amounts lists the stored columns that a value is made of, without those that only choose between values.
// It looks into the aggregates and windows of nested queries only if asked to.
func (e expr) amounts(summed bool) []field {
	return fieldsOf(e.traced(func(parent, child expr) bool {
		combines := parent.Class == "WINDOW" || parent.isAggregate()
		return !child.isCondition() && child.Role != "filter" && child.Role != "partitions" && child.Role != "orders" &&
			(!combines || summed && !strings.HasPrefix(parent.function(), "count"))
	}))
}

// bare gives the stored column that the expression is, apart from casts, rounding and the names that nested queries give it.
func (e expr) bare() (field, bool) {
	for part := range e.traced(everywhere) {
		if stored, _ := part.resolve(); stored.Column != nil {
			return stored, true
		}
		if !slices.Contains([]string{"COLUMN_REF", "CAST", "TYPE", "CONSTANT"}, part.Class) && part.function() != "round" && part.Type != "ORDER_MODIFIER" {
			break
		}
	}
	return field{}, false
}

// constant gives the text of a literal, which may be cast.
func (e expr) constant() (string, bool) {
	if e.Class == "CAST" {
		return expr{e.Child("child"), e.block}.constant()
	}
	return e.Literal.Text, e.Class == "CONSTANT"
}

func (e expr) isCondition() bool {
	return strings.HasPrefix(e.Type, "COMPARE_") || e.Class == "CONJUNCTION" || strings.Contains(e.function(), "~~") ||
		slices.Contains([]string{"OPERATOR_IS_NULL", "OPERATOR_IS_NOT_NULL", "OPERATOR_NOT"}, e.Type)
}

// ranks reports whether the expression reads a window function.
func (e expr) ranks() bool {
	for part := range e.traced(everywhere) {
		if part.Class == "WINDOW" {
			return true
		}
	}
	return false
}

var aggregateNames = strings.Fields(`sum avg mean count count_star count_if min max median stddev stddev_samp quantile_cont fsum
	any_value arbitrary first last arg_max arg_min argmax argmin max_by min_by`)

func (e expr) isAggregate() bool {
	return e.Class == "FUNCTION" && slices.Contains(aggregateNames, e.function())
}

func (e expr) aggregated() bool { return !e.walk(func(part expr) bool { return !part.isAggregate() }) }
