package spreadsheet

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"unicode/utf16"
)

// record is one record of an .xls file, with those that continue it. Reading past its end gives zeros, and sets short.
type record struct {
	kind  int
	data  []byte
	more  [][]byte
	short bool
}

// eachRecord visits the records from the stream's opening BOF to its EOF, without those of a chart within it.
func eachRecord(ctx context.Context, stream []byte, visit func(*record) error) error {
	next := func() (kind int, data []byte, ok bool) {
		if len(stream) < 4 || len(stream) < 4+int(binary.LittleEndian.Uint16(stream[2:])) {
			return 0, nil, false
		}
		end := 4 + int(binary.LittleEndian.Uint16(stream[2:]))
		kind, data, stream = int(binary.LittleEndian.Uint16(stream)), stream[4:end], stream[end:]
		return kind, data, true
	}
	for depth := 0; ; {
		kind, data, ok := next()
		r := record{kind: kind, data: data}
		for ok && len(stream) >= 4 && binary.LittleEndian.Uint16(stream) == recordContinue {
			_, data, ok = next()
			r.more = append(r.more, data)
		}
		switch {
		case !ok:
			return io.ErrUnexpectedEOF
		case kind == recordBOF:
			depth++
		case depth == 0:
			return errors.New("a sheet does not start where the workbook says")
		case kind == recordEOF && depth == 1:
			return nil
		case kind == recordEOF:
			depth--
		case depth == 1:
			if err := cmp.Or(visit(&r), ctx.Err()); err != nil {
				return err
			} else if r.short {
				return errors.New("a record is cut short")
			}
		}
	}
}

func (r *record) done() bool { return r.short || len(r.data) == 0 && len(r.more) == 0 }

// turn moves on to the next continuation if this one is used up, and reports whether it did.
func (r *record) turn() (turned bool) {
	for len(r.data) == 0 && len(r.more) > 0 {
		r.data, r.more, turned = r.more[0], r.more[1:], true
	}
	return turned
}

// uint reads a little-endian number of some bytes.
func (r *record) uint(size int) (n int) {
	for i := range size {
		if r.turn(); len(r.data) == 0 {
			r.short = true
			return 0
		}
		n, r.data = n|int(r.data[0])<<(8*i), r.data[1:]
	}
	return n
}

func (r *record) skip(size int) {
	for ; size > 0 && !r.short; size-- {
		r.uint(1)
	}
}

// text reads a string whose length takes some bytes. Where a continuation cuts its characters, it says anew how wide they are.
func (r *record) text(lengthSize int) string {
	const wide, phonetic, rich = 1, 4, 8
	length, flags := r.uint(lengthSize), r.uint(1)
	trailing := 0
	if flags&rich != 0 {
		trailing += 4 * r.uint(2)
	}
	if flags&phonetic != 0 {
		trailing += r.uint(4)
	}
	var units []uint16
	for len(units) < length && !r.short {
		if r.turn() {
			flags = r.uint(1)
		}
		units = append(units, uint16(r.uint(1+flags&wide)))
	}
	r.skip(trailing)
	return string(utf16.Decode(units))
}
