package export

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// WriteFile gives a file its content at once or not at all: after a failure,
// whatever was at the path is still there.
func WriteFile(path string, write func(io.Writer) error) error {
	return replace(path, func(draft *os.File) error {
		buffered := bufio.NewWriterSize(draft, 1<<16)
		err := write(buffered)
		// A failed write fails Flush too, and is better told with the user's path.
		return cmp.Or(cannotWrite(path, buffered.Flush()), err)
	})
}

// replace has a draft filled beside a path, and then moves it there.
func replace(path string, fill func(draft *os.File) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	name := filepath.Join(filepath.Dir(path), ".flyquery-"+rand.Text()+".part")
	draft, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return cannotWrite(path, err)
	}
	defer os.Remove(name)
	defer draft.Close()
	if old, err := os.Stat(path); err == nil {
		if !old.Mode().IsRegular() {
			return fmt.Errorf("cannot write %s: it is not an ordinary file", path)
		}
		if err := draft.Chmod(old.Mode().Perm()); err != nil {
			return cannotWrite(path, err)
		}
	}
	if err := fill(draft); err != nil {
		return err
	}
	if err := cmp.Or(draft.Sync(), draft.Close()); err != nil {
		return cannotWrite(path, err)
	}
	return cannotWrite(path, os.Rename(name, path))
}

// cannotWrite names the user's path in place of the draft's.
func cannotWrite(path string, err error) error {
	if err == nil {
		return nil
	}
	if inner, ok := errors.AsType[*fs.PathError](err); ok {
		err = inner.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}
