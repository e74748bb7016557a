package results

import (
	"unicode/utf8"

	"github.com/base/base/graph/rdf"
)

// jsonEncoder writes the SPARQL Query Results JSON Format, a solution a line.
type jsonEncoder struct {
	keys    []string // what opens each variable's binding
	started bool
}

func (e *jsonEncoder) start(dst []byte, variables []string) ([]byte, error) {
	dst = append(dst, `{"head":{"vars":[`...)
	for i, name := range variables {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = appendJSON(dst, name)
		e.keys = append(e.keys, string(appendJSON(nil, name))+`:{"type":`)
	}
	return append(dst, `]},"results":{"bindings":[`...), nil
}

func (e *jsonEncoder) row(dst []byte, terms []rdf.Term) ([]byte, error) {
	if e.started {
		dst = append(dst, ',')
	}
	e.started = true
	dst = append(dst, "\n{"...)
	opened := len(dst)
	for i, t := range terms {
		if t.IsZero() {
			continue
		}
		if len(dst) > opened {
			dst = append(dst, ',')
		}
		dst = appendJSONTerm(append(dst, e.keys[i]...), t)
	}
	return append(dst, '}'), nil
}

func (e *jsonEncoder) end(dst []byte) []byte { return append(dst, "\n]}}\n"...) }

func appendJSONTerm(dst []byte, t rdf.Term) []byte {
	switch t.Kind() {
	case rdf.KindIRI:
		dst = appendJSON(append(dst, `"uri","value":`...), t.Value())
	case rdf.KindBlank:
		dst = appendJSON(append(dst, `"bnode","value":`...), t.Value())
	case rdf.KindTriple:
		s, p, o := t.Triple()
		dst = appendJSONTerm(append(dst, `"triple","value":{"subject":{"type":`...), s)
		dst = appendJSONTerm(append(dst, `,"predicate":{"type":`...), p)
		dst = append(appendJSONTerm(append(dst, `,"object":{"type":`...), o), '}')
	default:
		dst = appendJSON(append(dst, `"literal","value":`...), t.Value())
		if t.Language() != "" {
			dst = appendJSON(append(dst, `,"xml:lang":`...), t.Language())
			if t.Direction() != rdf.NoDirection {
				dst = appendJSON(append(dst, `,"its:dir":`...), t.Direction().String())
			}
		} else if t.Datatype() != rdf.XSDString {
			dst = appendJSON(append(dst, `,"datatype":`...), t.Datatype())
		}
	}
	return append(dst, '}')
}

// appendJSON appends a JSON string, in which every control character is escaped.
func appendJSON(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	for {
		n := ordinaryPrefix(text, inJSON)
		if dst = append(dst, text[:n]...); n == len(text) {
			return append(dst, '"')
		}
		r, size := utf8.DecodeRuneInString(text[n:])
		text = text[n+size:]
		switch {
		case r == '"' || r == '\\':
			dst = append(dst, '\\', byte(r))
		case r == '\n':
			dst = append(dst, `\n`...)
		case r == '\t':
			dst = append(dst, `\t`...)
		case r < 0xa0:
			dst = append(dst, '\\', 'u', '0', '0', hex[r>>4], hex[r&15])
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
}
