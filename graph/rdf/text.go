package rdf

import "strings"

// String returns t as N-Triples writes it, and "" for the zero Term.
func (t Term) String() string { return string(t.Append(nil)) }

// Append appends what [Term.String] returns to dst.
func (t Term) Append(dst []byte) []byte {
	switch t.kind {
	case KindIRI:
		return appendIRI(dst, t.value)
	case KindBlank:
		return append(append(dst, "_:"...), t.value...)
	case KindLiteral:
		dst = appendQuoted(dst, t.value)
		if t.tagged {
			dst = append(append(dst, '@'), t.qualifier...)
			if t.direction != NoDirection {
				dst = append(append(dst, "--"...), t.direction.String()...)
			}
			return dst
		}
		if t.qualifier != "" {
			return appendIRI(append(dst, "^^"...), t.qualifier)
		}
	case KindTriple:
		return append(dst, t.value...)
	case KindNone:
	}
	return dst
}

// Canonical returns t as canonical N-Triples has it: with any language tag in
// lower case. In all else [Term.String] is canonical already.
func (t Term) Canonical() Term {
	if s, p, o := t.Triple(); !s.IsZero() {
		return Triple(s, p, o.Canonical())
	}
	if t.tagged {
		t.qualifier = strings.ToLower(t.qualifier)
	}
	return t
}

// notInIRI marks the bytes that N-Triples does not allow between < and >.
var notInIRI = [256]bool{'<': true, '>': true, '"': true, '{': true, '}': true, '|': true, '^': true, '`': true, '\\': true}

// shortEscapes gives the letter after the backslash, for bytes that have one.
var shortEscapes = [256]byte{'\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r', '"': '"', '\\': '\\'}

func appendIRI(dst []byte, iri string) []byte {
	return append(appendName(append(dst, '<'), iri), '>')
}

func appendName(dst []byte, iri string) []byte {
	start := 0
	for i := range len(iri) {
		if c := iri[i]; c <= ' ' || notInIRI[c] {
			dst = appendCodeEscape(append(dst, iri[start:i]...), c)
			start = i + 1
		}
	}
	return append(dst, iri[start:]...)
}

func appendQuoted(dst []byte, text string) []byte {
	dst = append(dst, '"')
	start := 0
	for i := range len(text) {
		switch c := text[i]; {
		case shortEscapes[c] != 0:
			dst = append(append(dst, text[start:i]...), '\\', shortEscapes[c])
			start = i + 1
		case c < ' ' || c == 0x7f:
			dst = appendCodeEscape(append(dst, text[start:i]...), c)
			start = i + 1
		case c == 0xef && (strings.HasPrefix(text[i:], "\ufffe") || strings.HasPrefix(text[i:], "\uffff")):
			dst = append(append(append(dst, text[start:i]...), `\uFFF`...), 'E'+text[i+2]&1)
			start = i + len("\uffff")
		}
	}
	return append(append(dst, text[start:]...), '"')
}

func appendCodeEscape(dst []byte, c byte) []byte {
	const hex = "0123456789ABCDEF"
	return append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
}
