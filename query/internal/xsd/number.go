// Package xsd holds the values of the XML Schema datatypes that SPARQL computes
// with: numbers, booleans, points in time and durations.
//
// Start from a Parse function. Each follows the lexical space of XSD 1.1 and
// allows no white space. Each String method gives the form that XPath's cast to
// xs:string gives, which parses back to the same value.
package xsd

import (
	"math"
	"math/big"
	"strconv"
)

// MaxDigits bounds the digits of an integer or a decimal, so that repeated
// multiplication cannot exhaust the machine.
const MaxDigits = 10_000

// NumberKind is a numeric type. A lesser kind is promoted to a greater.
type NumberKind uint8

// The numeric types, in order of promotion.
const (
	Integer NumberKind = iota
	Decimal
	Float
	Double
)

// Number is a value of a numeric type. The zero Number is the integer 0.
//
// An integer or a decimal is its coefficient divided by 10^Scale, with the
// least Scale that is not negative. The coefficient is Bits, or Big when it
// does not fit; a Big is never changed. A float or a double is the float64
// whose bits are Bits.
type Number struct {
	Kind  NumberKind
	Scale int32
	Bits  int64
	Big   *big.Int
}

// Int returns n as an integer.
func Int(n int64) Number { return Number{Bits: n} }

// Floating returns f as a [Float], rounding it, or as a [Double].
func Floating(kind NumberKind, f float64) Number {
	if kind == Float {
		f = float64(float32(f))
	}
	return Number{Kind: kind, Bits: int64(math.Float64bits(f))}
}

// smallExact returns coefficient / 10^scale.
func smallExact(kind NumberKind, coefficient int64, scale int32) Number {
	for scale > 0 && coefficient%10 == 0 {
		coefficient /= 10
		scale--
	}
	return Number{Kind: kind, Scale: scale, Bits: coefficient}
}

// bigExact returns coefficient / 10^scale, and takes the coefficient over.
func bigExact(kind NumberKind, coefficient *big.Int, scale int32) Number {
	var quotient, remainder big.Int
	for scale > 0 && !coefficient.IsInt64() && coefficient.Bit(0) == 0 {
		if quotient.QuoRem(coefficient, big.NewInt(10), &remainder); remainder.Sign() != 0 {
			break
		}
		coefficient.Set(&quotient)
		scale--
	}
	if coefficient.IsInt64() {
		return smallExact(kind, coefficient.Int64(), scale)
	}
	return Number{Kind: kind, Scale: scale, Big: coefficient}
}

// maxSmallDigits is how many decimal digits always fit an int64.
const maxSmallDigits = 18

var powersOfTen = [maxSmallDigits + 1]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18}

func bigPowerOfTen(exponent int32) *big.Int {
	if exponent <= maxSmallDigits {
		return big.NewInt(powersOfTen[exponent])
	}
	return new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(exponent)), nil)
}

func (n Number) exact() bool { return n.Kind <= Decimal }

func (n Number) float() float64 { return math.Float64frombits(uint64(n.Bits)) }

// bigAt returns a new integer, n × 10^scale. The scale is at least n's own.
func (n Number) bigAt(scale int32) *big.Int {
	power := bigPowerOfTen(scale - n.Scale)
	if n.Big != nil {
		return power.Mul(power, n.Big)
	}
	return power.Mul(power, big.NewInt(n.Bits))
}

// smallAt is bigAt, when the result fits.
func (n Number) smallAt(scale int32) (int64, bool) {
	shift := scale - n.Scale
	if n.Big != nil || shift > maxSmallDigits {
		return 0, false
	}
	if shift == 0 {
		return n.Bits, true
	}
	return multiply64(n.Bits, powersOfTen[shift])
}

// TooLarge reports whether n has more digits than about [MaxDigits].
func (n Number) TooLarge() bool {
	const maxBits = MaxDigits*3322/1000 + 1
	return n.Scale > MaxDigits || n.Big != nil && n.Big.BitLen() > maxBits
}

// isNaN reports whether n is the float or double "NaN".
func (n Number) isNaN() bool { return !n.exact() && math.IsNaN(n.float()) }

// Truth is n as a boolean: false for zero and NaN.
func (n Number) Truth() bool {
	if n.exact() {
		return n.Big != nil || n.Bits != 0
	}
	return n.float() != 0 && !n.isNaN()
}

// Float64 returns the float64 nearest to n.
func (n Number) Float64() float64 { return n.nearest(Double) }

// nearest returns the Float or Double nearest to n.
func (n Number) nearest(kind NumberKind) float64 {
	switch {
	case !n.exact():
		return Floating(kind, n.float()).float()
	case n.Big != nil || n.Scale > maxSmallDigits:
	case kind == Float && n.Scale == 0:
		return float64(float32(n.Bits))
	case kind == Float && n.Scale <= 10 && -1<<24 <= n.Bits && n.Bits <= 1<<24:
		return float64(float32(n.Bits) / float32(powersOfTen[n.Scale]))
	case kind == Double && (n.Scale == 0 || -1<<53 <= n.Bits && n.Bits <= 1<<53):
		// Both operands are exact, so the one rounding is the right one.
		return float64(n.Bits) / float64(powersOfTen[n.Scale])
	}
	var buffer [32]byte
	return parseFloat(string(n.appendExact(buffer[:0])), kind)
}

// Convert casts n to another numeric type, cutting off the fraction for an
// integer. It fails for NaN and the infinities, unless that type has them.
func (n Number) Convert(kind NumberKind) (Number, bool) {
	if kind >= Float {
		return Floating(kind, n.nearest(kind)), true
	}
	if !n.exact() {
		f := n.float()
		if math.IsNaN(f) || math.IsInf(f, 0) {
			return Number{}, false
		}
		if kind == Integer {
			return ParseInteger(strconv.FormatFloat(math.Trunc(f), 'f', 0, 64))
		}
		return parseDecimal(strconv.FormatFloat(f, 'f', -1, n.Kind.bitSize()))
	}
	if kind == Integer {
		if n.negative() {
			n = n.Ceil()
		} else {
			n = n.Floor()
		}
	}
	n.Kind = kind
	return n, true
}

func (k NumberKind) bitSize() int {
	if k == Float {
		return 32
	}
	return 64
}

func (n Number) negative() bool {
	if n.Big != nil {
		return n.Big.Sign() < 0
	}
	return n.Bits < 0 // also the sign bit of a float
}
