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

// outline is the top of a JSON file, as much as is needed to find its records.
type outline struct {
	whole  span
	lists  []span   // arrays of objects within a lone object
	others []string // the paths of that object's other members
}

// span is a range of a JSON file that holds records.
type span struct {
	path       string
	start, end int64
	array      bool // the records are an array's items, and not one after another
}

// outliner follows brackets and strings. It leaves every other check of the syntax to the engine.
type outliner struct {
	outline
	open        []container
	tops        int // values at the top level
	inString    bool
	escaped     bool
	stringStart int64
	key         []byte // the last string, while no array is open
	arrays      int    // how many of open are arrays
}

type container struct {
	span
	records bool   // it holds an object
	key     string // of the member being read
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
	var o outliner
	scanner := blocks(source)
	for scanner.Scan() && ctx.Err() == nil {
		block := scanner.Bytes()
		if o.whole.end == 0 && bytes.HasPrefix(block, []byte(byteOrderMark)) {
			block, o.whole.start, o.whole.end = block[len(byteOrderMark):], int64(len(byteOrderMark)), int64(len(byteOrderMark))
		}
		for _, b := range block {
			if o.step(b); len(o.open) > limits.MaxJSONDepth {
				return o.outline, fmt.Errorf("it is nested more than %d deep; FLYQUERY_MAX_JSON_DEPTH raises the limit", limits.MaxJSONDepth)
			}
			o.whole.end++
		}
		if o.inString && o.whole.end-o.stringStart > int64(limits.MaxRowMB)<<20 {
			return o.outline, fmt.Errorf("a string is longer than %d MB; FLYQUERY_MAX_ROW_MB raises the limit", limits.MaxRowMB)
		}
	}
	if o.tops != 1 || len(o.open) > 0 {
		o.lists, o.others, o.whole.array = nil, nil, o.whole.array && o.tops == 1
	}
	return o.outline, errors.Join(scanner.Err(), ctx.Err())
}

// outlining reports whether members are being listed, which stops within arrays and after the first value.
func (o *outliner) outlining() bool { return o.arrays == 0 && o.tops == 1 && len(o.open) > 0 }

func (o *outliner) step(b byte) {
	if o.inString {
		if o.inString, o.escaped = b != '"' || o.escaped, b == '\\' && !o.escaped; o.inString && o.outlining() && len(o.key) < 200 {
			o.key = append(o.key, b)
		}
		return
	}
	switch b {
	case '"':
		o.inString, o.stringStart, o.key = true, o.whole.end, o.key[:0]
	case ':':
		if o.outlining() {
			top := &o.open[len(o.open)-1]
			top.key = strings.TrimPrefix(top.path+"."+string(o.key), ".")
			if len(o.open) == 1 {
				o.others = append(o.others, top.key)
			}
		}
	case '{', '[':
		o.enter(b == '[')
	case '}', ']':
		o.leave()
	}
}

func (o *outliner) enter(array bool) {
	c := container{span: span{start: o.whole.end, array: array}}
	if len(o.open) == 0 {
		o.tops++
		o.whole.array = array
	} else {
		parent := &o.open[len(o.open)-1]
		c.path, parent.records = parent.key, parent.records || !array
	}
	if o.open = append(o.open, c); array {
		o.arrays++
	}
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
