package parser

import (
	"errors"
	"strings"
	"testing"

	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/test/w3c"
)

// TestW3C runs the syntax tests, and parses the request of every other test.
func TestW3C(t *testing.T) {
	for _, manifest := range []string{
		"sparql10/manifest.ttl",
		"sparql11/manifest-sparql11-query.ttl",
		"sparql11/manifest-sparql11-update.ttl",
		"sparql11/syntax-fed/manifest.ttl",
	} {
		for _, test := range w3c.Manifest(t, "sparql/"+manifest) {
			t.Run(test.Name, func(t *testing.T) {
				file := requestOf(test)
				err := parseEither(string(w3c.File(t, file)), strings.HasSuffix(file, ".ru"), Options{Base: file})
				if !strings.HasPrefix(test.Type, "Negative") {
					if err != nil {
						t.Fatal(err)
					}
				} else if fault := new(syntax.Error); !errors.As(err, &fault) {
					t.Fatalf("got %v, want a syntax error", err)
				}
			})
		}
	}
}

func requestOf(test w3c.Test) string {
	for _, property := range []string{w3c.QT + "query", w3c.UT + "request"} {
		if file := test.Action.Get(property); !file.IsZero() {
			return file.Value()
		}
	}
	return test.Action.Value()
}

func parseEither(text string, isUpdate bool, o Options) (err error) {
	if isUpdate {
		_, err = Update(text, o)
	} else {
		_, err = Query(text, o)
	}
	return err
}
