package shell

import (
	"slices"
	"testing"
	"unicode/utf8"
)

func TestWordsSplitAsTerminalsWritePaths(t *testing.T) {
	var got []string
	for _, w := range Split(`a.csv  'my file.csv' "it's" Ana's b\ c`) {
		got = append(got, w.Text)
	}
	if want := []string{"a.csv", "my file.csv", "it's", "Ana's", "b c"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzAQuotedWordReadsBack(f *testing.F) {
	for _, seed := range []string{`Ana's #1 (100%)`, `"a\`, "東 京"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, w := range Split(text) {
			if w.Start >= w.End || w.End > len(text) {
				t.Errorf("%q has a word at %d to %d", text, w.Start, w.End)
			}
		}
		if words := Split(Quote(text)); text != "" && utf8.ValidString(text) && (len(words) != 1 || words[0].Text != text) {
			t.Errorf("%q came back as %v", text, words)
		}
	})
}
