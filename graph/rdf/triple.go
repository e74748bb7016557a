package rdf

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A triple term holds its own text, so that it is a plain value like any other.
const tripleOpen, tripleClose = "<<( ", " )>>"

// Triple returns a triple term, which can be the object of a quad. It returns
// the zero Term if RDF does not allow these terms in these places.
func Triple(subject, predicate, object Term) Term {
	if !(Quad{Subject: subject, Predicate: predicate, Object: object}).Valid() {
		return Term{}
	}
	text := append(make([]byte, 0, 256), tripleOpen...)
	text = append(subject.appendPart(text), ' ')
	text = append(predicate.appendPart(text), ' ')
	text = append(object.appendPart(text), tripleClose...)
	return Term{kind: KindTriple, value: string(text)}
}

// appendPart escapes a label or a tag that no syntax allows, so that even that comes back.
func (t Term) appendPart(dst []byte) []byte {
	switch {
	case t.kind == KindBlank:
		return appendName(append(dst, "_:"...), t.value)
	case t.tagged:
		t.qualifier = string(appendName(nil, t.qualifier))
	}
	return t.Append(dst)
}

// Triple returns the parts of a triple term, and zero terms for any other.
func (t Term) Triple() (subject, predicate, object Term) {
	if t.kind != KindTriple {
		return Term{}, Term{}, Term{}
	}
	s, rest, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(t.value, tripleOpen), tripleClose), " ")
	p, o, _ := strings.Cut(rest, " ")
	return part(s), part(p), part(o)
}

// part undoes [Term.appendPart].
func part(text string) Term {
	switch quote := strings.LastIndexByte(text, '"'); {
	case strings.HasPrefix(text, tripleOpen):
		return Term{kind: KindTriple, value: text}
	case strings.HasPrefix(text, "<"):
		return IRI(unescape(strings.TrimSuffix(text[1:], ">")))
	case strings.HasPrefix(text, "_:"):
		return Blank(unescape(text[len("_:"):]))
	case quote > 0:
		return literalPart(unescape(text[1:quote]), text[quote+1:])
	}
	return Term{}
}

func literalPart(text, suffix string) Term {
	tag, tagged := strings.CutPrefix(suffix, "@")
	if !tagged {
		return Typed(text, part(strings.TrimPrefix(suffix, "^^")).value)
	}
	language, name, _ := strings.Cut(tag, "--")
	if direction, ok := ParseDirection(name); ok {
		return DirLangString(text, unescape(language), direction)
	}
	return LangString(text, unescape(tag))
}

// unescape reads the escapes that this package writes, which are all Go's too.
func unescape(text string) string {
	plain, _, escaped := strings.Cut(text, `\`)
	if !escaped {
		return text
	}
	out := make([]byte, 0, len(text))
	for escaped {
		r, _, rest, err := strconv.UnquoteChar(text[len(plain):], '"')
		if err != nil {
			break
		}
		out, text = utf8.AppendRune(append(out, plain...), r), rest
		plain, _, escaped = strings.Cut(text, `\`)
	}
	return string(append(out, text...))
}

// MapBlanks returns t with replace's answer in place of each blank node: t
// itself, or those inside a triple term.
func (t Term) MapBlanks(replace func(blank Term) Term) Term {
	switch {
	case t.kind == KindBlank:
		return replace(t)
	case t.kind == KindTriple && strings.Contains(t.value, " _:"):
		s, p, o := t.Triple()
		return Triple(s.MapBlanks(replace), p, o.MapBlanks(replace))
	}
	return t
}
