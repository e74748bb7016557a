package lex

import "fmt"

// Prefixes and bases may add freeExpansion bytes, plus expansionRatio for each
// byte read. That keeps the cost of a text in proportion to its size.
const (
	freeExpansion  = 2 * MaxTermBytes
	expansionRatio = 200
)

// Expansion counts the text that prefixes and bases add to the IRIs of a document.
type Expansion struct{ added int64 }

// Add counts one use of a namespace or a base, and returns an error if that is
// too much for the bytes read so far.
func (e *Expansion) Add(namespace string, read int64) error {
	if e.added += int64(len(namespace)); e.added > freeExpansion+expansionRatio*read {
		return fmt.Errorf("reifiers, prefixes and bases expand to more than the limit of %d times the text's size", expansionRatio)
	}
	return nil
}
