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
	return replace(path, func(name string) error {
		draft, err := os.OpenFile(name, os.O_WRONLY, 0)
		if err != nil {
			return cannotWrite(path, err)
		}
		buffered := bufio.NewWriterSize(draft, 1<<16)
		err = write(buffered)
		// A failed write fails Flush too, and is better told with the user's path.
		return cmp.Or(cannotWrite(path, cmp.Or(buffered.Flush(), draft.Close())), err)
	})
}

// replace has a draft filled beside a path, and then moves it there. The draft is
// closed while it is filled, since Windows lets no other writer open a file that is open.
func replace(path string, fill func(draft string) error) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	old, err := os.Stat(path)
	if err == nil && !old.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not an ordinary file", path)
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = 0o600 // until it has the old file's
	}
	draft := filepath.Join(filepath.Dir(path), ".flyquery-"+rand.Text()+".part")
	if err := os.WriteFile(draft, nil, mode); err != nil {
		return cannotWrite(path, err)
	}
	defer os.Remove(draft)
	if err := fill(draft); err != nil {
		return err
	}
	if err = syncFile(draft); err == nil && old != nil {
		err = os.Chmod(draft, old.Mode().Perm())
	}
	if err == nil {
		err = os.Rename(draft, path)
	}
	return cannotWrite(path, err)
}

func syncFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return cmp.Or(file.Sync(), file.Close())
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
