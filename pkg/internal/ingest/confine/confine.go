// Package confine keeps a path that a model gives inside the folders that a user named.
package confine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"flyquery/pkg/catalog"
)

// RefusedError says that a path may not be loaded.
type RefusedError struct {
	Path, Reason string
	Folders      []string
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("%s %s; only ordinary files in these folders may be loaded: %s", e.Path, e.Reason, strings.Join(e.Folders, ", "))
}

const outside = "is outside the named folders"

type bounds struct {
	folders   []string // as the user wrote them, but absolute
	resolved  []string // the same, with no link
	workspace string
}

// Resolve returns the path with its links followed, if it and all that a load would read below it lie in the folders.
// What is hidden, as .env is, and the workspace's own files count as outside. A relative path is looked for in each folder.
// It fails with a *RefusedError or a *catalog.NotFoundError, and neither tells what exists outside.
func Resolve(path string, folders []string, workspace string) (_ string, err error) {
	var b bounds
	if b.workspace, err = filepath.EvalSymlinks(workspace); err != nil {
		return "", err
	}
	for _, folder := range folders {
		if folder, err = filepath.Abs(folder); err != nil {
			return "", err
		}
		resolved, err := filepath.EvalSymlinks(folder)
		if err != nil {
			return "", err
		}
		b.folders, b.resolved = append(b.folders, folder), append(b.resolved, resolved)
	}
	candidates := b.candidates(path)
	if len(candidates) == 0 {
		return "", b.refuse(path, outside)
	}
	for _, candidate := range candidates {
		if resolved, err := filepath.EvalSymlinks(candidate); err == nil {
			return resolved, b.check(path, resolved)
		}
	}
	return "", &catalog.NotFoundError{Kind: "file", Name: path, Known: b.entries()}
}

// candidates lists what a path may mean inside the folders. It goes by the text alone, and so settles any "..".
func (b bounds) candidates(path string) (found []string) {
	for _, folder := range slices.Concat(b.folders, b.resolved) {
		candidate := filepath.Clean(path)
		if !filepath.IsAbs(path) {
			candidate = filepath.Join(folder, path)
		}
		if _, ok := below(folder, candidate); ok {
			found = append(found, candidate)
		}
	}
	return found
}

// check judges a path with no link in it, and all that is below it. An error calls it by name.
func (b bounds) check(name, resolved string) error {
	info, err := b.stat(name, resolved)
	if err != nil || !info.IsDir() {
		return err
	}
	return filepath.WalkDir(resolved, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == resolved:
			return err
		case hidden(entry.Name()) && entry.IsDir(): // a load passes over what is hidden
			return filepath.SkipDir
		case hidden(entry.Name()):
			return nil
		}
		target, err := filepath.EvalSymlinks(path)
		if err != nil {
			return b.refuse(path, outside)
		}
		_, err = b.stat(path, target)
		return err
	})
}

func (b bounds) stat(name, resolved string) (fs.FileInfo, error) {
	inside, visible := false, false
	for _, folder := range b.resolved {
		if rest, ok := below(folder, resolved); ok {
			inside, visible = true, visible || !slices.ContainsFunc(strings.Split(rest, string(filepath.Separator)), hidden)
		}
	}
	switch {
	case !inside:
		return nil, b.refuse(name, outside)
	case b.inWorkspace(resolved):
		return nil, b.refuse(name, "is part of the workspace")
	case !visible:
		return nil, b.refuse(name, "is hidden")
	}
	info, err := os.Stat(resolved)
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		return nil, b.refuse(name, "is not an ordinary file")
	}
	return info, err
}

// inWorkspace compares files and not names, since a file system may ignore case.
func (b bounds) inWorkspace(path string) bool {
	workspace, err := os.Stat(b.workspace)
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if info, statErr := os.Stat(path); errors.Join(err, statErr) == nil && os.SameFile(info, workspace) {
			return true
		}
	}
	return false
}

func (b bounds) refuse(path, reason string) error { return &RefusedError{path, reason, b.folders} }

// entries names what the folders hold, so that a model can choose.
func (b bounds) entries() (names []string) {
	for _, folder := range b.resolved {
		entries, _ := os.ReadDir(folder) // the names are only a help
		for _, entry := range entries {
			if !hidden(entry.Name()) {
				names = append(names, entry.Name())
			}
		}
	}
	return names
}

// below gives a path relative to a folder, if it is the folder or lies in it.
func below(folder, path string) (rest string, ok bool) {
	rest, err := filepath.Rel(folder, path)
	return rest, err == nil && filepath.IsLocal(rest)
}

func hidden(name string) bool { return name != "." && strings.HasPrefix(name, ".") }
