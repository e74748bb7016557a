package conformance

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/test/w3c"
	"github.com/base/base/query"
)

var suites = []struct{ name, manifest string }{
	{"1.0", "sparql/sparql10/manifest.ttl"},
	{"1.1-query", "sparql/sparql11/manifest-sparql11-query.ttl"},
	{"1.1-update", "sparql/sparql11/manifest-sparql11-update.ttl"},
	{"1.1-results", "sparql/sparql11/manifest-sparql11-results.ttl"},
	{"1.1-service-syntax", "sparql/sparql11/syntax-fed/manifest.ttl"},
	{"1.1-service", "sparql/sparql11/service/manifest.ttl"},
	{"1.2", "sparql/sparql12/manifest.ttl"},
}

// exceptions are the tests that contradict another test or the specification.
// Each must fail. One whose only fault is to respell a stored number names the
// variable, and must pass when that is compared by value.
var exceptions = map[string]struct{ reason, respelled string }{
	"cast/cast-decimal": {`it wants the stored "0E1" back as "0.0", where cast-double wants it unchanged from the same data`, "v"},
	"csv-tsv-res/tsv03": {`it wants the stored "1.0E6" back as "1.0e6", where csv03 wants it unchanged from the same data`, "o"},
}

func TestW3C(t *testing.T) {
	for _, suite := range suites {
		t.Run(suite.name, func(t *testing.T) {
			tests := w3c.Manifest(t, suite.manifest)
			t.Logf("%d tests", len(tests))
			for _, test := range tests {
				t.Run(test.Name, func(t *testing.T) {
					t.Parallel()
					check(t, test)
				})
			}
		})
	}
}

func check(t *testing.T, test w3c.Test) {
	t.Helper()
	err := run(t, test)
	exception, listed := exceptions[test.Name]
	switch {
	case listed && err == nil:
		t.Fatal("this test passes: take it off the list of exceptions")
	case listed && exception.respelled != "":
		err = runQuery(t, test, exception.respelled)
	case listed:
		err = nil
	}
	if err != nil {
		t.Fatal(err)
	}
	if listed {
		t.Skip(exception.reason)
	}
}

// run returns how the product fails a test. Faults of the test itself end t.
func run(t *testing.T, test w3c.Test) error {
	t.Helper()
	switch strings.TrimSuffix(test.Type, "11") {
	case "PositiveSyntaxTest", "PositiveUpdateSyntaxTest":
		return prepare(t, test.Action.Value())
	case "NegativeSyntaxTest", "NegativeUpdateSyntaxTest":
		err := prepare(t, test.Action.Value())
		if _, ok := errors.AsType[*syntax.Error](err); !ok {
			return errors.Join(errors.New("want a syntax error"), err)
		}
		return nil
	case "QueryEvaluationTest", "CSVResultFormatTest":
		return runQuery(t, test)
	case "UpdateEvaluationTest":
		return runUpdate(t, test)
	}
	return fmt.Errorf("unknown type of test %q", test.Type)
}

func prepare(t *testing.T, file string) (err error) {
	t.Helper()
	text, options := request(t, file)
	if strings.HasSuffix(file, ".ru") {
		_, err = query.PrepareUpdate(text, options)
	} else {
		_, err = query.Prepare(text, options)
	}
	return err
}

func request(t *testing.T, file string) (string, query.Options) {
	t.Helper()
	return string(w3c.File(t, file)), query.Options{Name: w3c.Path(t, file), Base: file}
}
