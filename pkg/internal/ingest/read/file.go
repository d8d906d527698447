package read

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"flyquery/pkg/catalog"
)

// StdinPath stands for standard input.
const StdinPath = "-"

// File is a source of tables, unpacked and surveyed.
type File struct {
	catalog.Source
	Name   string // as the user gave it
	Member string // its path within the zip archive that Source describes, if it is in one

	// These bound all that comes of one path: the bytes that are unpacked, and then those of the cells that are read from them.
	unpacked, cells *budget

	content string // the path of its unpacked bytes
	survey
}

// Open surveys a file, or standard input when the path is StdinPath.
func (r *Reader) Open(ctx context.Context, path string, stdin io.Reader) (*File, error) {
	f := &File{Name: path, content: path}
	if path == StdinPath {
		f.Name = "standard input"
	}
	if err := r.open(ctx, f, stdin); err != nil {
		if failure, ok := errors.AsType[*fs.PathError](err); ok && failure.Path == path {
			err = failure.Err
		}
		return nil, fmt.Errorf("cannot read %s: %w", f.Name, err)
	}
	return f, nil
}

func (r *Reader) open(ctx context.Context, f *File, stdin io.Reader) (err error) {
	if err := r.settle(ctx, f, stdin); err != nil {
		return err
	}
	digest := sha256.New()
	if f.survey, err = surveyFile(ctx, f.content, digest); err != nil {
		return err
	}
	if bytes.HasPrefix(f.start, []byte(sqliteMagic)) {
		for _, ending := range sqliteJournals {
			if _, err := surveyFile(ctx, f.content+ending, digest); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	f.Digest, f.Size = hex.EncodeToString(digest.Sum(nil)), f.size
	f.unpacked, f.cells = &budget{limit: r.unpackLimit(f.Size)}, &budget{limit: r.unpackLimit(f.Size)}
	return r.gunzip(ctx, f)
}

func (r *Reader) gunzip(ctx context.Context, f *File) error {
	if !bytes.HasPrefix(f.start, []byte("\x1f\x8b")) {
		return nil
	}
	return r.rewrite(ctx, f, func(packed io.Reader) (io.Reader, error) {
		unpacked, err := gzip.NewReader(packed)
		return boundedReader{unpacked, f.unpacked}, err
	})
}

// settle gives the file a path that can be read more than once, which a pipe cannot.
func (r *Reader) settle(ctx context.Context, f *File, stdin io.Reader) (err error) {
	stream := stdin
	if f.content != StdinPath {
		source, err := os.Open(f.content)
		if err != nil {
			return err
		}
		defer source.Close()
		info, err := source.Stat()
		if err != nil {
			return err
		}
		if stream = source; info.Mode().IsRegular() {
			f.Path, err = filepath.Abs(f.content)
			f.content, f.Modified = f.Path, info.ModTime().UTC()
			return err
		}
	}
	if stream == nil {
		return errors.New("nothing was piped in")
	}
	f.Path = StdinPath
	f.content, err = r.spool(ctx, boundedReader{stream, &budget{limit: int64(r.Limits.MaxUnpackedMB) << 20}})
	return err
}

// rewrite replaces the file's content by a converted copy.
func (r *Reader) rewrite(ctx context.Context, f *File, convert func(io.Reader) (io.Reader, error)) error {
	source, err := os.Open(f.content)
	if err != nil {
		return err
	}
	defer source.Close()
	converted, err := convert(source)
	if err != nil {
		return err
	}
	return r.replace(ctx, f, converted)
}

func (r *Reader) replace(ctx context.Context, f *File, content io.Reader) (err error) {
	if f.content, err = r.spool(ctx, content); err != nil {
		return err
	}
	f.survey, err = surveyFile(ctx, f.content, io.Discard)
	return err
}

// generate replaces the file's content by what a function writes.
func (r *Reader) generate(ctx context.Context, f *File, write func(io.Writer) error) error {
	stream, writer := io.Pipe()
	done := make(chan struct{})
	go func() {
		defer close(done)
		writer.CloseWithError(write(writer))
	}()
	err := r.replace(ctx, f, stream)
	stream.Close() // which ends a write that nobody reads
	<-done
	return err
}

// Changed reports whether the file is no longer as it was when it was opened.
func (f *File) Changed() bool {
	if f.Path == StdinPath {
		return false
	}
	info, err := os.Stat(f.Path)
	return err != nil || info.Size() != f.Size || !info.ModTime().Equal(f.Modified)
}
