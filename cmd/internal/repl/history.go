package repl

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// historyFile holds one JSON string a line, oldest first. Lines are only
// appended, so two REPLs on one workspace keep each other's.
const historyFile = "prompt_history.jsonl"

// history is what has been entered at the prompt.
type history struct {
	entries []string
	at      int    // the entry being shown, or len(entries) for the draft
	draft   string // what was typed before going back
}

func (h *history) add(entry string) {
	h.entries = append(slices.DeleteFunc(h.entries, func(e string) bool { return e == entry }), entry)
	h.at = len(h.entries)
}

// prepend puts the entries of earlier sessions before those of this one.
func (h *history) prepend(earlier []string) {
	all := slices.Concat(earlier, h.entries)
	h.entries = nil
	for _, entry := range all {
		h.add(entry)
	}
}

// recall steps back or forward from the text being shown.
func (h *history) recall(step int, shown string) string {
	if h.at == len(h.entries) {
		h.draft = shown
	}
	h.at = min(max(h.at+step, 0), len(h.entries))
	if h.at == len(h.entries) {
		return h.draft
	}
	return h.entries[h.at]
}

// matches lists the entries that hold some text, newest first.
func (h *history) matches(text string) []string {
	var found []string
	for _, entry := range slices.Backward(h.entries) {
		if strings.Contains(strings.ToLower(entry), strings.ToLower(text)) {
			found = append(found, entry)
		}
	}
	return found
}

// loadHistory reads the last entries stored in a workspace, and drops older
// ones from a file that has grown to twice the limit. A damaged line is skipped.
func loadHistory(dir string, limit int) ([]string, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	stored, err := root.ReadFile(historyFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	lines := slices.Collect(bytes.Lines(stored))
	kept := lines[max(len(lines)-limit, 0):]
	if len(lines) > 2*limit {
		err = root.WriteFile(historyFile, bytes.Join(kept, nil), 0o600)
	}
	var entries []string
	for _, line := range kept {
		var entry string
		if json.Unmarshal(line, &entry) == nil {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

func appendHistory(dir, entry string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	file, err := root.OpenFile(historyFile, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(file).Encode(entry), file.Close())
}
