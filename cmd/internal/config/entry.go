// Package config reads the settings from flags, the environment and files.
package config

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"flyquery/pkg/settings"
)

// Entry is one field of a Settings.
type Entry struct {
	Key  string
	Help string
	// Choices are the values allowed, when there are only a few.
	Choices []string
	// Workspace says what a workspace's own file may do; see package settings.
	Workspace string
	field     reflect.Value
}

// Entries lists the fields of s, in order.
func Entries(s *settings.Settings) []Entry {
	var entries []Entry
	root := reflect.ValueOf(s).Elem()
	for _, f := range reflect.VisibleFields(root.Type()) {
		if !f.Anonymous {
			entries = append(entries, Entry{
				Key: f.Tag.Get("setting"), Help: f.Tag.Get("help"), Choices: strings.Fields(f.Tag.Get("oneof")),
				Workspace: f.Tag.Get("workspace"), field: root.FieldByIndex(f.Index),
			})
		}
	}
	return entries
}

// Variable is the entry's name in the environment.
func (e Entry) Variable() string { return "FLYQUERY_" + strings.ToUpper(e.Key) }

// Flag is the entry's name on the command line, where a command offers it.
func (e Entry) Flag() string { return strings.ReplaceAll(e.Key, "_", "-") }

// String writes the entry's value as Set reads it.
func (e Entry) String() string { return fmt.Sprint(e.field.Interface()) }

// Type names the kind of value, for a flag's help.
func (e Entry) Type() string { return strings.ToLower(e.field.Type().Name()) }

// Set reads a value.
func (e Entry) Set(text string) error {
	switch field := e.field.Addr().Interface().(type) {
	case *string:
		if len(e.Choices) > 0 && !slices.Contains(e.Choices, text) {
			return errors.New("choose from " + strings.Join(e.Choices, ", "))
		}
		*field = text
		return nil
	case *bool:
		return parse(field, text, strconv.ParseBool, "write true or false")
	case *int:
		return e.nonNegative(parse(field, text, strconv.Atoi, "write a whole number"))
	case *int64:
		return e.nonNegative(parse(field, text, func(s string) (int64, error) { return strconv.ParseInt(s, 10, 64) }, "write a whole number"))
	case *float64:
		return e.nonNegative(parse(field, text, func(s string) (float64, error) { return strconv.ParseFloat(s, 64) }, "write a number"))
	case *time.Duration:
		return e.nonNegative(parse(field, text, time.ParseDuration, "write a time such as 30s or 5m"))
	default:
		return fmt.Errorf("a setting cannot be a %T", field)
	}
}

func parse[T any](field *T, text string, read func(string) (T, error), advice string) error {
	value, err := read(text)
	if err != nil {
		return errors.New(advice)
	}
	*field = value
	return nil
}

func (e Entry) nonNegative(err error) error {
	if n := e.number(); err == nil && (n < 0 || math.IsNaN(n)) {
		return errors.New("write a number that is not negative")
	}
	return err
}

func (e Entry) number() float64 {
	if e.field.CanFloat() {
		return e.field.Float()
	}
	return float64(e.field.Int())
}

// tightens reports whether a workspace may put e in place of the user's own
// value. Where a limit can be 0, that means no limit.
func (e Entry) tightens(own Entry) bool {
	switch e.Workspace {
	case "lower":
		return e.number() > 0 && (own.number() == 0 || e.number() <= own.number())
	case "higher":
		return e.number() >= own.number()
	default:
		return e.Workspace == "any" || e.Workspace == "only="+e.String()
	}
}
