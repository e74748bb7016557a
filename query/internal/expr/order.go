package expr

import (
	"cmp"
	"strings"
)

// Order is the order of ORDER BY: unbound, blank nodes, IRIs, literals, then triple
// terms. It agrees with < wherever that holds, and is 0 for equal values such as 1 and
// 1.0, so that the next key decides.
func Order(a, b Value) int {
	if a.class != b.class && (!a.isText() || !b.isText()) {
		return cmp.Compare(a.class, b.class)
	}
	switch a.class {
	case classNumber:
		if a.isSmallInteger() && b.isSmallInteger() {
			return cmp.Compare(a.bits, b.bits)
		}
		return a.number().Order(b.number())
	case classBoolean:
		return cmp.Compare(a.bits, b.bits)
	case classMoment:
		return cmp.Or(a.moment().Order(b.moment()), cmp.Compare(a.kind, b.kind))
	case classDuration:
		return a.duration().Order(b.duration())
	case classTriple:
		return orderTriples(a.term, b.term)
	default:
		if order := strings.Compare(a.text(), b.text()); order != 0 {
			return order
		}
		return cmp.Or(strings.Compare(a.term.Language(), b.term.Language()), cmp.Compare(a.term.Direction(), b.term.Direction()),
			strings.Compare(a.term.Datatype(), b.term.Datatype()))
	}
}
