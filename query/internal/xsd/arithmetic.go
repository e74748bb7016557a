package xsd

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// Add returns n + m.
func (n Number) Add(m Number) Number {
	kind := max(n.Kind, m.Kind)
	if kind >= Float {
		return Floating(kind, n.nearest(kind)+m.nearest(kind))
	}
	scale := max(n.Scale, m.Scale)
	a, aFits := n.smallAt(scale)
	b, bFits := m.smallAt(scale)
	if sum := a + b; aFits && bFits && (sum > a) == (b > 0) {
		return smallExact(kind, sum, scale)
	}
	sum := n.bigAt(scale)
	return bigExact(kind, sum.Add(sum, m.bigAt(scale)), scale)
}

// Subtract returns n - m.
func (n Number) Subtract(m Number) Number {
	if kind := max(n.Kind, m.Kind); kind >= Float {
		return Floating(kind, n.nearest(kind)-m.nearest(kind))
	}
	return n.Add(m.Negate())
}

// Multiply returns n × m.
func (n Number) Multiply(m Number) Number {
	kind := max(n.Kind, m.Kind)
	if kind >= Float {
		return Floating(kind, n.nearest(kind)*m.nearest(kind))
	}
	if product, fits := multiply64(n.Bits, m.Bits); fits && n.Big == nil && m.Big == nil {
		return smallExact(kind, product, n.Scale+m.Scale)
	}
	product := n.bigAt(n.Scale)
	return bigExact(kind, product.Mul(product, m.bigAt(m.Scale)), n.Scale+m.Scale)
}

func multiply64(a, b int64) (product int64, fits bool) {
	high, low := bits.Mul64(magnitude(a), magnitude(b))
	return a * b, high == 0 && low <= math.MaxInt64
}

func magnitude(n int64) uint64 {
	if n < 0 {
		return -uint64(n)
	}
	return uint64(n)
}

// quotientDigits is the precision of a division that does not come out even.
const quotientDigits = 18

// Divide returns n / m, and fails when an integer or a decimal is divided by
// zero. Their quotient is a decimal. It is cut off after 18 places, or later if
// n has more places or if that would leave fewer than 18 significant digits.
func (n Number) Divide(m Number) (Number, bool) {
	if kind := max(n.Kind, m.Kind); kind >= Float {
		return Floating(kind, n.nearest(kind)/m.nearest(kind)), true
	}
	if !m.Truth() {
		return Number{}, false
	}
	if quotient, even := n.divideEvenly(m); even {
		return quotient, true
	}
	scale := max(quotientDigits, n.Scale)
	divisor := m.bigAt(m.Scale)
	for {
		quotient := n.bigAt(scale + m.Scale)
		quotient.Quo(quotient, divisor)
		if quotient.CmpAbs(bigPowerOfTen(quotientDigits-1)) >= 0 {
			return bigExact(Decimal, quotient, scale), true
		}
		if quotient.Sign() == 0 {
			scale += max(quotientDigits, int32(divisor.BitLen()*3/10)-scale-m.Scale+n.Scale)
		} else {
			scale += quotientDigits - int32(len(quotient.Abs(quotient).String()))
		}
	}
}

// divideEvenly is the common case of Divide: small operands, a short quotient.
func (n Number) divideEvenly(m Number) (Number, bool) {
	if !n.Truth() {
		return Number{Kind: Decimal}, true
	}
	scale := max(n.Scale, 4)
	dividend, fits := n.smallAt(scale + m.Scale)
	if !fits || m.Big != nil || dividend == math.MinInt64 || dividend%m.Bits != 0 {
		return Number{}, false
	}
	return smallExact(Decimal, dividend/m.Bits, scale), true
}

// Negate returns -n.
func (n Number) Negate() Number {
	switch {
	case !n.exact():
		return Floating(n.Kind, -n.float())
	case n.Big == nil && n.Bits != math.MinInt64:
		n.Bits = -n.Bits
		return n
	}
	coefficient := n.bigAt(n.Scale)
	return bigExact(n.Kind, coefficient.Neg(coefficient), n.Scale)
}

// Abs returns n without its sign.
func (n Number) Abs() Number {
	if n.negative() {
		return n.Negate()
	}
	return n
}

// Floor returns the greatest whole number that is not above n, in n's type.
func (n Number) Floor() Number {
	switch {
	case !n.exact():
		return Floating(n.Kind, math.Floor(n.float()))
	case n.Scale == 0:
		return n
	case n.Big == nil && n.Scale <= maxSmallDigits:
		return Number{Kind: n.Kind, Bits: floorDivide(n.Bits, powersOfTen[n.Scale])}
	}
	whole := n.bigAt(n.Scale)
	return bigExact(n.Kind, whole.Div(whole, bigPowerOfTen(n.Scale)), 0)
}

// floorDivide divides by a positive number, rounding down.
func floorDivide(a, b int64) int64 {
	if a%b < 0 {
		return a/b - 1
	}
	return a / b
}

// Ceil returns the least whole number that is not below n, in n's type.
func (n Number) Ceil() Number { return n.Negate().Floor().Negate() }

// Round returns the nearest whole number in n's type; halves go up.
func (n Number) Round() Number {
	if n.exact() {
		if n.Scale == 0 {
			return n
		}
		return n.Add(Number{Kind: Decimal, Scale: 1, Bits: 5}).Floor()
	}
	f := n.float()
	whole := math.Floor(f)
	if f-whole >= 0.5 {
		whole++
	}
	return Floating(n.Kind, math.Copysign(whole, f))
}

// Compare orders n and m after promoting them to one type, as the comparison
// operators do. They are unordered when one is NaN.
func (n Number) Compare(m Number) (order int, ordered bool) {
	if kind := max(n.Kind, m.Kind); kind >= Float {
		return cmp.Compare(n.nearest(kind), m.nearest(kind)), !n.isNaN() && !m.isNaN()
	}
	scale := max(n.Scale, m.Scale)
	a, aFits := n.smallAt(scale)
	b, bFits := m.smallAt(scale)
	switch {
	case aFits && bFits:
		return cmp.Compare(a, b), true
	case n.Big == nil && m.Big == nil && scale <= maxSmallDigits:
		// Only one was scaled up, and it overflowed, so it is the farther from zero.
		if aFits {
			return cmp.Compare(0, m.Bits), true
		}
		return cmp.Compare(n.Bits, 0), true
	}
	return n.bigAt(scale).Cmp(m.bigAt(scale)), true
}

// Order is a total order on numbers that never contradicts [Number.Compare].
// Promotion rounds, which is not transitive, so Order compares exact values.
// NaN comes first.
func (n Number) Order(m Number) int {
	if n.exact() && m.exact() {
		order, _ := n.Compare(m)
		return order
	}
	order := cmp.Compare(n.Float64(), m.Float64())
	switch {
	case order != 0 || n.exact() == m.exact():
		return order
	case m.exact():
		return -m.Order(n)
	case math.IsInf(m.float(), 0):
		return cmp.Compare(0, m.float())
	case n.Big == nil && n.Scale == 0 && magnitude(n.Bits) <= 1<<53:
		return 0
	}
	exact := new(big.Rat).SetFrac(n.bigAt(n.Scale), bigPowerOfTen(n.Scale))
	return exact.Cmp(new(big.Rat).SetFloat64(m.float()))
}
