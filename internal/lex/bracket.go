package lex

import "github.com/base/base/graph/rdf"

// Before reports whether there is more to read before a closing bracket.
func (l *Lexer) Before(closer string) bool { return l.Token.Kind != EOF && !l.Is(closer) }

// Open moves past an opening bracket, and fails if it nests too deeply. Every
// recursion of a parser must pass through it.
func (l *Lexer) Open(bracket string) {
	if l.depth++; l.depth > MaxDepth {
		l.Fail("%s", TooDeep())
	}
	l.Expect(bracket)
}

// Close moves past the bracket that matches the last [Lexer.Open].
func (l *Lexer) Close(bracket string) {
	l.depth--
	l.Expect(bracket)
}

// OpenTriple is [Lexer.Open] for a triple term.
func (l *Lexer) OpenTriple() {
	if l.tripleDepth++; l.tripleDepth > MaxTripleDepth {
		l.Fail("%s", TripleTooDeep())
	}
	l.Open("<<(")
}

// CloseTriple moves past the end of a triple term, which it returns.
func (l *Lexer) CloseTriple(subject, predicate, object rdf.Term) rdf.Term {
	triple := rdf.Triple(subject, predicate, object)
	if len(triple.Value()) > MaxTermBytes {
		l.Fail("%s", TooLong("triple term", MaxTermBytes))
	}
	l.tripleDepth--
	l.Close(")>>")
	return triple
}
