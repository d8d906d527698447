// Package prompts holds what the agents are told.
//
// An agent has two files, both text/template over its input. NAME.md is its
// instructions, which a workspace or an optimiser may replace. NAME.tmpl is
// fixed: it defines the "system" and "user" messages, and places the
// "instructions" and the data in them.
package prompts

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"
)

//go:embed *.md *.tmpl
var builtIn embed.FS

// Agents lists the agents whose instructions can be replaced.
func Agents() []string {
	return []string{"grounding", "generation", "critic", "explainer", "describe", "relations", "rename"}
}

// Set is the instructions of every agent. The zero Set is the built-in one.
type Set struct{ overrides map[string]source }

// source is a template's text, and the name by which errors refer to it.
type source struct{ file, text string }

// Path is the file in dir that replaces an agent's instructions.
func Path(dir, agent string) string { return filepath.Join(dir, agent+".md") }

// Load returns the built-in instructions, replaced by those in dir, which need not exist.
func Load(dir string) (Set, error) {
	var set Set
	for _, agent := range Agents() {
		file := Path(dir, agent)
		text, err := readOverride(file)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err == nil {
			set, err = set.with(agent, source{file, text})
		}
		if err != nil {
			return Set{}, brokenOverride(err)
		}
	}
	return set, nil
}

// readOverride follows no link: a workspace may come from someone else, and
// what is read here is sent to a model.
func readOverride(file string) (string, error) {
	info, err := os.Lstat(file)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a plain file", file)
	}
	text, err := os.ReadFile(file)
	return string(text), err
}

// ErrBroken is, by errors.Is, the failure of replaced instructions to load or to render.
var ErrBroken = errors.New("broken prompt")

func brokenOverride(err error) error {
	return fmt.Errorf("%w: %w; mend it, or go back with `flyquery prompts reset`", ErrBroken, err)
}

// Instructions returns the text of an agent's instructions.
func (s Set) Instructions(agent string) string { return s.instructions(agent).text }

// Overridden reports whether an agent's instructions were replaced.
func (s Set) Overridden(agent string) bool {
	_, ok := s.overrides[agent]
	return ok
}

// With returns a copy of s with other instructions for one agent.
func (s Set) With(agent, instructions string) (Set, error) {
	return s.with(agent, source{agent + ".md", instructions})
}

func (s Set) with(agent string, src source) (Set, error) {
	switch {
	case !slices.Contains(Agents(), agent):
		return Set{}, fmt.Errorf("unknown agent %q; choose from %s", agent, strings.Join(Agents(), ", "))
	case strings.TrimSpace(src.text) == "":
		return Set{}, fmt.Errorf("%s is empty", src.file)
	case !utf8.ValidString(src.text):
		return Set{}, fmt.Errorf("%s is not UTF-8 text", src.file)
	}
	if _, err := src.parse(); err != nil {
		return Set{}, err
	}
	overrides := map[string]source{}
	maps.Copy(overrides, s.overrides)
	overrides[agent] = src
	return Set{overrides}, nil
}

func (s Set) instructions(agent string) source {
	if src, ok := s.overrides[agent]; ok {
		return src
	}
	return embedded(agent + ".md")
}

// embedded gives an empty source for a file that is not there, which then fails to render.
func embedded(file string) source {
	text, _ := builtIn.ReadFile(file)
	return source{file, string(text)}
}
