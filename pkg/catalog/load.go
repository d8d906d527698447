package catalog

// LoadOptions override what the reader would guess about a file. A table
// remembers them for its next load.
type LoadOptions struct {
	Delimiter string `json:"delimiter,omitempty" yaml:"delimiter,omitempty"`
	Encoding  string `json:"encoding,omitempty" yaml:"encoding,omitempty"`
}
