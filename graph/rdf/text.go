package rdf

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
			return append(append(dst, '@'), t.qualifier...)
		}
		if t.qualifier != "" {
			return appendIRI(append(dst, "^^"...), t.qualifier)
		}
	case KindNone:
	}
	return dst
}

// notInIRI marks the bytes that N-Triples does not allow between < and >.
var notInIRI = [256]bool{'<': true, '>': true, '"': true, '{': true, '}': true, '|': true, '^': true, '`': true, '\\': true}

// shortEscapes gives the letter after the backslash, for bytes that have one.
var shortEscapes = [256]byte{'\b': 'b', '\t': 't', '\n': 'n', '\f': 'f', '\r': 'r', '"': '"', '\\': '\\'}

func appendIRI(dst []byte, iri string) []byte {
	dst = append(dst, '<')
	start := 0
	for i := range len(iri) {
		if c := iri[i]; c <= ' ' || notInIRI[c] {
			dst = appendCodeEscape(append(dst, iri[start:i]...), c)
			start = i + 1
		}
	}
	return append(append(dst, iri[start:]...), '>')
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
		}
	}
	return append(append(dst, text[start:]...), '"')
}

func appendCodeEscape(dst []byte, c byte) []byte {
	const hex = "0123456789ABCDEF"
	return append(dst, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
}
