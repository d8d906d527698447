package outline

import "flyquery/internal/sqllex"

// Token is one word, literal or symbol.
type Token = sqllex.Token

// The kinds of token that an outline holds.
const (
	None   = sqllex.None
	Word   = sqllex.Word
	Quoted = sqllex.Quoted
	String = sqllex.String
	Number = sqllex.Number
	Symbol = sqllex.Symbol
)
