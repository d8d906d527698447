package report

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html"
	"html/template"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// markdown reads GitHub's Markdown but for HTML, which stays text, and bare addresses, which a parameter could hold.
func markdown() goldmark.Markdown {
	readsHTML := func(p util.PrioritizedValue) bool {
		return p.Value == parser.NewHTMLBlockParser() || p.Value == parser.NewRawHTMLParser()
	}
	return goldmark.New(goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(slices.DeleteFunc(parser.DefaultBlockParsers(), readsHTML)...),
		parser.WithInlineParsers(slices.DeleteFunc(parser.DefaultInlineParsers(), readsHTML)...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	)), goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough))
}

// proseHTML renders prose, with its pictures inside it.
func proseHTML(prose, folder string) (template.HTML, error) {
	md, source := markdown(), []byte(prose)
	tree := md.Parser().Parse(text.NewReader(source))
	err := ast.Walk(tree, func(node ast.Node, entering bool) (status ast.WalkStatus, err error) {
		if image, ok := node.(*ast.Image); ok && entering {
			image.Destination, err = embedded(string(image.Destination), folder)
		}
		return ast.WalkContinue, err
	})
	if err != nil {
		return "", err
	}
	var out bytes.Buffer
	err = md.Renderer().Render(&out, source, tree)
	return template.HTML(out.String()), err
}

// embedded reads a picture from the report's folder, and from nowhere else, since a report may come from someone else.
func embedded(path, folder string) ([]byte, error) {
	kind := map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}[strings.ToLower(filepath.Ext(path))]
	if kind == "" || !filepath.IsLocal(path) || strings.Contains(path, ":") {
		return nil, fmt.Errorf("the picture %q cannot go inside the page; use a .png, .jpg, .gif or .webp file in the report's folder", path)
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	content, err := fs.ReadFile(root.FS(), filepath.ToSlash(filepath.Clean(path)))
	return base64.StdEncoding.AppendEncode([]byte("data:image/"+kind+";base64,"), content), err
}

// paragraph is a block of prose as plain text. Its level is that of a heading, or 0.
type paragraph struct {
	text  string
	level int
}

var (
	blockEnd = regexp.MustCompile(`</(p|h\d|li|tr|pre)>|<[uo]l`)
	heading  = regexp.MustCompile(`<h(\d)>`)
	tag      = regexp.MustCompile(`<[^>]*>|^[^<]*>`)
)

// paragraphsOf goes by way of HTML, in which the renderer has settled every escape.
func paragraphsOf(prose string) (all []paragraph) {
	var out bytes.Buffer
	_ = markdown().Convert([]byte(prose), &out) // a buffer takes every write
	for _, block := range blockEnd.Split(out.String(), -1) {
		plain := tag.ReplaceAllString(strings.NewReplacer("<li>", "• ", "</td>", " · ", "</th>", " · ").Replace(block), "")
		p := paragraph{text: html.UnescapeString(strings.TrimSuffix(strings.Join(strings.Fields(plain), " "), " ·"))}
		if found := heading.FindStringSubmatch(block); found != nil {
			p.level = int(found[1][0] - '0')
		}
		if p.text != "" {
			all = append(all, p)
		}
	}
	return all
}
