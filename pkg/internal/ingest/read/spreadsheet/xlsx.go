package spreadsheet

import (
	"archive/zip"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
)

// xlsxBook is what the sheets of a workbook share.
type xlsxBook struct {
	archive  *zip.Reader
	spend    Spend
	shared   []string
	formats  []format // by style
	from1904 bool
}

// member finds a file of an archive, in any case and with either kind of slash, as Excel does.
func member(archive *zip.Reader, name string) *zip.File {
	for _, f := range archive.File {
		if strings.EqualFold(strings.TrimPrefix(strings.ReplaceAll(f.Name, `\`, "/"), "/"), name) {
			return f
		}
	}
	return nil
}

// link is one part's relationship to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// linksOf gives a part's links, with the last word of each type, and each target's path in the archive.
func linksOf(archive *zip.Reader, part string) ([]link, error) {
	var links struct {
		All []link `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := decode(archive, folder+"_rels/"+name+".rels", &links)
	for i, l := range links.All {
		target, absolute := strings.CutPrefix(strings.ReplaceAll(l.Target, `\`, "/"), "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		if unescaped, err := url.PathUnescape(target); err == nil && member(archive, target) == nil {
			target = unescaped
		}
		links.All[i].Type, links.All[i].Target = path.Base(l.Type), target
	}
	return links.All, err
}

const usualWorkbook = "xl/workbook.xml"

// IsXLSX reports whether an archive is an Office document, which ReadXLSX reads if it is a workbook.
func IsXLSX(archive *zip.Reader) bool {
	return member(archive, "_rels/.rels") != nil || member(archive, usualWorkbook) != nil
}

// ReadXLSX reads a workbook of Excel 2007 or later.
func ReadXLSX(ctx context.Context, archive *zip.Reader, spend Spend) ([]Sheet, error) {
	main := usualWorkbook
	top, _ := linksOf(archive, "") // some programs leave these out
	if i := slices.IndexFunc(top, func(l link) bool { return l.Type == "officeDocument" }); i >= 0 {
		main = top[i].Target
	}
	if strings.EqualFold(path.Ext(main), ".bin") {
		return nil, errors.New("it is a binary workbook; save it as .xlsx")
	}
	b := &xlsxBook{archive: archive, spend: spend}
	links, err := linksOf(archive, main)
	for _, l := range links {
		switch l.Type {
		case "sharedStrings":
			err = cmp.Or(err, b.readStrings(l.Target))
		case "styles":
			err = cmp.Or(err, b.readStyles(l.Target))
		}
	}
	if err != nil {
		return nil, err
	}
	return b.readSheets(ctx, main, links)
}

func (b *xlsxBook) readSheets(ctx context.Context, main string, links []link) (sheets []Sheet, _ error) {
	var book struct {
		XMLName    xml.Name
		Properties struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			State string `xml:"state,attr"`
			Link  string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	if err := decode(b.archive, main, &book); err != nil {
		return nil, err
	} else if book.XMLName.Local != "workbook" {
		return nil, errors.New("it is an Office file, but not a workbook")
	}
	b.from1904 = book.Properties.From1904
	for _, s := range book.Sheets {
		i := slices.IndexFunc(links, func(l link) bool { return l.ID == s.Link })
		if i < 0 || links[i].Type != "worksheet" {
			continue
		}
		grid, err := b.readSheet(ctx, links[i].Target)
		if err != nil {
			return nil, fmt.Errorf("sheet %q: %w", s.Name, err)
		}
		sheets = append(sheets, Sheet{Name: richText{Plain: s.Name}.String(), Hidden: s.State != "" && s.State != "visible", Grid: grid})
	}
	return sheets, nil
}

// richText is a string that may be in several runs. Phonetic guides are left out.
type richText struct {
	Plain string   `xml:"t"`
	Runs  []string `xml:"r>t"`
}

// escapes are units of UTF-16, of which an emoji takes two.
var escapes = regexp.MustCompile(`(?:_x[0-9A-Fa-f]{4}_)+`)

func (t richText) String() string {
	text := t.Plain + strings.Join(t.Runs, "")
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapes.ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}

func (b *xlsxBook) readStrings(name string) error {
	var table struct {
		Items []richText `xml:"si"`
	}
	err := decode(b.archive, name, &table)
	for _, item := range table.Items {
		b.shared = append(b.shared, item.String())
	}
	return err
}

func (b *xlsxBook) readStyles(name string) error {
	type numbered struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var styles struct {
		Custom []numbered `xml:"numFmts>numFmt"`
		Cells  []numbered `xml:"cellXfs>xf"`
	}
	err := decode(b.archive, name, &styles)
	codes := map[int]string{}
	for _, custom := range styles.Custom {
		codes[custom.ID] = custom.Code
	}
	for _, style := range styles.Cells {
		b.formats = append(b.formats, parseFormat(cmp.Or(codes[style.ID], builtInCode(style.ID))))
	}
	return err
}

func open(archive *zip.Reader, name string) (io.ReadCloser, error) {
	if f := member(archive, name); f != nil {
		return f.Open()
	}
	return nil, fmt.Errorf("its part %s is missing", name)
}

func decode(archive *zip.Reader, name string, into any) error {
	part, err := open(archive, name)
	if err != nil {
		return err
	}
	defer part.Close()
	if err := xml.NewDecoder(part).Decode(into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
