package results

import (
	"bytes"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/base/base/graph/rdf"
)

func readAll(in io.Reader, f Format) (variables []string, rows [][]rdf.Term, err error) {
	r, err := NewReader(in, f)
	if err != nil {
		return nil, nil, err
	}
	for row, err := range r.Solutions() {
		if err != nil {
			return nil, nil, err
		}
		rows = append(rows, row)
	}
	return r.Variables(), rows, nil
}

var (
	iri       = rdf.IRI("http://e/a")
	directed  = rdf.DirLangString("a\t\r\n\"<é", "en-GB", rdf.RTL)
	everyTerm = [][]rdf.Term{
		{iri, rdf.Blank("b")}, {{}, {}}, {rdf.String(""), rdf.Typed("01", rdf.XSDInteger)},
		{directed, rdf.Triple(rdf.Blank("b"), iri, rdf.Triple(iri, iri, directed))},
	}
)

func sameRows(a, b [][]rdf.Term) bool { return slices.EqualFunc(a, b, slices.Equal) }

func TestReader_ReadsWhatIsWrittenHoweverItIsSaved(t *testing.T) {
	for _, f := range []Format{JSON, XML, TSV} {
		text := written(t, f, []string{"s", "o"}, everyTerm...)
		for _, saved := range []string{text, "\uFEFF" + text, strings.ReplaceAll(text, "\n", "\r\n"), strings.TrimSpace(text), text + "\n"} {
			if variables, rows, err := readAll(strings.NewReader(saved), f); err != nil || !slices.Equal(variables, []string{"s", "o"}) || !sameRows(rows, everyTerm) {
				t.Errorf("%q gave %v, %v, %v", saved, variables, rows, err)
			}
		}
		for end := 0; f != TSV && end < len(strings.TrimSpace(text)); end++ {
			if _, _, err := readAll(strings.NewReader(text[:end]), f); err == nil {
				t.Errorf("%q was taken for a whole document", text[:end])
			}
		}
	}
}

func TestRDF12Terms(t *testing.T) {
	row := []rdf.Term{rdf.Triple(iri, iri, rdf.DirLangString("x", "en", rdf.LTR))}
	for f, want := range map[Format]string{
		JSON:  `"object":{"type":"literal","value":"x","xml:lang":"en","its:dir":"ltr"}}}`,
		XML:   `xml:lang="en" its:dir="ltr">x</literal></object></triple>`,
		CSV:   `"<<( http://e/a http://e/a ""x"" )>>"`,
		TSV:   `<<( <http://e/a> <http://e/a> "x"@en--ltr )>>`,
		Table: `<<( ex:a ex:a "x"@en--ltr )>>`,
	} {
		if got := written(t, f, []string{"t"}, row); !strings.Contains(got, want) {
			t.Errorf("%v: got %s, want %s", f, got, want)
		}
	}
}

func TestReader_TakesTheHeadLast(t *testing.T) {
	text := `{"results":{"ordered":true,"bindings":[{"n":{"type":"typed-literal","value":"1","datatype":"` + rdf.XSDInteger + `"}}]},"head":{"link":[],"vars":["n"]}}`
	if _, rows, err := readAll(strings.NewReader(text), JSON); err != nil || !sameRows(rows, [][]rdf.Term{{rdf.Integer(1)}}) {
		t.Errorf("got %v, %v", rows, err)
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestReader_SaysWhatIsWrong(t *testing.T) {
	const head = `{"head":{"vars":["a"]},"results":{"bindings":[`
	for _, c := range []struct {
		format     Format
		text, want string
	}{
		{JSON, `{"error":"no"}`, `expected "head"`},
		{JSON, head + `{"b":{"type":"uri","value":"x"}}]}}`, "'b' is not in the head"},
		{JSON, head + `{"a":{"type":"iri","value":"x"}}]}}`, "found 'iri'"},
		{JSON, head + `{"a":` + strings.Repeat(`{"type":"triple","value":{"subject":`, 65) + "{}" + strings.Repeat("}}", 65) + `}]}}`, "64 levels"},
		{XML, `<html/>`, "line 1, column 1: expected <sparql>"},
		{TSV, "?a\t?b\n1\n", "line 2 has 1 fields for 2 variables"},
		{TSV, "?a\nword\n", "line 2, field 1: expected a term"},
		{TSV, "?a\n" + strings.Repeat("<<( ", 65), "64 levels"},
		{CSV, "a;b\n1;2\n", "commas between them"},
		{Table, "", "cannot read"},
	} {
		if _, _, err := readAll(strings.NewReader(c.text), c.format); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s: got %v, want %q", c.text, err, c.want)
		}
	}
	if _, _, err := readAll(endless('a'), TSV); err == nil || !strings.Contains(err.Error(), "128 MiB") {
		t.Errorf("an endless line gave %v", err)
	}
}

// FuzzReader checks that any input gives an error, or solutions that JSON carries unchanged.
func FuzzReader(f *testing.F) {
	for format := JSON; format <= TSV; format++ {
		var text strings.Builder
		if err := write(&text, format, []string{"s", "o"}, everyTerm...); err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(format), text.String())
	}
	f.Fuzz(func(t *testing.T, format uint8, text string) {
		variables, rows, err := readAll(strings.NewReader(text), Format(format))
		var out bytes.Buffer
		if err != nil || write(&out, JSON, variables, rows...) != nil {
			return
		}
		if _, again, err := readAll(&out, JSON); err != nil || !sameRows(again, rows) {
			t.Fatalf("%v came back as %v, %v", rows, again, err)
		}
	})
}
