package syntax_test

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/test/testenv"
	"github.com/base/base/internal/test/w3c"
)

const jsonldSite = "https://w3c.github.io/json-ld-api/tests/"

// jsonldExceptions are the tests that must fail, by reason.
var jsonldExceptions = map[string]string{
	"json-gold resolves IRIs as URLs, which differs for an unusual base": "0122 0123 0124 0125 0128 0130 0131 0132 li11 li12",
	"json-gold does not apply the scoped context of a nesting property":  "c037 c038",
	"json-gold does not ignore a @reverse that looks like a keyword":     "pr38 pr39",
	"json-gold loses a protected term's @graph container":                "pr43",
	"json-gold accepts this faulty document":                             "c033 e123 ec02 er52 er54 er56 pr28",
	"a context is looked for from the base, not from the document's IRI": "c031",
}

type jsonldTest struct {
	ID            string   `json:"@id"`
	Types         []string `json:"@type"`
	Input, Expect string
	Option        struct {
		Base, SpecVersion, ProcessingMode, RDFDirection, ExpandContext string
		ProduceGeneralizedRDF                                          bool
	}
}

func TestW3CJSONLD(t *testing.T) {
	suite := os.DirFS(testenv.Shared(t, "w3c/json-ld/tests"))
	var manifest struct{ Sequence []jsonldTest }
	data, err := fs.ReadFile(suite, "toRdf-manifest.jsonld")
	if err = errors.Join(err, json.Unmarshal(data, &manifest)); err != nil {
		t.Fatal(err)
	}
	reasons := map[string]string{}
	for reason, names := range jsonldExceptions {
		for _, name := range strings.Fields(names) {
			reasons[name] = reason
		}
	}
	for _, test := range manifest.Sequence {
		name, o := strings.TrimPrefix(test.ID, "#t"), test.Option
		if o.SpecVersion == "json-ld-1.0" || o.ProcessingMode != "" || o.RDFDirection != "" || o.ExpandContext != "" || o.ProduceGeneralizedRDF {
			continue // for JSON-LD 1.0, or for an option that the reader does not have
		}
		t.Run(strings.TrimPrefix(test.Types[0], "jld:")+"/"+name, func(t *testing.T) {
			switch err := test.run(t, suite); {
			case reasons[name] == "" && err != nil:
				t.Fatal(err)
			case reasons[name] != "" && err == nil:
				t.Fatal("this test passes: take it off the list of exceptions")
			case err != nil:
				t.Skip(reasons[name])
			}
		})
	}
}

func (test jsonldTest) run(t *testing.T, suite fs.FS) error {
	file := func(name string) string {
		data, err := fs.ReadFile(suite, name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	got, err := readAll(file(test.Input), syntax.JSONLD, syntax.Options{
		Base:        cmp.Or(test.Option.Base, jsonldSite+test.Input),
		LoadContext: func(iri string) (io.ReadCloser, error) { return suite.Open(strings.TrimPrefix(iri, jsonldSite)) },
		OnSkipped:   func(string) {},
	})
	switch {
	case strings.Contains(test.Types[0], "Negative") && err == nil:
		return errors.New("want an error")
	case strings.Contains(test.Types[0], "Negative"):
		return nil
	case err != nil || test.Expect == "":
		return err
	}
	wantRoundTrip(t, got)
	// The suite is for RDF 1.1, which has no place for a direction.
	for i, q := range got {
		if q.Object.Direction() != rdf.NoDirection {
			got[i].Object = rdf.LangString(q.Object.Value(), q.Object.Language())
		}
	}
	want, err := readAll(file(test.Expect), syntax.NQuads, syntax.Options{})
	if err == nil && !w3c.Isomorphic(canonical(got), canonical(want)) {
		return fmt.Errorf("got:\n%swant:\n%s", w3c.Text(got), w3c.Text(want))
	}
	return err
}
