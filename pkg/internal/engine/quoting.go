package engine

// QuotesData reports whether the message may hold a stored value.
func (e *QueryError) QuotesData() bool { return e.Phase == Running }

// QuotesData is false: the firewall reads only the statement.
func (*RefusedError) QuotesData() bool { return false }

// QuotesData is false: the message names only the limit.
func (*LimitError) QuotesData() bool { return false }
