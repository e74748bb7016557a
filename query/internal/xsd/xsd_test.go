package xsd

import (
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// randomDecimal favours the sizes around which int64 overflows.
func randomDecimal(r *rand.Rand) string {
	digits := func(count int) string {
		var text []byte
		for range count {
			text = append(text, "0012345678999"[r.IntN(13)])
		}
		return string(text)
	}
	lengths := []int{0, 0, 0, 1, 1, 2, 9, 10, 17, 18, 19, 20, 40}
	edges := []string{"9223372036854775807", "-9223372036854775808", "9223372036854775808", "0", "-1", "0.5", "-2.5"}
	if r.IntN(5) == 0 {
		return edges[r.IntN(len(edges))]
	}
	return []string{"", "-", "+"}[r.IntN(3)] + "0" + digits(lengths[r.IntN(len(lengths))]) + "." + digits(lengths[r.IntN(len(lengths))])
}

func TestDecimalsAgreeWithRationals(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	rational := func(text string) *big.Rat {
		x, ok := new(big.Rat).SetString(text)
		if !ok {
			t.Fatalf("%q is no number", text)
		}
		return x
	}
	for range 10_000 {
		aText, bText := randomDecimal(r), randomDecimal(r)
		a, _ := parseDecimal(aText)
		b, _ := parseDecimal(bText)
		x, y := rational(aText), rational(bText)
		check := func(name string, got Number, want *big.Rat) {
			text := got.String()
			if rational(text).Cmp(want) != 0 || strings.Contains(text, ".") && strings.HasSuffix(text, "0") {
				t.Fatalf("%s of %s and %s is %s, want %s", name, aText, bText, text, want.FloatString(50))
			}
		}
		check("sum", a.Add(b), new(big.Rat).Add(x, y))
		check("difference", a.Subtract(b), new(big.Rat).Sub(x, y))
		check("product", a.Multiply(b), new(big.Rat).Mul(x, y))
		check("floor", a.Floor(), new(big.Rat).SetInt(new(big.Int).Div(x.Num(), x.Denom())))
		if order, _ := a.Compare(b); order != x.Cmp(y) {
			t.Fatalf("%s against %s is %d", aText, bText, order)
		}
		double, _ := x.Float64()
		float, _ := x.Float32()
		if a.Float64() != double || a.nearest(Float) != float64(float) {
			t.Fatalf("%s rounds to %v and %v", aText, a.Float64(), a.nearest(Float))
		}
		if got, want := a.Order(Floating(Double, double)), x.Cmp(new(big.Rat).SetFloat64(double)); got != want {
			t.Fatalf("%s against its nearest double is %d, want %d", aText, got, want)
		}
		quotient, ok := a.Divide(b)
		if ok != (y.Sign() != 0) {
			t.Fatalf("%s / %s: ok is %v", aText, bText, ok)
		}
		if ok && x.Sign() != 0 {
			ratio, _ := new(big.Rat).Sub(new(big.Rat).Quo(new(big.Rat).Mul(rational(quotient.String()), y), x), big.NewRat(1, 1)).Float64()
			if math.Abs(ratio) > 1e-17 {
				t.Fatalf("%s / %s is %v, off by %v", aText, bText, quotient, ratio)
			}
		}
	}
}

// canonical parses text as the named type and writes it again, or gives "".
func canonical(name, text string) string {
	var value interface{ String() string }
	var ok bool
	if kind, is := MomentType(name); is {
		value, ok = ParseMoment(kind, text)
	} else if kind, is := DurationType(name); is {
		value, ok = ParseDuration(kind, text)
	} else {
		value, ok = ParseNumber(map[string]NumberKind{"decimal": Decimal, "float": Float, "double": Double}[name], text)
	}
	if !ok {
		return ""
	}
	return value.String()
}

var lexicalForms = map[string]map[string]string{
	"integer": {"+007": "7", "-0": "0", "1.0": "", "": "", "-": "", " 1": "", "1_0": "", strings.Repeat("9", MaxDigits+1): ""},
	"decimal": {"1.": "1", "-.50": "-0.5", "0.001": "0.001", ".": "", "1e1": "", "-0.0": "0"},
	"double": {
		"1e6": "1.0E6", "999999": "999999", "1e-6": "0.000001", "-1.25E-7": "-1.25E-7", "-0": "-0", "+INF": "INF", "1e999": "INF",
		"NaN": "NaN", "-NaN": "", "inf": "", "Infinity": "", "0x1p2": "", "1e": "", "e1": "",
	},
	"float": {"0.1": "0.1", "16777217": "1.6777216E7", "1e-6": "0.000001", "1e39": "INF"},
	"dateTime": {
		"2024-02-29T23:59:59.1200+00:00": "2024-02-29T23:59:59.12Z", "1999-12-31T24:00:00": "2000-01-01T00:00:00",
		"-0044-03-15T12:00:00-00:30": "-0044-03-15T12:00:00-00:30", "12345-01-01T00:00:00+14:00": "12345-01-01T00:00:00+14:00",
		"2023-02-29T00:00:00": "", "1900-02-29T00:00:00": "", "2020-01-01T24:00:01": "", "2020-01-01T00:00:00+14:01": "",
		"02020-01-01T00:00:00": "", "2020-01-01T00:00": "", "2020-01-01T00:00:00.": "", "2020-01-01": "", "2020-13-01T00:00:00": "",
	},
	"date":      {"2020-01-31-05:00": "2020-01-31-05:00", "2020-04-31": ""},
	"time":      {"24:00:00": "00:00:00", "01:02:03Z": "01:02:03Z"},
	"gYear":     {"2020-05:00": "2020-05:00", "20": ""},
	"gMonthDay": {"--02-29": "--02-29", "--02-30": ""},
	"gDay":      {"---31": "---31"},
	"duration": {
		"P13M": "P1Y1M", "-PT36H0.50S": "-P1DT12H0.5S", "P0Y": "PT0S", "PT1M": "PT1M", "-P1M1D": "-P1M1D",
		"P": "", "PT": "", "P1DT": "", "P1S": "", "P1M1Y": "", "P-1D": "", "PD": "", "P99999999999999999999Y": "",
	},
	"yearMonthDuration": {"P0Y": "P0M", "P1D": ""},
	"dayTimeDuration":   {"PT90M": "PT1H30M", "P1M": ""},
}

func TestLexicalForms(t *testing.T) {
	for name, forms := range lexicalForms {
		for text, want := range forms {
			if got := canonical(name, text); got != want {
				t.Errorf("%.40q as %s is %q, want %q", text, name, got, want)
			}
		}
	}
}

func FuzzCanonicalFormsReadBack(f *testing.F) {
	for name, forms := range lexicalForms {
		for text := range forms {
			f.Add(name, text)
		}
	}
	f.Fuzz(func(t *testing.T, name, text string) {
		if first := canonical(name, text); canonical(name, first) != first {
			t.Errorf("%s as %s is written %q, which reads back as %q", strconv.Quote(text), name, first, canonical(name, first))
		}
	})
}
