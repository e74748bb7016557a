package endpoint

import (
	"cmp"
	"io"
	"iter"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/app"
	"github.com/base/base/internal/app/answer"
	"github.com/base/base/internal/node"
	"github.com/base/base/query"
)

// SPARQL serves queries, updates and the service description.
func (e Endpoint) SPARQL(w http.ResponseWriter, r *http.Request) {
	e.serve(w, r, func(a *app.App, out *response, r *http.Request) error {
		given, err := parameters(out, r)
		switch queries, updates := given["query"], given["update"]; {
		case err != nil:
			return err
		case len(updates) > 0 && r.Method != http.MethodPost:
			return refuse(http.StatusBadRequest, "an update must be sent by POST")
		case len(queries)+len(updates) == 0 && r.Method != http.MethodPost:
			return describeService(out, r)
		case len(queries)+len(updates) != 1:
			return refuse(http.StatusBadRequest, "send one query or one update")
		case len(updates) == 1:
			return e.update(a, out, r, given)
		}
		q, err := query.Prepare(given.Get("query"), readOptions(r, "query", given["default-graph-uri"], given["named-graph-uri"]))
		if err != nil {
			return err
		}
		offered := resultTypes
		if answer.GivesTriples(q) {
			offered = rdfTypes
		}
		mediaType, err := negotiate(out, r, offered)
		if err != nil {
			return err
		}
		return a.Query(r.Context(), q, e.RunOptions(), answerFormat(mediaType), out)
	})
}

// Download sends a query's whole result as a file.
func (e Endpoint) Download(w http.ResponseWriter, r *http.Request, q *query.Query, format answer.Format, name string) {
	e.serve(w, r, func(a *app.App, out *response, r *http.Request) error {
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
		return a.Query(r.Context(), q, e.RunOptions(), format, out)
	})
}

// RunOptions are those of a query. As for base query, its default graph is the union of all graphs.
func (e Endpoint) RunOptions() query.RunOptions {
	return query.RunOptions{UnionDefaultGraph: true, MemoryLimit: e.MemoryLimit, Now: e.Caller.Now()}
}

// parameters returns a request's, whether they came in the address, a form or as the whole body.
func parameters(out *response, r *http.Request) (url.Values, error) {
	given, err := url.ParseQuery(r.URL.RawQuery)
	switch {
	case err != nil, r.Method == http.MethodGet, r.Method == http.MethodHead:
		return given, err
	case r.Method != http.MethodPost:
		out.http.Header().Set("Allow", "GET, HEAD, POST")
		return nil, refuse(http.StatusMethodNotAllowed, "use GET or POST")
	}
	mediaType, _, err := contentType(r.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	switch mediaType {
	case "application/sparql-query":
		given.Add("query", string(body))
	case "application/sparql-update":
		given.Add("update", string(body))
	case "application/x-www-form-urlencoded":
		return url.ParseQuery(r.URL.RawQuery + "&" + string(body))
	default:
		return nil, refuse(http.StatusUnsupportedMediaType, "send application/sparql-query, application/sparql-update or a form, not %s", mediaType)
	}
	return given, nil
}

func readOptions(r *http.Request, name string, defaults, named []string) query.Options {
	o := query.Options{Name: name, Base: ownIRI(r), Prefixes: node.Prefixes()}
	if len(defaults)+len(named) > 0 {
		o.Dataset = &query.Dataset{Default: defaults, Named: named}
	}
	return o
}

func (e Endpoint) update(a *app.App, out *response, r *http.Request, given url.Values) error {
	u, err := query.PrepareUpdate(given.Get("update"), readOptions(r, "update", given["using-graph-uri"], given["using-named-graph-uri"]))
	if err != nil {
		return err
	}
	o := e.RunOptions()
	o.UnionDefaultGraph, out.status = false, http.StatusNoContent // as for base update
	_, err = a.Update(r.Context(), u, o)
	return err
}

const serviceDescription = `
@prefix sd: <http://www.w3.org/ns/sparql-service-description#> .
@prefix format: <http://www.w3.org/ns/formats/> .
[] a sd:Service ; sd:endpoint <> ;
   sd:supportedLanguage sd:SPARQL10Query, sd:SPARQL11Query, sd:SPARQL11Update ;
   sd:feature sd:UnionDefaultGraph, sd:EmptyGraphs ;
   sd:resultFormat format:SPARQL_Results_JSON, format:SPARQL_Results_XML, format:SPARQL_Results_CSV, format:SPARQL_Results_TSV,
                   format:Turtle, format:N-Triples, format:RDF_XML, format:JSON-LD, format:N-Quads, format:TriG .`

func describeService(out *response, r *http.Request) error {
	return writeTriples(out, r, syntax.Read(strings.NewReader(serviceDescription), syntax.Turtle, syntax.Options{Base: ownIRI(r)}))
}

func writeTriples(out *response, r *http.Request, triples iter.Seq2[rdf.Quad, error]) error {
	mediaType, err := negotiate(out, r, rdfTypes)
	if err != nil || r.Method == http.MethodHead {
		return err
	}
	format, _ := syntax.ParseFormat(mediaType) // it knows all of rdfTypes
	w, err := syntax.NewWriter(out, format, node.Prefixes())
	if err != nil {
		return err
	}
	for triple, err := range triples {
		if triple.Graph, err = (rdf.Term{}), cmp.Or(err, r.Context().Err()); err == nil {
			err = w.Write(triple)
		}
		if err != nil {
			return err
		}
	}
	return w.Close()
}
