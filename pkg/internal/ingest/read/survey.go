package read

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"unicode/utf8"
)

// survey is what one pass over a file's bytes shows.
type survey struct {
	size                 int64
	start                []byte
	feeds, returns, both int64  // line ends
	quotes               bool   // it holds a double quote
	tabs                 bool   // it holds a tab
	nul                  bool   // it holds a NUL
	beyondASCII          bool   // leaving aside a byte order mark
	foreign              []byte // the first block that is not UTF-8
	replaced             bool   // it holds the character that stands for bytes which could not be decoded

	// A line within one block is too short to matter, and is not measured.
	lineStart, longestLine, longestLineEnd int64
}

func surveyFile(ctx context.Context, path string, digest io.Writer) (survey, error) {
	var s survey
	source, err := os.Open(path)
	if err != nil {
		return s, err
	}
	defer source.Close()
	scanner := blocks(io.TeeReader(source, digest))
	for scanner.Scan() && ctx.Err() == nil {
		s.add(scanner.Bytes())
	}
	return s, errors.Join(scanner.Err(), ctx.Err())
}

func (s *survey) add(block []byte) {
	if s.size == 0 {
		s.start = slices.Clone(block[:min(len(block), 4096)])
	}
	line, _, ends := bytes.Cut(block, []byte("\n"))
	if end := s.size + int64(len(line)); end-s.lineStart > s.longestLine {
		s.longestLine, s.longestLineEnd = end-s.lineStart, end
	}
	if ends {
		s.lineStart = s.size + int64(bytes.LastIndexByte(block, '\n')) + 1
	}
	ascii := isASCII(block) || s.size == 0 && isASCII(bytes.TrimPrefix(block, []byte(byteOrderMark)))
	s.size += int64(len(block))
	s.feeds += int64(bytes.Count(block, []byte("\n")))
	if returns := bytes.Count(block, []byte("\r")); returns > 0 {
		s.returns += int64(returns)
		s.both += int64(bytes.Count(block, []byte("\r\n")))
	}
	s.quotes = s.quotes || bytes.IndexByte(block, '"') >= 0
	s.tabs = s.tabs || bytes.IndexByte(block, '\t') >= 0
	s.nul = s.nul || bytes.IndexByte(block, 0) >= 0
	if ascii {
		return
	}
	s.beyondASCII = true
	s.replaced = s.replaced || bytes.Contains(block, []byte("\ufffd"))
	if s.foreign == nil && !utf8.Valid(block) {
		s.foreign = slices.Clone(block)
	}
}

func isASCII(block []byte) bool {
	var all uint64
	for ; len(block) >= 8; block = block[8:] {
		all |= binary.LittleEndian.Uint64(block)
	}
	for _, b := range block {
		all |= uint64(b)
	}
	return all&0x8080808080808080 == 0
}

// blocks cuts a stream into large pieces, never within a character of UTF-8 or a Windows line end.
func blocks(stream io.Reader) *bufio.Scanner {
	const size = 64 << 10
	scanner := bufio.NewScanner(stream)
	scanner.Buffer(make([]byte, size), 2*size)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		end := len(data)
		if end == 0 || !atEOF && end < size {
			return 0, nil, nil
		}
		if !atEOF {
			for end--; end > len(data)-utf8.UTFMax && (!utf8.RuneStart(data[end]) || data[end] == '\n'); {
				end--
			}
		}
		return end, data[:end], nil
	})
	return scanner
}

// lineAt gives the line, from 1, that holds a byte.
func lineAt(path string, offset int64) (int, error) {
	source, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer source.Close()
	line, scanner := 1, blocks(io.LimitReader(source, offset))
	for scanner.Scan() {
		line += bytes.Count(scanner.Bytes(), []byte("\n"))
	}
	return line, scanner.Err()
}
