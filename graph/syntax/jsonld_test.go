package syntax_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
)

func TestJSONLD_KeepsWhatTheAuthorWrote(t *testing.T) {
	for value, want := range map[string]string{
		`{"@id": "thé"}`:       `<http://a.example/thé>`,
		`{"@id": "th%C3%A9"}`:  `<http://a.example/th%C3%A9>`,
		`12345678901234567891`: `"12345678901234567891"^^<` + rdf.XSDInteger + `>`,
		`{"@value": "a", "@language": "ar", "@direction": "rtl"}`: `"a"@ar--rtl`,
	} {
		quads, err := readAll(`{"urn:p": `+value+`}`, syntax.JSONLD, syntax.Options{Base: "http://a.example/"})
		if err != nil || len(quads) != 1 || quads[0].Object.String() != want {
			t.Errorf("%s: got %v, %v", value, quads, err)
		}
	}
}

func TestJSONLD_LoadsAContextOnlyWhenAllowed(t *testing.T) {
	const text = `[{"@context": "http://a.example/c", "name": "a"}, {"@context": "http://a.example/c", "name": "b"}]`
	if _, err := readAll(text, syntax.JSONLD, syntax.Options{}); !errors.Is(err, syntax.ErrContext) || !strings.Contains(err.Error(), "http://a.example/c") {
		t.Errorf("got %v", err)
	}
	loads := 0
	quads, err := readAll(text, syntax.JSONLD, syntax.Options{LoadContext: func(string) (io.ReadCloser, error) {
		loads++
		return io.NopCloser(strings.NewReader("\uFEFF" + `{"@context": {"name": "urn:name"}}`)), nil
	}})
	if err != nil || len(quads) != 2 || loads != 1 {
		t.Errorf("got %v, %v from %d loads", quads, err, loads)
	}
	_, err = readAll(text, syntax.JSONLD, syntax.Options{LoadContext: func(iri string) (io.ReadCloser, error) {
		return io.NopCloser(strings.NewReader(`{"@context": "` + iri + `c"}`)), nil
	}})
	if err == nil || !strings.Contains(err.Error(), "up to 100 contexts") {
		t.Errorf("an endless chain gave %v", err)
	}
}

func TestRead_TellsOfWhatItSkips(t *testing.T) {
	for _, c := range []struct {
		format     syntax.Format
		text, want string
	}{
		{syntax.JSONLD, `{"name": "a"}`, "each key that no context defines"},
		{syntax.JSONLD, `{"@id": "relative", "urn:p": 1}`, "'relative', which is not an absolute IRI"},
		{syntax.RDFXML, rdfOpen + `<rdf:Description><p rdf:parseType="Triple"><T/></p></rdf:Description></rdf:RDF>`, `the triple term in <p>, which needs rdf:version="1.2"`},
	} {
		var told []string
		quads, err := readAll(c.text, c.format, syntax.Options{OnSkipped: func(what string) { told = append(told, what) }})
		if err != nil || len(quads) > 0 || !slices.Equal(told, []string{c.want}) {
			t.Errorf("%s: got %v, %v and %q", c.text, quads, err, told)
		}
	}
}

func TestJSONLD_SaysWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"{\n \"a\": ,}":         "line 2, column 7: expected JSON",
		`{"a": [`:               "found the end of the input",
		"{}\n{}":                "line 2, column 1: expected the end of the document",
		`"http://a.example/"`:   "expected a JSON object or array",
		"{\"urn:p\": \"\xe9\"}": "column 12: expected UTF-8",
		`{"@id": 1}`:            "invalid @id value",
		strings.Repeat("[", 1002) + strings.Repeat("]", 1002): "1000 levels",
	} {
		if _, err := readAll(text, syntax.JSONLD, syntax.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}
