package remote_test

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/query"
	"github.com/base/base/query/remote"
)

const answer = `{"head":{"vars":["name"]},"results":{"bindings":[{"name":{"type":"literal","value":"Mars"}}]}}`

func answering(body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/sparql-results+json; charset=utf-8")
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		_, _ = io.WriteString(w, body)
	}
}

func ExampleService() {
	server := httptest.NewServer(answering(answer))
	defer server.Close()

	q, err := query.Prepare(`SELECT ?name { SERVICE <`+server.URL+`> { ?planet <urn:name> ?name } }`, query.Options{})
	if err != nil {
		log.Fatal(err)
	}
	err = graph.InMemory().View(func(tx *graph.Tx) error {
		for solution, err := range q.Select(context.Background(), query.RunOptions{Service: remote.Service(nil)}, tx) {
			if err != nil {
				return err
			}
			fmt.Println(solution.Get("name"))
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: "Mars"
}

func TestOnlyAWholeAnswerIsTaken(t *testing.T) {
	moved := http.NewServeMux()
	moved.Handle("/", http.RedirectHandler("/new", http.StatusMovedPermanently))
	moved.Handle("/new", answering(answer))
	for want, handler := range map[string]http.Handler{
		"404 Not Found":  http.NotFoundHandler(),
		"unexpected":     answering(answer[:len(answer)-3]),
		"cut its answer": answering(answer, "X-SPARQL-MaxRows", "1"),
		`"text/html"`:    answering("<p>", "Content-Type", "text/html"),
		"a boolean":      answering(`{"head":{},"boolean":true}`),
		"it has moved":   moved,
	} {
		server := httptest.NewServer(handler)
		var last error
		for _, err := range remote.Service(nil)(t.Context(), server.URL, "SELECT * {}") {
			last = err
		}
		if server.Close(); last == nil || !strings.Contains(last.Error(), want) {
			t.Errorf("got %v, want %q", last, want)
		}
	}
}
