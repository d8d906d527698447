package spreadsheet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/richardlehane/mscfb"
)

// The records that matter, as [MS-XLS] numbers them.
const (
	recordFormula    = 0x0006
	recordEOF        = 0x000a
	recordDate1904   = 0x0022
	recordFilePass   = 0x002f
	recordContinue   = 0x003c
	recordBoundSheet = 0x0085
	recordMulRK      = 0x00bd
	recordRString    = 0x00d6
	recordXF         = 0x00e0
	recordMergeCells = 0x00e5
	recordSST        = 0x00fc
	recordLabelSST   = 0x00fd
	recordNumber     = 0x0203
	recordLabel      = 0x0204
	recordBoolErr    = 0x0205
	recordString     = 0x0207
	recordRK         = 0x027e
	recordFormat     = 0x041e
	recordBOF        = 0x0809
)

// ErrPassword says that a workbook is encrypted.
var ErrPassword = errors.New("it is protected by a password; save a copy without one")

// ReadXLS reads a workbook of Excel 97 to 2003.
func ReadXLS(ctx context.Context, file io.ReaderAt, size int64, spend Spend) ([]Sheet, error) {
	stream, err := workbookStream(file, size)
	if err != nil {
		return nil, err
	}
	b := &xlsBook{spend: spend, codes: map[int]string{}}
	if err := eachRecord(ctx, stream, b.readGlobal); err != nil {
		return nil, err
	}
	for i, start := range b.starts {
		s := xlsSheet{xlsBook: b, Grid: &b.sheets[i].Grid}
		if err := cmp.Or(eachRecord(ctx, stream[min(start, len(stream)):], s.read), s.repeatDown(s.merges, spend)); err != nil {
			return nil, fmt.Errorf("sheet %q: %w", b.sheets[i].Name, err)
		}
	}
	return b.sheets, nil
}

func workbookStream(file io.ReaderAt, size int64) ([]byte, error) {
	compound, err := mscfb.New(file)
	if err != nil {
		return nil, err
	}
	for _, entry := range compound.File {
		switch {
		case entry.Name == "EncryptedPackage":
			return nil, ErrPassword
		case entry.Name == "Book" && len(entry.Path) == 0:
			err = errors.New("it is a workbook of Excel 95 or older; save it as .xlsx")
		case (entry.Name == "Workbook" || entry.Name == "WORKBOOK") && len(entry.Path) == 0:
			if entry.Size < 0 || entry.Size > size {
				return nil, io.ErrUnexpectedEOF
			}
			stream := make([]byte, entry.Size)
			_, err = io.ReadFull(entry, stream)
			return stream, err
		}
	}
	return nil, cmp.Or(err, errors.New("it is an Office file, but not a workbook"))
}

// xlsBook is what the sheets share.
type xlsBook struct {
	spend    Spend
	sheets   []Sheet
	starts   []int // of each sheet in the stream
	shared   []string
	codes    map[int]string // of the number formats
	formats  []format       // by style
	from1904 bool
}

func (b *xlsBook) readGlobal(r *record) error {
	switch r.kind {
	case recordFilePass:
		return ErrPassword
	case recordDate1904:
		b.from1904 = r.uint(2) == 1
	case recordFormat:
		id := r.uint(2)
		b.codes[id] = r.text(2)
	case recordXF:
		r.skip(2)
		id := r.uint(2)
		b.formats = append(b.formats, parseFormat(cmp.Or(b.codes[id], builtInCode(id))))
	case recordBoundSheet:
		start, state, kind, name := r.uint(4), r.uint(1), r.uint(1), r.text(1)
		if len(b.starts) > 0 && start == b.starts[len(b.starts)-1] {
			return errors.New("two sheets are in one place")
		}
		if kind == 0 { // not a chart or a macro
			b.sheets, b.starts = append(b.sheets, Sheet{Name: name, Hidden: state&3 != 0}), append(b.starts, start)
		}
	case recordSST:
		for r.skip(8); !r.done(); {
			b.shared = append(b.shared, r.text(2))
		}
	}
	return nil
}

type xlsSheet struct {
	*xlsBook
	*Grid
	merges      []merge
	row, column int // of the last cell
}

func (s *xlsSheet) read(r *record) error {
	if err := s.spend(4); err != nil { // sheets may overlap
		return err
	}
	switch r.kind {
	case recordMergeCells:
		for n := r.uint(2); n > 0 && !r.done(); n-- {
			top, bottom, column, _ := r.uint(2), r.uint(2), r.uint(2), r.uint(2)
			s.merges = append(s.merges, merge{column, top + 1, bottom + 1})
		}
	case recordString: // the result of the formula before it
		return s.add(Cell{Text: r.text(2)})
	case recordMulRK:
		for s.row, s.column = r.uint(2)+1, r.uint(2); len(r.data) >= 6; s.column++ {
			if err := s.addNumber(r.uint(2), unpackRK(r.uint(4))); err != nil {
				return err
			}
		}
	case recordFormula, recordLabelSST, recordLabel, recordRString, recordNumber, recordRK, recordBoolErr:
		s.row, s.column = r.uint(2)+1, r.uint(2)
		return s.readCell(r, r.uint(2))
	}
	return nil
}

func (s *xlsSheet) readCell(r *record, style int) error {
	switch r.kind {
	case recordLabelSST:
		i := r.uint(4)
		if i >= len(s.shared) {
			return errors.New("a cell names a string that is not there")
		}
		return s.add(Cell{Text: s.shared[i]})
	case recordLabel, recordRString:
		return s.add(Cell{Text: r.text(2)})
	case recordRK:
		return s.addNumber(style, unpackRK(r.uint(4)))
	case recordBoolErr:
		return s.addBoolean(r.uint(1), r.uint(1) == 1)
	}
	bits := uint64(r.uint(4)) | uint64(r.uint(4))<<32
	switch result := bits & 0xff; {
	case r.kind == recordNumber || bits>>48 != 0xffff:
		return s.addNumber(style, math.Float64frombits(bits))
	case result == 1 || result == 2:
		return s.addBoolean(int(bits>>16&0xff), result == 2)
	default: // an empty result, or text, which follows
		return nil
	}
}

// unpackRK reads a number that is packed into 30 bits.
func unpackRK(packed int) float64 {
	n := math.Float64frombits(uint64(packed&^3) << 32)
	if packed&2 != 0 {
		n = float64(int32(packed) >> 2)
	}
	if packed&1 != 0 {
		n /= 100
	}
	return n
}

func (s *xlsSheet) addNumber(style int, n float64) error {
	var f format
	if style < len(s.formats) {
		f = s.formats[style]
	}
	return s.add(f.show(strconv.FormatFloat(n, 'g', -1, 64), s.from1904))
}

func (s *xlsSheet) addBoolean(value int, isError bool) error {
	if isError {
		s.Errors = append(s.Errors, address(s.row, s.column))
		return nil
	}
	return s.add(Cell{Text: strconv.FormatBool(value != 0)})
}

func (s *xlsSheet) add(c Cell) error {
	c.Column = s.column
	return s.put(s.row, c, s.spend)
}
