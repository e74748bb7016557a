package endpoint

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"iter"
	"net/http"
	"net/url"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/app"
	"github.com/base/base/internal/lex"
)

// StorePath is where [Endpoint.Store] must be mounted, with all that is below it.
const StorePath = "/store"

// Store serves the Graph Store Protocol. A graph is named by ?default, by
// ?graph=IRI, or by its own address below [StorePath].
func (e Endpoint) Store(w http.ResponseWriter, r *http.Request) {
	e.serve(w, r, func(a *app.App, out *response, r *http.Request) error {
		name, err := graphOf(out, r)
		if err != nil {
			return err
		}
		switch r.Method {
		case http.MethodGet, http.MethodHead:
			return a.ReadGraph(r.Context(), name, func(triples iter.Seq2[rdf.Quad, error]) error { return writeTriples(out, r, triples) })
		case http.MethodDelete:
			out.status = http.StatusNoContent
			return a.DropGraph(r.Context(), name)
		case http.MethodPut, http.MethodPost:
			var batch graph.Batch
			if err := readBody(r, name, &batch); err != nil {
				return err
			}
			created, err := a.WriteGraph(r.Context(), name, &batch, r.Method == http.MethodPut)
			if out.status = http.StatusNoContent; created {
				out.status = http.StatusCreated
			}
			return err
		}
		w.Header().Set("Allow", "GET, HEAD, PUT, POST, DELETE")
		return refuse(http.StatusMethodNotAllowed, "use GET, PUT, POST or DELETE")
	})
}

// graphOf returns the graph that a request names, or for a POST that names none, a new one.
func graphOf(out *response, r *http.Request) (rdf.Term, error) {
	given, err := url.ParseQuery(r.URL.RawQuery)
	names := given["graph"]
	if strings.TrimSuffix(r.URL.Path, "/") != StorePath {
		names = append(names, ownIRI(r))
	}
	switch {
	case err != nil:
		return rdf.Term{}, err
	case len(names) == 0 && given.Has("default"):
		return rdf.Term{}, nil
	case len(names) == 0 && r.Method == http.MethodPost:
		names = []string{"http://" + r.Host + StorePath + "/" + strings.ToLower(rand.Text())}
		out.http.Header().Set("Location", names[0])
	case len(names) != 1 || given.Has("default"):
		return rdf.Term{}, errors.New("name one graph, with ?graph=IRI or ?default")
	case !lex.ValidIRI(names[0]):
		return rdf.Term{}, fmt.Errorf("%q is not an absolute IRI", names[0])
	}
	return rdf.IRI(names[0]), nil
}

// readBody reads one document, or those of a multipart form, into a graph.
func readBody(r *http.Request, into rdf.Term, batch *graph.Batch) error {
	read := func(body io.Reader, header, fileName string) error {
		mediaType, _, err := contentType(header)
		format, unknown := syntax.ParseFormat(mediaType)
		if unknown != nil && fileName != "" {
			format, err = syntax.FormatOf(fileName)
		} else if err == nil && (unknown != nil || format.HasGraphs() && format != syntax.JSONLD) {
			err = refuse(http.StatusUnsupportedMediaType, "a graph can be sent as %s", strings.Join(rdfTypes[:4], ", "))
		}
		if err != nil {
			return err
		}
		quads := syntax.Read(body, format, syntax.Options{Name: cmp.Or(fileName, "body"), Base: cmp.Or(into.Value(), ownIRI(r)), Graph: into})
		return batch.Read(r.Context(), func(yield func(rdf.Quad, error) bool) {
			for q, err := range quads {
				if err == nil && q.Graph != into {
					err = fmt.Errorf("the body has triples of another graph, %s", q.Graph)
				}
				if !yield(q, err) {
					return
				}
			}
		})
	}
	parts, err := r.MultipartReader()
	if err != nil {
		return read(r.Body, r.Header.Get("Content-Type"), "")
	}
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = read(part, part.Header.Get("Content-Type"), part.FileName())
		}
		if err != nil {
			return err
		}
	}
}
