package xsd

import (
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/base/base/graph/rdf"
)

const namespace = rdf.XSDNamespace

// ParseBoolean reads an xsd:boolean.
func ParseBoolean(text string) (value, ok bool) {
	value = text == "true" || text == "1"
	return value, value || text == "false" || text == "0"
}

// ParseInteger reads an xsd:integer of up to [MaxDigits] digits.
func ParseInteger(text string) (Number, bool) {
	digits, negative := cutSign(text)
	if digits == "" || countDigits(digits) != len(digits) {
		return Number{}, false
	}
	return fromDigits(Integer, negative, digits, "")
}

// parseDecimal reads an xsd:decimal of up to [MaxDigits] digits.
func parseDecimal(text string) (Number, bool) {
	unsigned, negative := cutSign(text)
	whole, fraction, rest := cutDecimal(unsigned)
	if rest != "" || whole == "" && fraction == "" {
		return Number{}, false
	}
	return fromDigits(Decimal, negative, whole, strings.TrimRight(fraction, "0"))
}

// parseFloating reads an xsd:float or an xsd:double.
func parseFloating(kind NumberKind, text string) (Number, bool) {
	unsigned, _ := cutSign(text)
	whole, fraction, rest := cutDecimal(unsigned)
	valid := whole != "" || fraction != ""
	if valid && rest != "" {
		exponent, _ := cutSign(rest[1:])
		valid = (rest[0] == 'e' || rest[0] == 'E') && exponent != "" && countDigits(exponent) == len(exponent)
	}
	if !valid && unsigned != "INF" && text != "NaN" {
		return Number{}, false
	}
	return Floating(kind, parseFloat(text, kind)), true
}

// ParseNumber reads a number of any kind.
func ParseNumber(kind NumberKind, text string) (Number, bool) {
	switch kind {
	case Integer:
		return ParseInteger(text)
	case Decimal:
		return parseDecimal(text)
	default:
		return parseFloating(kind, text)
	}
}

// parseFloat reads text that is known to be well formed. The only error left
// is overflow, for which strconv returns the infinity that XSD asks for.
func parseFloat(text string, kind NumberKind) float64 {
	f, _ := strconv.ParseFloat(text, kind.bitSize())
	return f
}

// IntegerRange is the value space of a type derived from xsd:integer.
type IntegerRange struct {
	min, max           int64
	bigBelow, bigAbove bool // whether it goes on past int64
	unsignedLong       bool
}

// IntegerType returns the range of the integer type with a local name, such as "byte".
func IntegerType(name string) (IntegerRange, bool) {
	switch name {
	case "long":
		return IntegerRange{min: math.MinInt64, max: math.MaxInt64}, true
	case "int":
		return IntegerRange{min: math.MinInt32, max: math.MaxInt32}, true
	case "short":
		return IntegerRange{min: math.MinInt16, max: math.MaxInt16}, true
	case "byte":
		return IntegerRange{min: math.MinInt8, max: math.MaxInt8}, true
	case "unsignedLong":
		return IntegerRange{max: math.MaxInt64, unsignedLong: true}, true
	case "unsignedInt":
		return IntegerRange{max: math.MaxUint32}, true
	case "unsignedShort":
		return IntegerRange{max: math.MaxUint16}, true
	case "unsignedByte":
		return IntegerRange{max: math.MaxUint8}, true
	case "nonNegativeInteger":
		return IntegerRange{max: math.MaxInt64, bigAbove: true}, true
	case "positiveInteger":
		return IntegerRange{min: 1, max: math.MaxInt64, bigAbove: true}, true
	case "nonPositiveInteger":
		return IntegerRange{min: math.MinInt64, bigBelow: true}, true
	case "negativeInteger":
		return IntegerRange{min: math.MinInt64, max: -1, bigBelow: true}, true
	}
	return IntegerRange{}, false
}

// Contains reports whether the integer n is in the range.
func (r IntegerRange) Contains(n Number) bool {
	switch {
	case n.Big == nil:
		return r.min <= n.Bits && n.Bits <= r.max
	case n.negative():
		return r.bigBelow
	}
	return r.bigAbove || r.unsignedLong && n.Big.IsUint64()
}

func cutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

// countDigits returns the length of the run of digits that starts text.
func countDigits(text string) int {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return n
}

// cutDecimal takes digits, then any point with the digits after it.
func cutDecimal(text string) (whole, fraction, rest string) {
	n := countDigits(text)
	whole, rest = text[:n], text[n:]
	if rest != "" && rest[0] == '.' {
		n = 1 + countDigits(rest[1:])
		fraction, rest = rest[1:n], rest[n:]
	}
	return whole, fraction, rest
}

// shiftIn returns n with digits written after it.
func shiftIn(n int64, digits string) int64 {
	for i := range len(digits) {
		n = n*10 + int64(digits[i]-'0')
	}
	return n
}

func fromDigits(kind NumberKind, negative bool, whole, fraction string) (Number, bool) {
	if len(whole)+len(fraction) > maxSmallDigits {
		whole = strings.TrimLeft(whole, "0")
	}
	switch count := len(whole) + len(fraction); {
	case count <= maxSmallDigits:
		coefficient := shiftIn(shiftIn(0, whole), fraction)
		if negative {
			coefficient = -coefficient
		}
		return Number{Kind: kind, Scale: int32(len(fraction)), Bits: coefficient}, true
	case count > MaxDigits:
		return Number{}, false
	}
	coefficient, ok := new(big.Int).SetString(whole+fraction, 10)
	if !ok {
		return Number{}, false
	}
	if negative {
		coefficient.Neg(coefficient)
	}
	return bigExact(kind, coefficient, int32(len(fraction))), true
}

// String writes a whole decimal without a point, and a float or a double with
// an exponent only when it is below a millionth or at least a million.
func (n Number) String() string {
	if n.exact() {
		var buffer [32]byte
		return string(n.appendExact(buffer[:0]))
	}
	f := n.float()
	switch size := math.Abs(f); {
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "INF"
	case math.IsInf(f, -1):
		return "-INF"
	case size == 0 || Floating(n.Kind, 1e-6).float() <= size && size < 1e6:
		return strconv.FormatFloat(f, 'f', -1, n.Kind.bitSize())
	}
	mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(f, 'E', -1, n.Kind.bitSize()), "E")
	if !strings.Contains(mantissa, ".") {
		mantissa += ".0"
	}
	mantissa += "E"
	exponent, negative := cutSign(exponent)
	if negative {
		mantissa += "-"
	}
	return mantissa + strings.TrimLeft(exponent, "0")
}

func (n Number) appendExact(dst []byte) []byte {
	var buffer [20]byte
	digits := strconv.AppendInt(buffer[:0], n.Bits, 10)
	if n.Big != nil {
		digits = n.Big.Append(digits[:0], 10)
	}
	if n.Scale == 0 {
		return append(dst, digits...)
	}
	if n.negative() {
		dst, digits = append(dst, '-'), digits[1:]
	}
	point := len(digits) - int(n.Scale)
	if point > 0 {
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	}
	dst = append(dst, "0."...)
	for range -point {
		dst = append(dst, '0')
	}
	return append(dst, digits...)
}
