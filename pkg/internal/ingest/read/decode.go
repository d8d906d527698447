package read

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"flyquery/pkg/internal/ingest/read/finding"
)

const byteOrderMark = "\ufeff"

// decode makes the file's content UTF-8, which is all that the engine reads.
func (r *Reader) decode(ctx context.Context, f *File, name string) ([]finding.Finding, error) {
	var findings []finding.Finding
	if name == "" {
		if f.foreign == nil {
			return nil, nil
		}
		guess, err := chardet.NewTextDetector().DetectBest(f.foreign)
		if err != nil {
			return nil, errors.New("it is not UTF-8; name its encoding with --encoding")
		}
		name = strings.ToLower(guess.Charset)
		if !strings.HasPrefix(name, "utf-16") {
			findings = append(findings, finding.Doubt("encoding_guessed", "it is not UTF-8, and was read as %s; check its accented letters; --encoding NAME settles it", name))
		}
	}
	encoding, err := htmlindex.Get(strings.Replace(name, "gb-", "gb", 1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the encoding %s; name another with --encoding, such as windows-1252", name)
	}
	err = r.rewrite(ctx, f, func(raw io.Reader) (io.Reader, error) {
		return transform.NewReader(raw, unicode.BOMOverride(encoding.NewDecoder())), nil
	})
	if f.replaced {
		findings = append(findings, finding.Doubt("characters_lost", "some of its bytes are not %s, and became \ufffd; name the right encoding with --encoding", name))
	}
	return findings, err
}

// evenLineEnds leaves the file with one kind of line end, as the engine demands.
func (r *Reader) evenLineEnds(ctx context.Context, f *File) error {
	if f.returns == 0 || f.returns == f.both && f.feeds == f.both {
		return nil
	}
	return r.rewrite(ctx, f, func(mixed io.Reader) (io.Reader, error) {
		return transform.NewReader(mixed, lineFeeds{}), nil
	})
}

// lineFeeds turns CR LF and CR into LF.
type lineFeeds struct{ transform.NopResetter }

func (lineFeeds) Transform(dst, src []byte, atEOF bool) (written, used int, err error) {
	block := src
	if len(block) > len(dst) {
		block, atEOF, err = block[:len(dst)], false, transform.ErrShortDst
	}
	if !atEOF && bytes.HasSuffix(block, []byte("\r")) {
		if block = block[:len(block)-1]; err == nil {
			err = transform.ErrShortSrc
		}
	}
	even := bytes.ReplaceAll(bytes.ReplaceAll(block, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	return copy(dst, even), len(block), err
}
