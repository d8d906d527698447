package spreadsheet

import (
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
)

// visitor follows an XML document.
type visitor interface {
	enter(e xml.StartElement) error
	characters(text []byte)
	leave(name string) error
}

// walk builds no tree, so no depth of nesting costs memory. It fails on a document that is cut short.
func walk(ctx context.Context, document io.Reader, v visitor) (err error) {
	decoder := xml.NewDecoder(document)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil } // the caller has made it UTF-8
	depth := 0
	for err == nil {
		var token xml.Token
		switch token, err = decoder.RawToken(); t := token.(type) {
		case xml.StartElement:
			depth++
			err = cmp.Or(v.enter(t), ctx.Err())
		case xml.CharData:
			v.characters(t)
		case xml.EndElement:
			depth--
			err = v.leave(t.Name.Local)
		}
	}
	if !errors.Is(err, io.EOF) {
		return err
	}
	if depth > 0 {
		return io.ErrUnexpectedEOF
	}
	return nil
}

func attribute(e xml.StartElement, name string) string {
	for _, a := range e.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// count reads a whole number that cannot overflow a sum, or gives the least if the text is anything else or less.
func count(text string, least int) int {
	n, _ := strconv.ParseInt(text, 10, 31)
	return max(int(n), least)
}
