package query

// Identifier writes a name as the compiler does: in quotes only where either dialect needs them.
func Identifier(s string) string { return name(s) }
