package results

import (
	"cmp"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex/xmlstream"
)

const xmlNamespace = "http://www.w3.org/2005/sparql-results#"

const xmlStart = `<?xml version="1.0" encoding="UTF-8"?>
<sparql xmlns="` + xmlNamespace + `">
`

// xmlEncoder writes the SPARQL Query Results XML Format, a solution a line.
type xmlEncoder struct {
	bindings []string // what opens each variable's binding
	err      error    // from the first character that XML cannot hold
}

func (e *xmlEncoder) start(dst []byte, variables []string) ([]byte, error) {
	dst = append(dst, xmlStart+"<head>"...)
	for _, name := range variables {
		name = string(e.appendText(nil, name))
		dst = append(dst, `<variable name="`+name+`"/>`...)
		e.bindings = append(e.bindings, `<binding name="`+name+`">`)
	}
	return append(dst, "</head>\n<results>\n"...), e.err
}

func (e *xmlEncoder) row(dst []byte, terms []rdf.Term) ([]byte, error) {
	dst = append(dst, "<result>"...)
	for i, t := range terms {
		if !t.IsZero() {
			dst = append(e.appendTerm(append(dst, e.bindings[i]...), t), "</binding>"...)
		}
	}
	return append(dst, "</result>\n"...), e.err
}

func (e *xmlEncoder) end(dst []byte) []byte { return append(dst, "</results>\n</sparql>\n"...) }

func (e *xmlEncoder) appendTerm(dst []byte, t rdf.Term) []byte {
	switch {
	case t.Kind() == rdf.KindIRI:
		return append(e.appendText(append(dst, "<uri>"...), t.Value()), "</uri>"...)
	case t.Kind() == rdf.KindBlank:
		return append(e.appendText(append(dst, "<bnode>"...), t.Value()), "</bnode>"...)
	case t.Kind() == rdf.KindTriple:
		s, p, o := t.Triple()
		dst = e.appendTerm(append(dst, "<triple><subject>"...), s)
		dst = e.appendTerm(append(dst, "</subject><predicate>"...), p)
		return append(e.appendTerm(append(dst, "</predicate><object>"...), o), "</object></triple>"...)
	case t.Direction() != rdf.NoDirection:
		dst = e.appendText(append(dst, `<literal xmlns:its="`+xmlstream.ITSNamespace+`" its:version="2.0" xml:lang="`...), t.Language())
		dst = append(append(append(dst, `" its:dir="`...), t.Direction().String()...), `">`...)
	case t.Language() != "":
		dst = append(e.appendText(append(dst, `<literal xml:lang="`...), t.Language()), `">`...)
	case t.Datatype() != rdf.XSDString:
		dst = append(e.appendText(append(dst, `<literal datatype="`...), t.Datatype()), `">`...)
	default:
		dst = append(dst, "<literal>"...)
	}
	return append(e.appendText(dst, t.Value()), "</literal>"...)
}

// appendText escapes text for an element or an attribute. Line ends and tabs
// become references, since a parser would normalise them.
func (e *xmlEncoder) appendText(dst []byte, text string) []byte {
	for {
		n := ordinaryPrefix(text, inXML)
		if dst = append(dst, text[:n]...); n == len(text) {
			return dst
		}
		r, size := utf8.DecodeRuneInString(text[n:])
		text = text[n+size:]
		switch {
		case r == '<':
			dst = append(dst, "&lt;"...)
		case r == '>':
			dst = append(dst, "&gt;"...)
		case r == '&':
			dst = append(dst, "&amp;"...)
		case r == '"':
			dst = append(dst, "&quot;"...)
		case r < ' ' && r != '\t' && r != '\n' && r != '\r', r == 0xfffe, r == 0xffff:
			e.err = cmp.Or(e.err, fmt.Errorf("a result holds the character %U, which XML cannot: use JSON or TSV", r))
			return dst
		case r < 0xa0:
			dst = append(strconv.AppendInt(append(dst, "&#"...), int64(r), 10), ';')
		default:
			dst = utf8.AppendRune(dst, r)
		}
	}
}
