package expr

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"fmt"
	"hash"
	"math/rand/v2"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/bytewise"
	"github.com/base/base/query/internal/xsd"
)

func unary(operand Func, f func(Value) Value) Func {
	return func(row Row) Value { return f(operand(row)) }
}

func binary(operands []Func, f func(a, b Value) Value) Func {
	left, right := operands[0], operands[1]
	return func(row Row) Value { return f(left(row), right(row)) }
}

// call compiles a built-in function. The groups below follow the sections of
// the specification; each returns nil for a function that is not its own.
func (c *compiler) call(e *algebra.Call) Func {
	if f := c.termTest(e.Function, e.Arguments); f != nil {
		return f
	}
	args := c.compileAll(e.Arguments)
	for _, group := range [...]func(*Scope, *algebra.Call, []Func) Func{
		functionalForm, termFunction, tripleFunction, stringFunction, numberFunction, timeFunction, hashFunction,
	} {
		if f := group(c.Scope, e, args); f != nil {
			return f
		}
	}
	return c.refuse(fmt.Errorf("the function %s is not supported", e.Function))
}

func functionalForm(_ *Scope, e *algebra.Call, args []Func) Func {
	switch e.Function {
	case algebra.FuncIf:
		return func(row Row) Value {
			condition := args[0](row)
			switch condition.truth() {
			case yes:
				return args[1](row)
			case no:
				return args[2](row)
			default:
				return Value{}
			}
		}
	case algebra.FuncCoalesce:
		return func(row Row) Value {
			for _, arg := range args {
				if v := arg(row); v.Valid() {
					return v
				}
			}
			return Value{}
		}
	default:
		return nil
	}
}

func termFunction(s *Scope, e *algebra.Call, args []Func) Func {
	switch e.Function {
	case algebra.FuncIsNumeric:
		return unary(args[0], isNumeric)
	case algebra.FuncStr:
		return unary(args[0], str)
	case algebra.FuncLang:
		return unary(args[0], lang)
	case algebra.FuncLangDir:
		return unary(args[0], langDir)
	case algebra.FuncHasLang:
		return has(args[0], func(t rdf.Term) bool { return t.Language() != "" })
	case algebra.FuncHasLangDir:
		return has(args[0], func(t rdf.Term) bool { return t.Direction() != rdf.NoDirection })
	case algebra.FuncDatatype:
		return unary(args[0], datatype)
	case algebra.FuncIRI:
		return s.iri(args[0], e.Base)
	case algebra.FuncBNode:
		return s.blankNode(args)
	case algebra.FuncStrDT:
		return binary(args, strDT)
	case algebra.FuncStrLang:
		return binary(args, strLang)
	case algebra.FuncStrLangDir:
		return binary([]Func{binary(args, strLang), args[2]}, strLangDir)
	case algebra.FuncUUID:
		return func(Row) Value { return fromIRI("urn:uuid:" + newUUID()) }
	case algebra.FuncStrUUID:
		return func(Row) Value { return fromString(newUUID()) }
	default:
		return nil
	}
}

func stringFunction(s *Scope, e *algebra.Call, args []Func) Func {
	switch e.Function {
	case algebra.FuncStrLen:
		return unary(args[0], strLen)
	case algebra.FuncSubstr:
		return substr(args)
	case algebra.FuncUCase:
		return s.changeCase(args[0], bytewise.Upper, cases.Upper(language.Und))
	case algebra.FuncLCase:
		return s.changeCase(args[0], bytewise.Lower, cases.Lower(language.Und))
	case algebra.FuncStrStarts:
		return textTest(args, strings.HasPrefix)
	case algebra.FuncStrEnds:
		return textTest(args, strings.HasSuffix)
	case algebra.FuncContains:
		return textTest(args, bytewise.Contains)
	case algebra.FuncStrBefore:
		return binary(args, strBefore)
	case algebra.FuncStrAfter:
		return binary(args, strAfter)
	case algebra.FuncEncodeForURI:
		return unary(args[0], s.encodeForURI)
	case algebra.FuncConcat:
		return s.concat(args)
	case algebra.FuncLangMatches:
		return binary(args, langMatches)
	case algebra.FuncRegex:
		return s.regex(args)
	case algebra.FuncReplace:
		return s.replace(args)
	default:
		return nil
	}
}

func numberFunction(_ *Scope, e *algebra.Call, args []Func) Func {
	switch e.Function {
	case algebra.FuncAbs:
		return numeric(args[0], xsd.Number.Abs)
	case algebra.FuncRound:
		return numeric(args[0], xsd.Number.Round)
	case algebra.FuncCeil:
		return numeric(args[0], xsd.Number.Ceil)
	case algebra.FuncFloor:
		return numeric(args[0], xsd.Number.Floor)
	case algebra.FuncRand:
		return func(Row) Value { return fromNumber(xsd.Floating(xsd.Double, rand.Float64())) }
	default:
		return nil
	}
}

func timeFunction(s *Scope, e *algebra.Call, args []Func) Func {
	switch e.Function {
	case algebra.FuncNow:
		return always(FromTerm(rdf.DateTime(s.Now)))
	case algebra.FuncYear:
		return field(args[0], xsd.YearPart, func(f xsd.Fields) int { return f.Year })
	case algebra.FuncMonth:
		return field(args[0], xsd.MonthPart, func(f xsd.Fields) int { return f.Month })
	case algebra.FuncDay:
		return field(args[0], xsd.DayPart, func(f xsd.Fields) int { return f.Day })
	case algebra.FuncHours:
		return field(args[0], xsd.ClockPart, func(f xsd.Fields) int { return f.Hour })
	case algebra.FuncMinutes:
		return field(args[0], xsd.ClockPart, func(f xsd.Fields) int { return f.Minute })
	case algebra.FuncSeconds:
		return temporal(args[0], func(m xsd.Moment) Value {
			if !m.Kind.Has(xsd.ClockPart) {
				return Value{}
			}
			return fromNumber(m.Fields().ExactSecond())
		})
	case algebra.FuncTimezone:
		return temporal(args[0], func(m xsd.Moment) Value { return fromDuration(m.ZoneOffset()) })
	case algebra.FuncTZ:
		return temporal(args[0], func(m xsd.Moment) Value { return fromString(m.ZoneText()) })
	default:
		return nil
	}
}

// temporal applies f to a date or a time.
func temporal(operand Func, f func(xsd.Moment) Value) Func {
	return func(row Row) Value {
		v := operand(row)
		if v.class != classMoment {
			return Value{}
		}
		return f(v.moment())
	}
}

// field picks one field from a moment that has the part which holds it.
func field(operand Func, part xsd.Part, pick func(xsd.Fields) int) Func {
	return temporal(operand, func(m xsd.Moment) Value {
		if !m.Kind.Has(part) {
			return Value{}
		}
		return FromInt(int64(pick(m.Fields())))
	})
}

func hashFunction(_ *Scope, e *algebra.Call, args []Func) Func {
	var digest hash.Hash
	switch e.Function {
	case algebra.FuncMD5:
		digest = md5.New()
	case algebra.FuncSHA1:
		digest = sha1.New()
	case algebra.FuncSHA256:
		digest = sha256.New()
	case algebra.FuncSHA384:
		digest = sha512.New384()
	case algebra.FuncSHA512:
		digest = sha512.New()
	default:
		return nil
	}
	var buffer []byte
	return unary(args[0], func(v Value) Value {
		if v.class != classString {
			return Value{}
		}
		buffer = append(buffer[:0], v.text()...)
		digest.Reset()
		digest.Write(buffer)
		return fromString(hex.EncodeToString(digest.Sum(buffer[:0])))
	})
}
