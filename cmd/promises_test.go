package cmd

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"flyquery/cmd/internal/config"
	"flyquery/pkg/settings"
)

// keepPromises fails when a recorded line is no longer offered, which would
// break a user's program. -update records new lines, and never removes one.
func keepPromises(t *testing.T, path string, offered []string) {
	t.Helper()
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	promised := strings.FieldsFunc(string(stored), func(r rune) bool { return r == '\n' })
	for _, line := range promised {
		if !slices.Contains(offered, line) {
			t.Errorf("a promise is broken: %s", line)
		}
	}
	all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(promised, offered))))
	if *update {
		err = os.WriteFile(path, []byte(strings.Join(all, "\n")+"\n"), 0o644)
	} else if len(all) > len(promised) {
		err = fmt.Errorf("%d new promises; record them with go test ./cmd -run Promises -update", len(all)-len(promised))
	}
	if err != nil {
		t.Error(err)
	}
}

func TestPromisesOfTheCommandLine(t *testing.T) {
	var offered []string
	for c := range commands() {
		offered = append(offered, c.CommandPath())
		c.LocalFlags().VisitAll(func(f *pflag.Flag) {
			offered = append(offered, fmt.Sprintf("%s --%s %s", c.CommandPath(), f.Name, f.Value.Type()))
			if f.Shorthand != "" {
				offered = append(offered, fmt.Sprintf("%s -%s is --%s", c.CommandPath(), f.Shorthand, f.Name))
			}
		})
	}
	for _, e := range config.Entries(new(settings.Settings)) {
		offered = append(offered, e.Variable()+" "+e.Type())
		for _, choice := range e.Choices {
			offered = append(offered, e.Variable()+"="+choice)
		}
	}
	keepPromises(t, "testdata/promises/commands.txt", offered)
}

func TestPromisesOfTheGoAPI(t *testing.T) {
	paths, _ := filepath.Glob("../pkg/*/*.go")
	var offered []string
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		if strings.HasSuffix(path, "_test.go") || !ast.FileExports(file) {
			continue
		}
		for node := range ast.Preorder(file) {
			for _, line := range declared(node) {
				offered = append(offered, file.Name.Name+": "+line)
			}
		}
	}
	keepPromises(t, "testdata/promises/api.txt", offered)
}

// declared describes an exported declaration, a line for each part that a program can rely on.
func declared(node ast.Node) (lines []string) {
	switch n := node.(type) {
	case *ast.FuncDecl:
		if receiver := typesOf(n.Recv); receiver == "" || ast.IsExported(strings.TrimPrefix(receiver, "*")) {
			lines = append(lines, fmt.Sprintf("func (%s) %s(%s) (%s)", receiver, n.Name, typesOf(n.Type.Params), typesOf(n.Type.Results)))
		}
		n.Body = nil
	case *ast.ValueSpec:
		for i, value := range n.Values {
			lines = append(lines, fmt.Sprintf("%s = %s", n.Names[i], types.ExprString(value)))
		}
	case *ast.TypeSpec:
		record, ok := n.Type.(*ast.StructType)
		if !ok {
			return []string{fmt.Sprintf("type %s %s", n.Name, types.ExprString(n.Type))}
		}
		lines = append(lines, fmt.Sprintf("type %s struct", n.Name))
		for _, field := range record.Fields.List {
			lines = append(lines, fieldsOf(n.Name.Name, field)...)
		}
	}
	return lines
}

func fieldsOf(record string, field *ast.Field) (lines []string) {
	kind := types.ExprString(field.Type)
	if field.Tag != nil {
		if key := reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"); key != "" {
			kind += " json:" + key
		}
	}
	if len(field.Names) == 0 {
		return []string{record + " embeds " + kind}
	}
	for _, name := range field.Names {
		lines = append(lines, record+"."+name.Name+" "+kind)
	}
	return lines
}

func typesOf(fields *ast.FieldList) string {
	if fields == nil {
		return ""
	}
	var all []string
	for _, field := range fields.List {
		all = append(all, slices.Repeat([]string{types.ExprString(field.Type)}, max(len(field.Names), 1))...)
	}
	return strings.Join(all, ", ")
}

func TestPromisesOfTheJSON(t *testing.T) {
	for _, e := range config.Entries(new(settings.Settings)) {
		t.Setenv(e.Variable(), "")
	}
	dir := t.TempDir()
	t.Setenv("HOME", dir)
	t.Setenv("XDG_CONFIG_HOME", dir)
	var offered []string
	for _, step := range []struct {
		name, stdin string
		args        []string
	}{
		{"ingest", "id,name\n1,Ash\n2,Elm\n3,Oak\n", []string{"ingest", "-", "--table", "shops"}},
		{"ingest", "shop_id,cost\n1,2.5\n2,4\n2,1\n3,8\n", []string{"ingest", "-", "--table", "sales"}},
		{"ingest again", "shop_id,amount,day\n1,2.5,01/02/2024\n2,4,02/03/2024\n2,1,02/04/2024\n3,8,02/05/2024\n", []string{"ingest", "-", "--table", "sales"}},
		{"tables", "", []string{"tables"}},
		{"relations list", "", []string{"relations", "list"}},
		{"schema-changes list", "", []string{"schema-changes", "list"}},
		{"sql", "", []string{"sql", "SELECT 1.5 AS n, 'a' AS t, true AS b, 'nan'::DOUBLE AS f"}},
		{"ask", "", []string{"ask", "total amount by shop"}},
		{"ask declined", "", []string{"ask", "why is the sky blue"}},
		{"metrics add", "", []string{"metrics", "add", "takings", "sum(amount)"}},
		{"metrics list", "", []string{"metrics", "list"}},
		{"examples add", "", []string{"examples", "add", "--from", "1"}},
		{"examples list", "", []string{"examples", "list"}},
		{"glossary list", "", []string{"glossary", "list"}},
		{"history", "", []string{"history"}},
		{"doctor", "", []string{"doctor"}},
	} {
		var stdout, stderr bytes.Buffer
		code := Run(t.Context(), append(step.args, "--format", "json", "--workspace", filepath.Join(dir, "space")), strings.NewReader(step.stdin), &stdout, &stderr)
		if !json.Valid(stdout.Bytes()) {
			t.Fatalf("%s printed no JSON: %s%s", step.name, &stdout, &stderr)
		}
		offered = append(offered, fmt.Sprintf("%s: exit %d", step.name, code))
		offered = append(offered, shape(step.name+": ", stdout.Bytes())...)
	}
	keepPromises(t, "testdata/promises/json.txt", offered)
}

// shape lists the path and kind of each value in a document.
func shape(path string, value json.RawMessage) []string {
	var object map[string]json.RawMessage
	var items []json.RawMessage
	var lines []string
	kind := "number"
	switch value[0] {
	case '{':
		kind, _ = "object", json.Unmarshal(value, &object) // the document is valid
	case '[':
		kind, _ = "list", json.Unmarshal(value, &items)
	case '"':
		kind = "string"
	case 't', 'f':
		kind = "boolean"
	case 'n':
		kind = "null"
	}
	for key, member := range object {
		lines = append(lines, shape(path+"."+key, member)...)
	}
	for _, item := range items {
		lines = append(lines, shape(path+"[]", item)...)
	}
	return append(lines, path+" "+kind)
}
