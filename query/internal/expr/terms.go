package expr

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strconv"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/query/internal/algebra"
)

// termTest compiles the functions that need not decode a variable, and returns
// nil for the others.
func (c *compiler) termTest(f algebra.Function, args []algebra.Expression) Func {
	switch f {
	case algebra.FuncBound:
		if slot, ok := c.slot(args[0]); ok {
			return func(row Row) Value { return fromBool(row.ID(slot) != 0) }
		}
		return always(fromBool(!c.constant(args[0]).IsZero()))
	case algebra.FuncSameTerm:
		return c.sameTerm(args)
	case algebra.FuncIsIRI:
		return c.kindTest(args[0], rdf.KindIRI)
	case algebra.FuncIsBlank:
		return c.kindTest(args[0], rdf.KindBlank)
	case algebra.FuncIsLiteral:
		return c.kindTest(args[0], rdf.KindLiteral)
	case algebra.FuncIsTriple:
		return c.kindTest(args[0], rdf.KindTriple)
	default:
		return nil
	}
}

func (c *compiler) kindTest(e algebra.Expression, want rdf.Kind) Func {
	test := func(kind rdf.Kind) Value {
		if kind == rdf.KindNone {
			return Value{}
		}
		return fromBool(kind == want)
	}
	if slot, ok := c.slot(e); ok {
		return func(row Row) Value { return test(row.Kind(slot)) }
	}
	return unary(c.compile(e), func(v Value) Value { return test(v.Kind()) })
}

func (c *compiler) sameTerm(args []algebra.Expression) Func {
	if left, right := c.identity(args[0]), c.identity(args[1]); left != nil && right != nil {
		return func(row Row) Value {
			a, b := left(row), right(row)
			if a == 0 || b == 0 {
				return Value{}
			}
			return fromBool(a == b)
		}
	}
	return binary(c.compileAll(args), func(a, b Value) Value {
		if !a.Valid() || !b.Valid() {
			return Value{}
		}
		return fromBool(a.Term() == b.Term())
	})
}

// identity returns the id of a variable or a constant, and is nil for other expressions.
func (c *compiler) identity(e algebra.Expression) func(Row) uint64 {
	if slot, ok := c.slot(e); ok {
		return func(row Row) uint64 { return row.ID(slot) }
	}
	if t := c.constant(e); !t.IsZero() {
		id := c.ID(t)
		return func(Row) uint64 { return id }
	}
	return nil
}

func isNumeric(v Value) Value {
	if !v.Valid() {
		return Value{}
	}
	return fromBool(v.class == classNumber)
}

func str(v Value) Value {
	if v.class < classIRI || v.class == classTriple {
		return Value{}
	}
	return fromString(v.Term().Value())
}

func lang(v Value) Value {
	if v.Kind() != rdf.KindLiteral {
		return Value{}
	}
	return fromString(v.term.Language())
}

func langDir(v Value) Value {
	if v.Kind() != rdf.KindLiteral {
		return Value{}
	}
	return fromString(v.term.Direction().String())
}

// has compiles a test of any term.
func has(operand Func, test func(rdf.Term) bool) Func {
	return unary(operand, func(v Value) Value {
		if !v.Valid() {
			return Value{}
		}
		return fromBool(test(v.term))
	})
}

func datatype(v Value) Value {
	switch {
	case v.Kind() != rdf.KindLiteral:
		return Value{}
	case v.class == classNumber && v.term.IsZero():
		return fromIRI(numberDatatypes[v.kind])
	}
	return fromIRI(v.Term().Datatype())
}

func (s *Scope) iri(operand Func, base string) Func {
	base = cmp.Or(base, s.Base)
	return unary(operand, func(v Value) Value {
		if v.class == classIRI {
			return v
		}
		if v.class != classString {
			return Value{}
		}
		iri := v.text()
		if base != "" && !lex.IsAbsolute(iri) {
			iri = lex.Resolve(base, iri)
		}
		if !lex.ValidIRI(iri) {
			return Value{}
		}
		return fromIRI(iri)
	})
}

// blankNode compiles BNODE. Labels start with a random prefix, since an update
// may store them. With an argument, the label follows from it and the solution.
func (s *Scope) blankNode(args []Func) Func {
	if s.blankPrefix == "" {
		s.blankPrefix = fmt.Sprintf("e%x", randomBytes()[:12])
	}
	blank := func(suffix string) Value { return FromTerm(rdf.Blank(s.blankPrefix + suffix)) }
	if len(args) == 0 {
		return func(Row) Value {
			s.blankCount++
			return blank("n" + strconv.FormatUint(s.blankCount, 16))
		}
	}
	return func(row Row) Value {
		name := args[0](row)
		if name.class != classString {
			return Value{}
		}
		digest := sha256.Sum256([]byte(name.text()))
		return blank(fmt.Sprintf("s%xn%x", row.Serial(), digest[:12]))
	}
}

func strDT(text, datatype Value) Value {
	if text.class != classString || datatype.class != classIRI || lex.NeedsTag(datatype.text()) {
		return Value{}
	}
	return FromTerm(rdf.Typed(text.text(), datatype.text()))
}

func strLang(text, tag Value) Value {
	if text.class != classString || tag.class != classString || !lex.WellFormedLanguage(tag.text()) {
		return Value{}
	}
	return FromTerm(rdf.LangString(text.text(), tag.text()))
}

func strLangDir(tagged, name Value) Value {
	direction, ok := rdf.ParseDirection(name.text())
	if !tagged.Valid() || name.class != classString || !ok {
		return Value{}
	}
	return FromTerm(rdf.DirLangString(tagged.text(), tagged.term.Language(), direction))
}

func randomBytes() []byte {
	b := make([]byte, 16)
	_, _ = rand.Read(b) // documented never to fail
	return b
}

// newUUID returns a random UUID, which is version 4.
func newUUID() string {
	b := randomBytes()
	b[6] = b[6]&0x0f | 0x40
	b[8] = b[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
}
