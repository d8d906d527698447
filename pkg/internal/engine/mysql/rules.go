package mysql

import (
	"context"
	_ "embed" // for functions.txt
	"slices"
	"strings"

	"flyquery/internal/sqllex"
	"flyquery/pkg/internal/engine/database"
	"flyquery/pkg/internal/engine/remote"
)

//go:embed functions.txt
var functions string

func rules() database.Rules {
	return database.Rules{
		Language:  remote.Language{Syntax: sqllex.MySQL, Symbols: "-+*/%<>=!|&^~@:,.()"},
		Functions: strings.Fields(functions),
		Forbidden: strings.Fields("into @ procedure current_user current_role"),
	}
}

// reaching are the server's functions that do more than compute. The server lists none
// of its own, so any other that is not in functions.txt is reported as unknown, and stopped all the same.
var reaching = strings.Fields(`load_file sleep benchmark get_lock release_lock release_all_locks is_free_lock is_used_lock
	user session_user system_user database schema version connection_id last_insert_id found_rows row_count
	master_pos_wait source_pos_wait master_gtid_wait wait_for_executed_gtid_set nextval lastval setval sys_exec sys_eval extractvalue updatexml`)

func (*driver) HasFunction(_ context.Context, _ database.Ask, name string) (bool, error) {
	return slices.Contains(reaching, name), nil
}

// HiddenCalls finds none: MySQL calls nothing without brackets.
func (*driver) HiddenCalls(context.Context, database.Ask, []string, []string) ([]string, error) {
	return nil, nil
}
