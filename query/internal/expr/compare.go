package expr

import (
	"cmp"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/query/internal/algebra"
)

// relation is how two values stand to each other. Each is a bit, so that an
// operator is the set of relations for which it holds.
type relation uint8

const (
	less relation = 1 << iota
	same
	greater
	notANumber   // every operator is false, but for !=
	incomparable // a type error
)

func relationOf(order int, ordered bool) relation {
	if !ordered {
		return incomparable
	}
	return less << (order + 1)
}

// relate compares two values of one ordered type.
func relate(a, b *Value) relation {
	if a.class != b.class {
		return incomparable
	}
	switch a.class {
	case classNumber:
		if a.isSmallInteger() && b.isSmallInteger() {
			return relationOf(cmp.Compare(a.bits, b.bits), true)
		}
		if order, ordered := a.number().Compare(b.number()); ordered {
			return relationOf(order, true)
		}
		return notANumber
	case classString:
		return relationOf(strings.Compare(a.text(), b.text()), true)
	case classBoolean:
		return relationOf(cmp.Compare(a.bits, b.bits), true)
	case classMoment:
		order, ordered := a.moment().Compare(b.moment())
		return relationOf(order, ordered && a.kind == b.kind)
	case classDuration:
		return relationOf(a.duration().Compare(b.duration()))
	default:
		return incomparable
	}
}

// equal is the = operator. Values of different known types are unequal; a
// literal whose value is unknown might equal any other typed literal.
func equal(a, b *Value) truth {
	switch {
	case a.class == classNone || b.class == classNone:
		return unknown
	case a.class == classLangString && b.class == classLangString:
		return truthOf(a.text() == b.text() && sameTag(a.term, b.term))
	case a.class == classTriple && b.class == classTriple:
		return equalTriples(a.term, b.term)
	case a.equalsOnlyItself() || b.equalsOnlyItself():
		return truthOf(a.term == b.term)
	case a.class == classOther || b.class == classOther:
		if a.term == b.term {
			return yes
		}
		return unknown
	case a.class != b.class || a.class == classMoment && a.kind != b.kind:
		return no
	case a.class == classDuration:
		return truthOf(a.duration().Order(b.duration()) == 0)
	}
	r := relate(a, b)
	if r == incomparable {
		return unknown
	}
	return truthOf(r == same)
}

// equalsOnlyItself reports whether v is sure to differ from values of any other class.
func (v *Value) equalsOnlyItself() bool {
	return v.class <= classIRI || v.class == classLangString || v.class == classTriple
}

func (c *compiler) comparison(e *algebra.Compare) Func {
	var holds relation
	switch e.Operator {
	case algebra.Less:
		holds = less
	case algebra.LessOrEqual:
		holds = less | same
	case algebra.Greater:
		holds = greater
	case algebra.GreaterOrEqual:
		holds = greater | same
	default:
		return c.equality(e.Left, e.Right, e.Operator == algebra.NotEqual)
	}
	left, right := c.compile(e.Left), c.compile(e.Right)
	return func(row Row) Value {
		a, b := left(row), right(row)
		r := relate(&a, &b)
		if r == incomparable {
			return Value{}
		}
		return fromBool(r&holds != 0)
	}
}

// equality compiles = or !=, deciding from ids alone where it can.
func (c *compiler) equality(left, right algebra.Expression, negated bool) Func {
	if !c.constant(left).IsZero() {
		left, right = right, left
	}
	byValue := c.in(left, []algebra.Expression{right}, negated)
	i, leftInRow := c.slot(left)
	j, rightInRow := c.slot(right)
	if !leftInRow || !rightInRow {
		return byValue
	}
	return func(row Row) Value {
		a, b := row.ID(i), row.ID(j)
		switch {
		case a == 0 || b == 0:
			return Value{}
		case row.Kind(i) < rdf.KindLiteral || row.Kind(j) < rdf.KindLiteral:
			return fromBool((a == b) != negated)
		}
		return byValue(row)
	}
}

// in compiles IN or NOT IN.
func (c *compiler) in(operand algebra.Expression, list []algebra.Expression, negated bool) Func {
	if len(list) == 0 {
		return always(fromBool(negated))
	}
	test := c.memberByID(operand, list)
	if test == nil {
		test = c.memberByValue(operand, list)
	}
	if negated {
		return func(row Row) Value { return test(row).not().value() }
	}
	return func(row Row) Value { return test(row).value() }
}

// memberByID tests a variable against IRIs without decoding it. It returns nil
// for any other test.
func (c *compiler) memberByID(operand algebra.Expression, list []algebra.Expression) func(Row) truth {
	slot, ok := c.slot(operand)
	for _, e := range list {
		ok = ok && c.constant(e).Kind() == rdf.KindIRI
	}
	if !ok {
		return nil
	}
	first := c.ID(c.constant(list[0]))
	var others map[uint64]bool
	if len(list) > 1 {
		others = make(map[uint64]bool, len(list))
	}
	for _, e := range list[1:] {
		others[c.ID(c.constant(e))] = true
	}
	return func(row Row) truth {
		id := row.ID(slot)
		if id == 0 {
			return unknown
		}
		return truthOf(id == first || others != nil && others[id])
	}
}

func (c *compiler) memberByValue(operand algebra.Expression, list []algebra.Expression) func(Row) truth {
	left, members := c.compile(operand), c.compileAll(list)
	set := c.constantSet(list)
	return func(row Row) truth {
		a := left(row)
		if set != nil {
			if key, ok := a.key(); ok {
				return truthOf(set[key])
			}
		}
		result := no
		for _, member := range members {
			b := member(row)
			if t := equal(&a, &b); t == yes {
				return yes
			} else if t == unknown {
				result = unknown
			}
		}
		return result
	}
}

// valueKey identifies an IRI, a string or a small integer: two of those are
// equal just when their keys are, and otherwise unequal without error.
type valueKey struct {
	class  class
	text   string
	number int64
}

func (v *Value) key() (valueKey, bool) {
	if v.isSmallInteger() {
		return valueKey{class: classNumber, number: v.bits}, true
	}
	return valueKey{class: v.class, text: v.text()}, v.class == classIRI || v.class == classString
}

// constantSet indexes a list that is worth it and whose members all have keys.
func (c *compiler) constantSet(list []algebra.Expression) map[valueKey]bool {
	if len(list) < 4 {
		return nil
	}
	set := make(map[valueKey]bool, len(list))
	for _, e := range list {
		v := FromTerm(c.constant(e))
		key, ok := v.key()
		if !ok {
			return nil
		}
		set[key] = true
	}
	return set
}
