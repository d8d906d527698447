package link

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"flyquery/pkg/internal/english"
)

const (
	shortestTypo = 5 // letters; shorter words lie one slip from too many others
	mostTypos    = 3
	nearbyValues = 400
)

// mend replaces each unknown word that is one slip from a single known one, and reports whether there was any.
func (l *Linker) mend(ctx context.Context, s *Sentence) (bool, error) {
	if s.splitNegations() {
		return true, nil
	}
	tried := 0
	for i, open := range s.open() {
		t := s.Tokens[i]
		if !open || len(t.Word) < shortestTypo || english.Known(t.Word) || english.IsWord(t.Word) ||
			strings.ContainsAny(t.Word, "0123456789 ") || tried == mostTypos {
			continue
		}
		tried++
		meant, err := l.meant(ctx, t.Word, s.word(i-1))
		if err != nil {
			return false, err
		}
		if meant != "" {
			s.Notes = append(s.Notes, fmt.Sprintf("%q is read as %q.", t.Text, meant))
			s.Tokens[i].Word, s.Tokens[i].Text = meant, meant
		}
	}
	return len(s.Notes) > 0, nil
}

func (l *Linker) meant(ctx context.Context, word, before string) (string, error) {
	singular := english.Singular(word)
	names := l.Lexicon.Words()
	if meant := nearest(singular, names); meant != "" && singular != word {
		return english.Plural(meant), nil
	}
	for _, words := range [][]string{names, english.Keywords()} {
		if meant := nearest(word, words); meant != "" {
			return meant, nil
		}
	}
	var stored []string
	for _, prefix := range []string{word[:2], before + " " + word[:1]} {
		matches, err := l.Index.Starting(ctx, prefix, nearbyValues)
		if err != nil {
			return "", err
		}
		for _, m := range matches {
			words := strings.Fields(m.Key)
			if f := l.Lexicon.Field(m.Table, m.Column); len(words) > 1 && words[0] == before || f != nil && f.Profile.Distinct <= someValues ||
				len(words) == 2 {
				stored = append(stored, words[:min(len(words), 2)]...)
			}
		}
	}
	return cmp.Or(nearest(word, stored), nearest(singular, stored)), nil
}

// nearest gives the one word that is a slip away, if there is exactly one.
func nearest(typed string, words []string) string {
	var found []string
	for _, word := range words {
		if word[0] == typed[0] && len(word) >= shortestTypo && slipped(typed, word) && !slices.Contains(found, word) {
			found = append(found, word)
		}
	}
	if len(found) != 1 {
		return ""
	}
	return found[0]
}

// slipped reports whether one letter was added, dropped or swapped with the next. A
// changed letter counts only in a long word, since in a short one it makes another word.
func slipped(typed, word string) bool {
	if len(typed) != len(word) {
		return max(len(typed)-len(word), len(word)-len(typed)) == 1 && levenshtein.ComputeDistance(typed, word) == 1
	}
	for i := range len(word) - 1 {
		if typed[:i]+typed[i+1:i+2]+typed[i:i+1]+typed[i+2:] == word {
			return typed != word
		}
	}
	return len(word) > shortestTypo+1 && levenshtein.ComputeDistance(typed, word) == 1
}

// splitNegations makes "not shipped" of an unknown "unshipped", and reports whether there was any.
func (s *Sentence) splitNegations() (found bool) {
	for i, open := range slices.Backward(s.open()) {
		t := s.Tokens[i]
		rest, negated := strings.CutPrefix(t.Word, "un")
		if t.Word == "inactive" {
			rest, negated = "active", true
		}
		if open && negated && (english.Participle(rest) || rest == "active" || rest == "available") {
			not, word := t, t
			not.Word, word.Word, word.Text, found = "not", rest, rest, true
			s.Tokens = slices.Replace(s.Tokens, i, i+1, not, word)
		}
	}
	return found
}
