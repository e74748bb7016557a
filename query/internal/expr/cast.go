package expr

import (
	"fmt"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/xsd"
)

// cast compiles a call to one of XPath's constructors.
func (c *compiler) cast(e *algebra.Extension) Func {
	name, isXSD := strings.CutPrefix(e.IRI, rdf.XSDNamespace)
	convert := converter(name)
	if !isXSD || convert == nil {
		return c.refuse(fmt.Errorf("unknown function %s: it is not a cast to an XSD datatype, and the program does not define it", rdf.IRI(e.IRI)))
	}
	if len(e.Arguments) != 1 {
		return c.refuse(fmt.Errorf("the cast xsd:%s takes one argument, not %d", name, len(e.Arguments)))
	}
	return unary(c.compile(e.Arguments[0]), func(v Value) Value {
		if v.class == classString && name != "string" {
			v = FromTerm(rdf.Typed(strings.Trim(v.text(), " \t\r\n"), e.IRI))
		}
		return convert(v)
	})
}

// converter returns the cast to the XSD datatype with a name, from any value
// but a string, or nil if there is none.
func converter(name string) func(Value) Value {
	if kind, ok := numberType(name); ok {
		return func(v Value) Value { return toNumber(v, kind) }
	}
	if bounds, ok := xsd.IntegerType(name); ok {
		return func(v Value) Value {
			if v = toNumber(v, xsd.Integer); !v.Valid() || !bounds.Contains(v.number()) {
				return Value{}
			}
			v.term = rdf.Typed(v.number().String(), rdf.XSDNamespace+name)
			return v
		}
	}
	if kind, ok := xsd.MomentType(name); ok {
		return func(v Value) Value {
			if v.class != classMoment {
				return Value{}
			}
			return fromMoment(v.moment().Convert(kind))
		}
	}
	if kind, ok := xsd.DurationType(name); ok {
		return func(v Value) Value { return fromDuration(v.duration().Convert(kind), v.class == classDuration) }
	}
	switch name {
	case "string":
		return toString
	case "boolean":
		return toBoolean
	}
	return nil
}

func toNumber(v Value, kind xsd.NumberKind) Value {
	if v.class == classBoolean {
		v = FromInt(v.bits)
	}
	if v.class != classNumber {
		return Value{}
	}
	if n, ok := v.number().Convert(kind); ok {
		return fromNumber(n)
	}
	return Value{}
}

func toBoolean(v Value) Value {
	if v.class != classBoolean && v.class != classNumber {
		return Value{}
	}
	return v.truth().value()
}

// toString differs from STR in giving the canonical form of a value.
func toString(v Value) Value {
	switch v.class {
	case classNumber, classBoolean:
		v.term = rdf.Term{}
	case classMoment:
		return fromString(v.moment().String())
	case classDuration:
		return fromString(v.duration().String())
	default:
	}
	return str(v)
}
