package conformance

import (
	"context"
	"errors"
	"iter"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/internal/test/w3c"
	"github.com/base/base/query"
	"github.com/base/base/query/remote"
	"github.com/base/base/query/results"
)

// endpoints serves a test's remote data on loopback. The service that it returns
// goes there in place of the test's addresses, and reaches no other.
func endpoints(t *testing.T, action w3c.Node) query.Service {
	addresses := map[string]string{}
	service := func(ctx context.Context, endpoint, text string) iter.Seq2[query.Bindings, error] {
		if addresses[endpoint] == "" {
			return func(yield func(query.Bindings, error) bool) { yield(nil, errors.New("no such endpoint")) }
		}
		return remote.Service(nil)(ctx, addresses[endpoint], text)
	}
	for i, data := range action.All(w3c.QT + "serviceData") {
		store, format := storeOf(t, queryDocuments(data, nil)), []results.Format{results.JSON, results.XML}[i%2]
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			var body []byte
			q, err := query.Prepare(r.FormValue("query"), query.Options{})
			if err == nil {
				err = store.View(func(tx *graph.Tx) (err error) {
					body, err = write(t, q, tx, format, query.RunOptions{Service: service})
					return err
				})
			}
			w.Header().Set("Content-Type", "application/sparql-results+"+format.String())
			if _, writeErr := w.Write(body); err != nil || writeErr != nil {
				t.Error(err, writeErr)
			}
		}))
		t.Cleanup(server.Close)
		addresses[data.Get(w3c.QT+"endpoint").Value()] = server.URL
	}
	return service
}
