package expr

import (
	"math/big"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/query/internal/xsd"
)

// class is a set of values that the operators treat alike. Classes are
// declared in the order in which ORDER BY puts them.
type class uint8

const (
	classNone class = iota
	classBlank
	classIRI
	classNumber
	classBoolean
	classMoment
	classDuration
	classString
	classLangString
	classOther // any other literal, whose value is unknown
	classTriple
)

// Value is an RDF term with its parsed value. The zero Value is both an unbound
// variable and an expression's error, which SPARQL treats alike.
type Value struct {
	// term is zero for a computed number or boolean, which is mostly never written out.
	term  rdf.Term
	class class
	// The rest holds an xsd.Number, an xsd.Moment or a boolean. They share
	// fields to keep a Value at 64 bytes.
	kind  uint8
	zone  int16
	small int32
	bits  int64
	big   *big.Int
}

// FromTerm returns the value of a term.
func FromTerm(t rdf.Term) Value {
	var v Value
	switch t.Kind() {
	case rdf.KindNone:
	case rdf.KindIRI:
		v.class = classIRI
	case rdf.KindBlank:
		v.class = classBlank
	case rdf.KindTriple:
		v.class = classTriple
	case rdf.KindLiteral:
		switch datatype := t.Datatype(); {
		case t.Language() != "":
			v.class = classLangString
		case datatype == rdf.XSDString:
			v.class = classString
		case strings.HasPrefix(datatype, rdf.XSDNamespace):
			v = parseLiteral(datatype[len(rdf.XSDNamespace):], t.Value())
		default:
			v.class = classOther
		}
	}
	v.term = t
	return v
}

// parseLiteral reads a literal whose datatype has a name in the XSD namespace.
func parseLiteral(name, text string) Value {
	if kind, ok := numberType(name); ok {
		if n, ok := xsd.ParseNumber(kind, text); ok {
			return fromNumber(n)
		}
		return Value{class: classOther}
	}
	if name == "boolean" {
		if b, ok := xsd.ParseBoolean(text); ok {
			return fromBool(b)
		}
		return Value{class: classOther}
	}
	if bounds, ok := xsd.IntegerType(name); ok {
		if n, ok := xsd.ParseInteger(text); ok && bounds.Contains(n) {
			return fromNumber(n)
		}
		return Value{class: classOther}
	}
	if kind, ok := xsd.MomentType(name); ok || name == "dateTimeStamp" {
		needsZone := !ok
		if m, ok := xsd.ParseMoment(kind, text); ok && (!needsZone || m.Zone != xsd.NoZone) {
			return packMoment(m)
		}
	} else if kind, ok := xsd.DurationType(name); ok {
		if _, ok := xsd.ParseDuration(kind, text); ok {
			return Value{class: classDuration, kind: uint8(kind)}
		}
	}
	return Value{class: classOther}
}

func numberType(name string) (xsd.NumberKind, bool) {
	switch name {
	case "integer":
		return xsd.Integer, true
	case "decimal":
		return xsd.Decimal, true
	case "float":
		return xsd.Float, true
	case "double":
		return xsd.Double, true
	}
	return 0, false
}

var numberDatatypes = [...]string{rdf.XSDInteger, rdf.XSDDecimal, rdf.XSDFloat, rdf.XSDDouble}

// FromInt returns the value of an xsd:integer.
func FromInt(n int64) Value { return Value{class: classNumber, bits: n} }

// fromBool returns the value of an xsd:boolean.
func fromBool(b bool) Value {
	if b {
		return Value{class: classBoolean, bits: 1}
	}
	return Value{class: classBoolean}
}

func fromNumber(n xsd.Number) Value {
	return Value{class: classNumber, kind: uint8(n.Kind), small: n.Scale, bits: n.Bits, big: n.Big}
}

func fromString(text string) Value { return Value{class: classString, term: rdf.String(text)} }

func fromIRI(iri string) Value { return Value{class: classIRI, term: rdf.IRI(iri)} }

func packMoment(m xsd.Moment) Value {
	return Value{class: classMoment, kind: uint8(m.Kind), zone: m.Zone, small: m.Nanos, bits: m.Seconds}
}

// fromMoment takes the two results of a computation that can fail.
func fromMoment(m xsd.Moment, ok bool) Value {
	if !ok {
		return Value{}
	}
	v := packMoment(m)
	v.term = rdf.Typed(m.String(), m.Kind.Datatype())
	return v
}

// fromDuration takes the two results of a computation that can fail.
func fromDuration(d xsd.Duration, ok bool) Value {
	if !ok {
		return Value{}
	}
	return Value{class: classDuration, kind: uint8(d.Kind), term: rdf.Typed(d.String(), d.Kind.Datatype())}
}

func (v *Value) number() xsd.Number {
	return xsd.Number{Kind: xsd.NumberKind(v.kind), Scale: v.small, Bits: v.bits, Big: v.big}
}

func (v *Value) moment() xsd.Moment {
	return xsd.Moment{Kind: xsd.MomentKind(v.kind), Zone: v.zone, Nanos: v.small, Seconds: v.bits}
}

// duration parses the term again: durations are too rare to have room in a Value.
func (v *Value) duration() xsd.Duration {
	d, _ := xsd.ParseDuration(xsd.DurationKind(v.kind), v.term.Value())
	return d
}

func (v *Value) isSmallInteger() bool {
	return v.class == classNumber && v.kind == uint8(xsd.Integer) && v.big == nil
}

// isText reports whether v is what the specification calls a string literal.
func (v *Value) isText() bool { return v.class == classString || v.class == classLangString }

// text returns the text of a string literal or an IRI.
func (v *Value) text() string { return v.term.Value() }

// withText returns a string literal with v's language and direction, and another text.
func (v *Value) withText(text string) Value {
	return Value{class: v.class, term: v.term.WithValue(text)}
}

// Valid reports whether v is a term, not an error or an unbound variable.
func (v Value) Valid() bool { return v.class != classNone }

// Term returns v as a term, or the zero Term if v is not valid.
func (v Value) Term() rdf.Term {
	switch {
	case !v.term.IsZero() || v.class == classNone:
		return v.term
	case v.class == classBoolean:
		return rdf.Boolean(v.bits != 0)
	}
	return rdf.Typed(v.number().String(), numberDatatypes[v.kind])
}

// Kind returns the kind of v's term.
func (v Value) Kind() rdf.Kind {
	switch v.class {
	case classNone:
		return rdf.KindNone
	case classBlank:
		return rdf.KindBlank
	case classIRI:
		return rdf.KindIRI
	case classTriple:
		return rdf.KindTriple
	default:
		return rdf.KindLiteral
	}
}

// Int returns n if v's term is the xsd:integer n in its canonical form.
func (v Value) Int() (n int64, ok bool) {
	if !v.isSmallInteger() {
		return 0, false
	}
	if v.term.IsZero() {
		return v.bits, true
	}
	text := v.text()
	canonical := text == "0" || strings.TrimPrefix(text, "-")[0] > '0'
	return v.bits, canonical && v.term.Datatype() == rdf.XSDInteger
}

// Size returns about how many bytes v holds.
func (v *Value) Size() int { return valueSize + len(v.term.Value()) + bigSize(v.big) }

const valueSize = 64

func bigSize(n *big.Int) int {
	if n == nil {
		return 0
	}
	return 32 + n.BitLen()/8
}
