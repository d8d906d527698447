package read

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"flyquery/pkg/settings"
)

// spool saves a stream in the scratch folder.
func (r *Reader) spool(ctx context.Context, stream io.Reader) (string, error) {
	copied, err := os.CreateTemp(r.Scratch, "")
	if err != nil {
		return "", err
	}
	return copied.Name(), errors.Join(copyUntilCancelled(ctx, copied, stream), copied.Close())
}

// copyUntilCancelled gives up even while a pipe is silent. Closing the file then ends the copy.
func copyUntilCancelled(ctx context.Context, file *os.File, stream io.Reader) error {
	done := make(chan error, 1)
	go func() {
		_, err := io.Copy(file, stream)
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Drain reads all of standard input into a temporary file, and returns a stream of the same bytes.
func Drain(ctx context.Context, stdin io.Reader, limits settings.Loading) (io.ReadCloser, error) {
	file, err := os.CreateTemp("", "flyquery-stdin-")
	if err != nil {
		return nil, err
	}
	_ = os.Remove(file.Name()) // where an open file can be removed, not even a kill leaves it behind
	drained := temporaryFile{file}
	if err = copyUntilCancelled(ctx, file, boundedReader{stdin, &budget{limit: int64(limits.MaxUnpackedMB) << 20}}); err == nil {
		_, err = file.Seek(0, io.SeekStart)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot read standard input: %w", err), drained.Close())
	}
	return drained, nil
}

type temporaryFile struct{ *os.File }

func (f temporaryFile) Close() error {
	defer os.Remove(f.Name())
	return f.File.Close()
}

// section copies a range of a file's bytes to the scratch folder.
func (r *Reader) section(ctx context.Context, path string, start, end int64) (string, error) {
	source, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer source.Close()
	return r.spool(ctx, io.NewSectionReader(source, start, end-start))
}

// bytesAt reads up to n bytes of a file.
func bytesAt(path string, start, n int64) (string, error) {
	source, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer source.Close()
	content, err := io.ReadAll(io.NewSectionReader(source, start, n))
	return string(content), err
}

// unpackLimit lets a small file unpack freely, and a large one only by a ratio that real data stays far below.
func (r *Reader) unpackLimit(packed int64) int64 {
	return min(int64(r.Limits.MaxUnpackedMB)<<20, max(64<<20, packed*int64(r.Limits.MaxUnpackRatio)))
}

// budget counts bytes up to a limit.
type budget struct{ spent, limit int64 }

func (b *budget) spend(bytes int64) error {
	if b.spent += bytes; b.spent > b.limit {
		return fmt.Errorf("it unpacks to more than %d MB; FLYQUERY_MAX_UNPACKED_MB and FLYQUERY_MAX_UNPACK_RATIO raise that limit", b.limit>>20)
	}
	return nil
}

type boundedReader struct {
	io.Reader
	*budget
}

func (b boundedReader) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	return n, cmp.Or(b.spend(int64(n)), err)
}
