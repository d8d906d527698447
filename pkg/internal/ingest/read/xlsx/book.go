// Package xlsx reads the cells of a workbook as text that loses nothing.
//
// It exists because a cell's meaning depends on its number format, which
// excelize gives only after building a tree of the whole sheet, at many times the cost.
package xlsx

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ErrNotWorkbook says that a zip archive holds something else.
var ErrNotWorkbook = errors.New("it is a zip archive, but not an .xlsx workbook; unpack it, or save it as .xlsx")

// Book is an open workbook.
type Book struct {
	Sheets []Sheet

	archive  *zip.Reader
	shared   []string
	formats  []format // by style
	from1904 bool
}

// Sheet is a worksheet.
type Sheet struct {
	Name   string
	Hidden bool
	path   string
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// path is where the target lies in the archive.
func (r relationship) path() string {
	if absolute, ok := strings.CutPrefix(r.Target, "/"); ok {
		return absolute
	}
	return path.Join("xl", r.Target)
}

// Open reads what the sheets share.
func Open(archive *zip.Reader) (*Book, error) {
	b := &Book{archive: archive}
	var links struct {
		All []relationship `xml:"Relationship"`
	}
	err := b.decode("xl/_rels/workbook.xml.rels", &links)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, ErrNotWorkbook
	}
	for _, link := range links.All {
		switch path.Base(link.Type) {
		case "sharedStrings":
			err = cmp.Or(err, b.readStrings(link.path()))
		case "styles":
			err = cmp.Or(err, b.readStyles(link.path()))
		}
	}
	return b, cmp.Or(err, b.readSheets(links.All))
}

func (b *Book) readSheets(links []relationship) error {
	var book struct {
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	err := b.decode("xl/workbook.xml", &book)
	b.from1904 = book.Properties.From1904
	for _, s := range book.Sheets {
		i := slices.IndexFunc(links, func(link relationship) bool { return link.ID == s.Link })
		if i >= 0 && path.Base(links[i].Type) == "worksheet" {
			b.Sheets = append(b.Sheets, Sheet{Name: s.Name, Hidden: s.State != "" && s.State != "visible", path: links[i].path()})
		}
	}
	return err
}

// richText is a string that may be in several runs. Phonetic guides are left out.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

var escapedCharacter = regexp.MustCompile(`_x[0-9A-Fa-f]{4}_`)

func (t richText) String() string {
	text := t.Plain + strings.Join(t.Runs, "")
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedCharacter.ReplaceAllStringFunc(text, func(escape string) string {
		code, _ := strconv.ParseInt(escape[2:6], 16, 32)
		return string(rune(code))
	})
}

func (b *Book) readStrings(name string) error {
	var table struct {
		Items []richText `xml:"si"`
	}
	err := b.decode(name, &table)
	for _, item := range table.Items {
		b.shared = append(b.shared, item.String())
	}
	return err
}

func (b *Book) readStyles(name string) error {
	type numbered struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []numbered `xml:"numFmts>numFmt"`
		Cells  []numbered `xml:"cellXfs>xf"`
	}
	err := b.decode(name, &styles)
	codes := map[int]string{}
	for _, custom := range styles.Custom {
		codes[custom.ID] = custom.Code
	}
	for _, style := range styles.Cells {
		b.formats = append(b.formats, parseFormat(cmp.Or(codes[style.ID], builtInCode(style.ID))))
	}
	return err
}

func (b *Book) decode(name string, into any) error {
	member, err := b.archive.Open(name)
	if err != nil {
		return err
	}
	defer member.Close()
	if err := xml.NewDecoder(member).Decode(into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
