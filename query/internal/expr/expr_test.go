package expr

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/parser"
)

// fixture is a run with one solution. A term's id and slot are its place in terms.
type fixture struct {
	scope   Scope
	terms   []rdf.Term
	decoded int
	failure error
}

func newFixture() *fixture {
	f := &fixture{terms: []rdf.Term{{}, rdf.IRI("http://e/a"), rdf.Blank("b"), rdf.Integer(1), rdf.Typed("1.5", rdf.XSDDecimal)}}
	f.scope = Scope{
		Slot: func(name string) int { return slices.Index([]string{"unbound", "iri", "blank", "one", "half"}, name) },
		Parameter: func(name string) rdf.Term {
			return map[string]rdf.Term{"parameter": rdf.IRI("http://e/a")}[name]
		},
		ID: func(t rdf.Term) uint64 {
			f.terms = append(f.terms, t)
			return uint64(slices.Index(f.terms, t))
		},
		Now:  time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC),
		Fail: func(err error) { f.failure = err },
	}
	return f
}

func (f *fixture) ID(slot int) uint64     { return uint64(slot) }
func (f *fixture) Kind(slot int) rdf.Kind { return f.terms[slot].Kind() }
func (f *fixture) Serial() uint64         { return 1 }
func (f *fixture) Value(slot int) Value {
	f.decoded++
	return FromTerm(f.terms[slot])
}

func parse(t *testing.T, text string) algebra.Expression {
	t.Helper()
	q, err := parser.Query("ASK { FILTER("+text+") }", parser.Options{
		Base: "http://e/", Prefixes: map[string]string{"xsd": rdf.XSDNamespace, "rdf": rdf.RDFNamespace},
	})
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	conditions := algebra.Expressions(q.Pattern)
	if len(conditions) > 1 {
		return &algebra.And{Operands: conditions}
	}
	return conditions[0]
}

func (f *fixture) compile(t *testing.T, text string) Func {
	t.Helper()
	compiled, err := Compile(parse(t, text), &f.scope)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return compiled
}

func evaluate(t *testing.T, text string) Value {
	t.Helper()
	f := newFixture()
	v := f.compile(t, text)(f)
	if f.failure != nil {
		t.Errorf("%s failed the run: %v", text, f.failure)
	}
	return v
}

// expected reads a term as SPARQL writes it, or the word "error".
func expected(t *testing.T, text string) rdf.Term {
	t.Helper()
	if text == "error" {
		return rdf.Term{}
	}
	constant, ok := parse(t, text).(algebra.Constant)
	if !ok {
		t.Fatalf("%s is not a term", text)
	}
	return constant.Term
}

func TestExpressions(t *testing.T) {
	cases, err := os.ReadFile("testdata/expressions.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(cases)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		text, want, _ := strings.Cut(line, " => ")
		if got := evaluate(t, text).Term(); got != expected(t, want) {
			t.Errorf("%s is %s, want %s", text, got, want)
		}
	}
}

func TestIdentityTestsDecodeNothing(t *testing.T) {
	f := newFixture()
	const text = `BOUND(?one) && isIRI(?iri) && ?iri != ?blank && <a> = ?iri && ?one NOT IN (<a>, <b>) && sameTerm(?one, 1)`
	if v := f.compile(t, text)(f); !v.True() || f.decoded != 0 {
		t.Errorf("got %v after decoding %d terms", v.Term(), f.decoded)
	}
}

func TestOrdinaryNumbersAllocateNothing(t *testing.T) {
	f := newFixture()
	compiled := f.compile(t, `?one * 3 + ?half / 2 > 2e0 && ?half != ?one && ?half < 2`)
	if allocations := testing.AllocsPerRun(10, func() { compiled(f) }); allocations != 0 || !compiled(f).True() {
		t.Errorf("%v allocations, for %v", allocations, compiled(f).Term())
	}
}

func TestValuesPastTheLimitsFailTheRun(t *testing.T) {
	grow := func(text string, factor int) string {
		return fmt.Sprintf(`REPLACE(%s, "a", %q)`, text, strings.Repeat("a", factor))
	}
	large := grow(grow(`"a"`, 5000), 8000)
	number := strings.Repeat("9", 6000)
	for _, text := range []string{
		number + " * " + number,
		"0." + number + " * 0." + number,
		grow(large, 2),
		"CONCAT(" + large + ", " + large + ")",
		strings.Repeat("STRLEN("+large+") + ", 7) + "0",
	} {
		f := newFixture()
		if v := f.compile(t, text)(f); v.Valid() || !errors.Is(f.failure, ErrTooLarge) {
			t.Errorf("%.30s gave %v", text, f.failure)
		}
	}
	if !evaluate(t, "IF(true, true, "+number+" * "+number+")").True() {
		t.Error("a branch that is not taken counted")
	}
}

func TestWhatCannotRunIsReported(t *testing.T) {
	for _, text := range []string{`<f>(1)`, `xsd:nothing(1)`, `xsd:integer(1, 2)`} {
		if _, err := Compile(parse(t, text), &newFixture().scope); err == nil {
			t.Errorf("%s compiled", text)
		}
	}
	f := newFixture()
	if f.compile(t, `REGEX("aa", "(a)\\1")`)(f); f.failure == nil {
		t.Error("a back-reference was passed over")
	}
}

func TestVolatileCallsAreNotFolded(t *testing.T) {
	for _, text := range []string{`STR(RAND())`, `UUID()`, `UCASE(STRUUID())`, `COALESCE(BNODE())`} {
		f := newFixture()
		compiled := f.compile(t, text)
		if first, second := compiled(f).Term(), compiled(f).Term(); first == second || Deterministic(parse(t, text)) {
			t.Errorf("%s counts as constant", text)
		}
	}
}

func TestOrder(t *testing.T) {
	ascending := []string{
		`?unbound`, `?blank`, `<a>`, `<b>`, `"NaN"^^xsd:double`, `"-INF"^^xsd:float`, `-1`, `0.1`, `0.1e0`, `2`, `10`,
		`9007199254740992e0`, `9007199254740993`, `99999999999999999999`, `"INF"^^xsd:double`, `false`, `"1"^^xsd:boolean`,
		`"2020-01-01T12:00:00+05:00"^^xsd:dateTime`, `"2020-01-01T08:00:00"^^xsd:dateTime`, `"2020-01-02"^^xsd:date`,
		`"PT1H"^^xsd:duration`, `"P1M"^^xsd:duration`, `"Z"`, `"a"`, `"a"@en`, `"a"@en--ltr`, `"b"`, `"a"^^<t>`, `"x"^^xsd:integer`,
		`<<( <a> <b> 2 )>>`, `<<( <a> <b> 10 )>>`, `<<( <b> <a> 1 )>>`,
	}
	for i, a := range ascending {
		for j, b := range ascending {
			if got, want := Order(evaluate(t, a), evaluate(t, b)), max(-1, min(i-j, 1)); got != want {
				t.Errorf("%s against %s is %d, want %d", a, b, got, want)
			}
		}
	}
}

func TestInt(t *testing.T) {
	for text, want := range map[string]bool{`0`: true, `-7`: true, `01 + 1`: true, `01`: false, `+1`: false, `-0`: false, `"1"^^xsd:int`: false, `2 / 1`: false} {
		if _, got := evaluate(t, text).Int(); got != want {
			t.Errorf("%s: %v", text, got)
		}
	}
}

func TestAccumulators(t *testing.T) {
	for _, c := range []struct {
		function     algebra.SetFunction
		values, want string
	}{
		{algebra.Count, `1 ?unbound <a>`, `2`},
		{algebra.Sum, ``, `0`},
		{algebra.Sum, `0.1 0.2 1`, `1.3`},
		{algebra.Sum, `9223372036854775807 1`, `9223372036854775808`},
		{algebra.Sum, `1 "2" 3`, `error`},
		{algebra.Avg, ``, `0`},
		{algebra.Avg, `1 2`, `1.5`},
		{algebra.Min, ``, `error`},
		{algebra.Min, `10 02 "a"`, `02`},
		{algebra.Max, `10 ?unbound 2`, `10`},
		{algebra.Sample, `?unbound 3`, `3`},
		{algebra.GroupConcat, ``, `""`},
		{algebra.GroupConcat, `"" "a"@en 1 <a>`, `"|a|1|http://e/a"`},
		{algebra.GroupConcat, `"a" ?blank`, `error`},
	} {
		accumulator := NewAccumulator(algebra.Aggregate{Function: c.function, Separator: "|"}, &newFixture().scope)
		for text := range strings.FieldsSeq(c.values) {
			accumulator.Add(evaluate(t, text))
		}
		if got := accumulator.Result().Term(); got != expected(t, c.want) {
			t.Errorf("%s of %s is %s, want %s", c.function, c.values, got, c.want)
		}
	}
}
