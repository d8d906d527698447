package postgres

import (
	"context"
	_ "embed" // for functions.txt
	"fmt"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/internal/engine/database"
	"flyquery/pkg/internal/engine/remote"
	"flyquery/pkg/internal/text"
)

//go:embed functions.txt
var functions string

func rules() database.Rules {
	return database.Rules{
		Language:  remote.Language{Syntax: sqllex.PostgreSQL, Symbols: "-+*/%<>=!|&^~@#?:,.()[]"},
		Functions: strings.Fields(functions),
		Forbidden: strings.Fields("into user current_user session_user system_user current_role current_catalog current_schema"),
	}
}

// HasFunction counts the grammar's own forms too, and dblink, whether it is installed or not.
func (*driver) HasFunction(ctx context.Context, ask database.Ask, name string) (bool, error) {
	rows, err := ask(ctx, fmt.Sprintf(`SELECT 1 FROM pg_catalog.pg_proc WHERE lower(proname) = %s
		UNION ALL SELECT 1 FROM pg_get_keywords() WHERE word = %[1]s AND word ~ '^(xml|json|operator|only)'`, text.QuoteString(name)))
	return len(rows) > 0 || strings.HasPrefix(name, "dblink"), err
}

// HiddenCalls lets a column hide any function but one of the system's that changes state or reads files.
func (*driver) HiddenCalls(ctx context.Context, ask database.Ask, names, columns []string) ([]string, error) {
	rows, err := ask(ctx, fmt.Sprintf(`SELECT proname FROM pg_catalog.pg_proc
		WHERE proname IN %s AND pronargs > 0 AND pronargs - pronargdefaults <= 1 AND proargtypes[0] <> 'internal'::regtype
		AND CASE WHEN pronamespace = 'pg_catalog'::regnamespace THEN provolatile = 'v' OR provolatile = 's' AND (proname ~ '_' OR proname NOT IN %s)
			ELSE proname NOT IN %[2]s END`, database.Strings(names), database.Strings(append(columns, ""))))
	return database.Texts(rows), err
}
