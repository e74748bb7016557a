package syntax

import "github.com/base/base/internal/lex"

// Error is a fault in the text of an RDF document or a SPARQL request.
type Error struct {
	// Name is the name that the caller gave the text, usually its file's.
	Name string
	// Line and Column count from 1. Columns are in characters.
	Line, Column int
	// Message says what was expected there, or which limit was passed.
	Message string
}

// Error returns "name:line:column: message".
func (e *Error) Error() string { return (*lex.Error)(e).Error() }
