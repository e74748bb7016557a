package rdf_test

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/base/base/graph/rdf"
)

func TestGoValues(t *testing.T) {
	for _, f := range []float64{0, -1.5, 1e21, 5e-324, math.MaxFloat64, math.Inf(1), math.Inf(-1)} {
		if got, err := rdf.Double(f).Float64(); got != f || err != nil {
			t.Errorf("%s came back as %v, %v", rdf.Double(f), got, err)
		}
	}
	for _, term := range []rdf.Term{
		{}, rdf.String("1"), rdf.Typed("0x10", rdf.XSDDouble), rdf.Typed("Inf", rdf.XSDDouble), rdf.Typed("1e3", rdf.XSDDecimal),
		rdf.Typed("1.5", rdf.XSDInteger), rdf.Typed("", rdf.XSDInteger), rdf.Typed("1_0", rdf.XSDInteger), rdf.Typed("True", rdf.XSDBoolean),
	} {
		_, intErr := term.Int64()
		_, floatErr := term.Float64()
		_, boolErr := term.Bool()
		if _, timeErr := term.Time(); intErr == nil || floatErr == nil || boolErr == nil || timeErr == nil {
			t.Errorf("%s has a value: %v, %v, %v, %v", term, intErr, floatErr, boolErr, timeErr)
		}
	}
	want := time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)
	for _, term := range []rdf.Term{
		rdf.DateTime(want.In(time.FixedZone("", 3600))), rdf.Typed("2026-01-01T24:00:00Z", rdf.XSDDateTime), rdf.Typed("2026-01-02", rdf.XSDDate),
	} {
		if got, err := term.Time(); !got.Equal(want) || err != nil {
			t.Errorf("%s gave %v, %v", term, got, err)
		}
	}
}

func FuzzTriple(f *testing.F) {
	f.Add(`a b">\`, "\x00\"\\u0041\uffff\xff )>>", "en-GB")
	f.Fuzz(func(t *testing.T, name, text, tag string) {
		if strings.Contains(tag, "--") || strings.HasSuffix(tag, "-") {
			t.Skip("a tag cannot hold what starts a direction")
		}
		subject, predicate := rdf.Blank(name), rdf.IRI(name)
		for _, object := range []rdf.Term{subject, predicate, rdf.Typed(text, name), rdf.LangString(text, tag), rdf.DirLangString(text, tag, rdf.RTL)} {
			for range 2 {
				triple := rdf.Triple(subject, predicate, object)
				if s, p, o := triple.Triple(); s != subject || p != predicate || o != object {
					t.Fatalf("%s came apart as %s, %s and %s", triple, s, p, o)
				}
				object = triple
			}
		}
		rdf.Triple(subject, predicate, subject).WithValue(text).Triple()
	})
}
