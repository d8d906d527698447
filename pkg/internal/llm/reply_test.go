package llm

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

type list struct {
	Items []verdict `json:"items" jsonschema:"minItems=1"`
	Extra *verdict  `json:"extra,omitempty" jsonschema:"nullable"`
}

func (l list) Check() error {
	if len(l.Items) > 2 {
		return errors.New("too many")
	}
	return nil
}

const oneItem = `{"items": [{"answer": "no"}]}`

// replies holds the flaw of each, if it has one.
var replies = map[string]string{
	oneItem:                         "",
	"```json\n" + oneItem + "\n```": "",
	"In the form {items}: " + oneItem + " Done.":                          "",
	`<think>{"items": [{"answer": "yes"}]}</think>` + oneItem:             "",
	`{"items": [{"answer": "no"}], "extra": null, "unknown": "</think>"}`: "",
	``:                              "no whole JSON object",
	`{"items": [{"answer": "no"}`:   `lacks "items"`,
	`{"items": []}`:                 "at least 1",
	`{"items": null}`:               "at least 1",
	`{"items": [null]}`:             "must be an object",
	`{"items": {}}`:                 "must be a list",
	`{"items": [{}]}`:               `lacks "answer"`,
	`{"items": [{"answer": null}]}`: `"answer" must be one of`,
	`{"items": [{"answer": "no", "confidence": 95}]}`:                   "from 0 to 1",
	`{"items": [{"answer": "no", "confidence": "high"}]}`:               "cannot be a string",
	`{"items": [{"answer": "no"}], "extra": {"answer": "perhaps"}}`:     "must be one of",
	`{"items": [{"answer": "no"}, {"answer": "no"}, {"answer": "no"}]}`: "too many",
}

func TestRepliesAreCheckedInCode(t *testing.T) {
	for reply, flaw := range replies {
		got, err := decode[list](reply, schemaOf[list]())
		if flaw == "" && (err != nil || got.Items[0].Answer != "no") || flaw != "" && !strings.Contains(fmt.Sprint(err), flaw) {
			t.Errorf("%s gave %+v, %v; want the flaw %q", reply, got, err, flaw)
		}
	}
}

func FuzzReply(f *testing.F) {
	for reply := range replies {
		f.Add(reply)
	}
	f.Add(`[{"error": {"code": 429, "message": "x", "n_ctx": "y"}}]`)
	shape := schemaOf[list]()
	f.Fuzz(func(t *testing.T, body string) {
		if got, err := decode[list](body, shape); err == nil && (len(got.Items) == 0 || got.Items[0].Answer != "yes" && got.Items[0].Answer != "no") {
			t.Errorf("%+v passed", got)
		}
		if e := parseStatus(&http.Response{StatusCode: http.StatusOK}, []byte(body)); e != nil && strings.ContainsAny(e.explain(Model{}).Error(), "\n\x1b") {
			t.Errorf("a server's control characters reach the user: %q", e.explain(Model{}))
		}
	})
}
