package trino

import (
	"fmt"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/internal/engine"
)

// lex refuses whatever else a server might read as quoting, such as $$.
func lex(sql string) ([]sqllex.Token, error) {
	for _, t := range sqllex.Trino.WithComments(sql) {
		if t.Unclosed {
			return nil, syntaxError(t.Start, "this quote or comment is never closed")
		}
		if t.Kind == sqllex.Symbol && !strings.Contains("-+*/%<>=!|&^?:;,.(){}[]", t.Text[:1]) {
			return nil, syntaxError(t.Start, fmt.Sprintf("unexpected %q; a name with such a character goes in double quotes", t.Text))
		}
	}
	return sqllex.Trino.Tokens(sql), nil
}

func syntaxError(offset int, message string) error {
	return &engine.QueryError{Phase: engine.Parsing, Message: "syntax error: " + message, Offset: offset}
}
