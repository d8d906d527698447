package read

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"flyquery/pkg/settings"
)

// outline is where a JSON file has its records, and what they hold.
type outline struct {
	whole  span
	lists  []span   // arrays of objects within a lone object
	others []string // the paths of that object's other members
}

// span is a range of a JSON file that holds records.
type span struct {
	path       string
	start, end int64
	array      bool   // the records are an array's items, and not one after another
	shape      *shape // of the records
}

// outliner follows brackets and strings. It leaves every other check of the syntax to the engine.
type outliner struct {
	outline
	limits settings.Loading
	root   shape
	shapes int
	open   []container
	tops   int // values at the top level
	arrays int // how many of open are arrays

	inString, escaped, inKey bool
	stringStart              int64
	key                      []byte
	word                     *shape // of the number or literal that is being read
	wordStart                int64
}

type container struct {
	span
	own     *shape
	next    *shape // of the value that comes next, or nil if a key does
	records bool   // it holds an object
	key     string // the path of the member being read, while outlining
}

func outlineJSON(ctx context.Context, path string, limits settings.Loading) (outline, error) {
	source, err := os.Open(path)
	if err != nil {
		return outline{}, err
	}
	defer source.Close()
	o, err := scanJSON(ctx, source, limits)
	if err != nil {
		line, _ := lineAt(path, o.whole.end)
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return o, err
}

func scanJSON(ctx context.Context, source io.Reader, limits settings.Loading) (outline, error) {
	o := outliner{limits: limits}
	scanner := blocks(source)
	for scanner.Scan() && ctx.Err() == nil {
		block := scanner.Bytes()
		if o.whole.end == 0 && bytes.HasPrefix(block, []byte(byteOrderMark)) {
			block, o.whole.start, o.whole.end = block[len(byteOrderMark):], int64(len(byteOrderMark)), int64(len(byteOrderMark))
		}
		for len(block) > 0 {
			used := 1
			if o.inString {
				used = o.readString(block)
			} else if o.step(block[0]); len(o.open) > limits.MaxJSONDepth {
				return o.outline, fmt.Errorf("it is nested more than %d deep; FLYQUERY_MAX_JSON_DEPTH raises the limit", limits.MaxJSONDepth)
			}
			block, o.whole.end = block[used:], o.whole.end+int64(used)
		}
		if o.inString && o.whole.end-o.stringStart > int64(limits.MaxRowMB)<<20 {
			return o.outline, fmt.Errorf("a string is longer than %d MB; FLYQUERY_MAX_ROW_MB raises the limit", limits.MaxRowMB)
		}
	}
	if o.tops != 1 || len(o.open) > 0 {
		o.lists, o.others, o.whole.array = nil, nil, o.whole.array && o.tops == 1
	}
	if o.whole.shape = &o.root; o.whole.array {
		o.whole.shape = o.root.items
	}
	return o.outline, errors.Join(scanner.Err(), ctx.Err())
}

// outlining reports whether members are being listed, which stops within arrays and after the first value.
func (o *outliner) outlining() bool { return o.arrays == 0 && o.tops == 1 && len(o.open) > 0 }

// readString reads to the end of the string or of the block, and says how far that is.
func (o *outliner) readString(block []byte) int {
	end := 0
	for ; end < len(block) && (block[end] != '"' || o.escaped); end++ {
		o.escaped = block[end] == '\\' && !o.escaped
	}
	if o.inKey {
		o.key = append(o.key, block[:end]...)
	}
	o.inString = end == len(block)
	return min(end+1, len(block))
}

// slot is the shape of the value that comes next, or nil if a key does.
func (o *outliner) slot() *shape {
	if len(o.open) == 0 {
		return &o.root
	}
	return o.open[len(o.open)-1].next
}

func (o *outliner) step(b byte) {
	switch b {
	case ' ', '\t', '\r', '\n':
	case '"':
		o.inString, o.stringStart, o.key = true, o.whole.end, o.key[:0]
		if o.inKey = o.slot() == nil; !o.inKey {
			o.slot().see(b)
		}
	case ':':
		o.enterMember()
	case ',':
		if last := len(o.open) - 1; last >= 0 && !o.open[last].array {
			o.open[last].next = nil
		}
	case '{', '[':
		o.enter(b)
	case '}', ']':
		o.leave()
	default:
		o.readWord(b)
		return
	}
	o.word = nil
}

func (o *outliner) readWord(b byte) {
	switch {
	case o.word == nil:
		if o.word, o.wordStart = o.slot(), o.whole.end; o.word != nil {
			o.word.see(b)
		}
	case b == '.' || b == 'I' || b|' ' == 'e' && o.word.kinds&kindNumbers != 0:
		o.word.kinds |= kindFloat
	case o.whole.end-o.wordStart == 19:
		o.word.kinds |= kindHuge
	}
}

// mostShapes bounds the memory that keys which are data, such as ids, can take.
const mostShapes = 100_000

func (o *outliner) enterMember() {
	if len(o.open) == 0 || o.open[len(o.open)-1].array {
		return
	}
	top, most, added := &o.open[len(o.open)-1], o.limits.MaxJSONKeys, false
	if o.shapes < mostShapes {
		most = max(most, o.limits.MaxColumns)
	}
	if top.next, added = top.own.member(o.key, most); added {
		o.shapes++
	}
	if o.outlining() {
		top.key = strings.TrimPrefix(top.path+"."+string(o.key), ".")
		if len(o.open) == 1 {
			o.others = append(o.others, top.key)
		}
	}
}

func (o *outliner) enter(bracket byte) {
	c := container{span: span{start: o.whole.end, array: bracket == '['}, own: o.slot()}
	if c.own == nil { // where a key should be, which the engine will report
		c.own = &shape{}
	}
	if c.own.see(bracket); c.array {
		c.next, c.shape = c.own.items, c.own.items
		o.arrays++
	}
	if len(o.open) == 0 {
		o.tops++
		o.whole.array = c.array
	} else {
		parent := &o.open[len(o.open)-1]
		c.path, parent.records = parent.key, parent.records || !c.array
	}
	o.open = append(o.open, c)
}

func (o *outliner) leave() {
	if len(o.open) == 0 {
		return
	}
	c := o.open[len(o.open)-1]
	if o.open = o.open[:len(o.open)-1]; !c.array {
		return
	}
	if o.arrays--; c.records && o.outlining() {
		c.end = o.whole.end + 1
		o.lists = append(o.lists, c.span)
		o.others = slices.DeleteFunc(o.others, func(key string) bool { return key == o.open[0].key })
	}
}

// jsonFault finds the place of a fault, which the engine gives only within a record.
func jsonFault(path string, maxRowMB int, fromEngine error) error {
	source, err := os.Open(path)
	if err != nil {
		return err
	}
	defer source.Close()
	if mark, _ := bytesAt(path, 0, int64(len(byteOrderMark))); mark == byteOrderMark {
		_, _ = source.Seek(int64(len(mark)), io.SeekStart)
	}
	decoder := json.NewDecoder(source)
	decoder.UseNumber()
	for depth := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && depth == 0 {
			return fmt.Errorf("a record cannot be read; one may be longer than %d MB, which FLYQUERY_MAX_ROW_MB raises: %w", maxRowMB, fromEngine)
		}
		if errors.Is(err, io.EOF) {
			err = io.ErrUnexpectedEOF
		}
		if err != nil {
			line, _ := lineAt(path, decoder.InputOffset())
			return fmt.Errorf("line %d is not valid JSON: %w", line, err)
		}
		if bracket, ok := token.(json.Delim); ok {
			depth += map[json.Delim]int{'{': 1, '[': 1, '}': -1, ']': -1}[bracket]
		}
	}
}
