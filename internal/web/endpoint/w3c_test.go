package endpoint_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/app"
	"github.com/base/base/internal/test/w3c"
	"github.com/base/base/internal/web/endpoint"
	"github.com/base/base/query/results"
)

const (
	ht  = "http://www.w3.org/2011/http#"
	cnt = "http://www.w3.org/2011/content#"
	sd  = "http://www.w3.org/ns/sparql-service-description#"
)

// client talks to an endpoint on an empty store, under the host name that the suites use.
type client struct {
	*testing.T
	url string
}

func newClient(t *testing.T) client {
	e := endpoint.Endpoint{Caller: app.Caller{Store: t.TempDir(), Now: time.Now}, Timeout: time.Minute}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, endpoint.StorePath) {
			e.Store(w, r)
		} else {
			e.SPARQL(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return client{t, server.URL}
}

func (c client) send(method, path string, header http.Header, body string) (*http.Response, string) {
	c.Helper()
	request, err := http.NewRequest(method, c.url+path, strings.NewReader(body))
	if err != nil {
		c.Fatal(err)
	}
	request.Host, request.Header = "www.example", header
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		c.Fatal(err)
	}
	text, err := io.ReadAll(response.Body)
	if err != nil || response.Body.Close() != nil {
		c.Fatal(err)
	}
	return response, string(text)
}

func (c client) triples(text, mediaType string) (quads []rdf.Quad) {
	c.Helper()
	format, err := syntax.ParseFormat(strings.Split(mediaType, ";")[0])
	if err != nil {
		c.Fatal(err)
	}
	for q, err := range syntax.Read(strings.NewReader(text), format, syntax.Options{}) {
		if err != nil {
			c.Fatal(err)
		}
		quads = append(quads, q)
	}
	return quads
}

func headers(message w3c.Node) http.Header {
	header := http.Header{}
	for _, field := range message.Get(ht + "headers").List() {
		header.Add(field.Get(ht+"fieldName").Value(), field.Get(ht+"fieldValue").Value())
	}
	return header
}

func TestW3C(t *testing.T) {
	for _, suite := range []string{"protocol", "graph-store-protocol"} {
		for _, test := range w3c.Manifest(t, "sparql/sparql11/"+suite+"/manifest.ttl") {
			t.Run(test.Name, func(t *testing.T) {
				t.Parallel()
				c := newClient(t)
				for _, data := range test.All(w3c.UT + "graphData") {
					name := data.Get("http://www.w3.org/2000/01/rdf-schema#label").Value()
					c.send("PUT", "/store?graph="+name, http.Header{"Content-Type": {"application/n-triples"}}, string(w3c.File(t, data.Get(w3c.UT+"graph").Value())))
				}
				location := ""
				for _, request := range test.Action.Get(ht + "requests").List() {
					body := request.Get(ht + "body").Get(cnt + "chars").Value()
					if request.Get(ht+"body").Get(cnt+"characterEncoding").Value() == "UTF-16" {
						body, _ = unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(body)
					}
					path := strings.NewReplacer("gsp", "store", "$LOCATION$", location).Replace(request.Get(ht + "absolutePath").Value())
					response, text := c.send(request.Get(ht+"methodName").Value(), path, headers(request), body)
					c.check(request.Get(ht+"resp"), response, text)
					location = response.Header.Get("Location")
				}
			})
		}
	}
}

func (c client) check(want w3c.Node, got *http.Response, text string) {
	names := []string{strings.ReplaceAll(http.StatusText(got.StatusCode), " ", ""), "StatusCode" + got.Status[:1] + "xx"}
	if !slices.ContainsFunc(want.All(w3c.MF+"expectedStatus"), func(status w3c.Node) bool {
		return slices.Contains(names, strings.TrimPrefix(status.Value(), "http://www.w3.org/2011/http-statusCodes#"))
	}) {
		c.Fatalf("%s %s: %s\n%s", got.Request.Method, got.Request.URL, got.Status, text)
	}
	for name, values := range headers(want) {
		if got.Header.Get(name) != values[0] {
			c.Errorf("%s is %q, want %q", name, got.Header.Get(name), values[0])
		}
	}
	mediaType := got.Header.Get("Content-Type")
	if body := want.Get(ht + "body").Get(cnt + "chars").Value(); body != "" && !w3c.Isomorphic(c.triples(text, mediaType), c.triples(body, "text/turtle")) {
		c.Errorf("got\n%s\nwant\n%s", text, body)
	}
	switch format := want.Get(w3c.MF + "expectedFormat").Value(); format {
	case "RDF":
		c.triples(text, mediaType)
	case "boolean", "tabular":
		reader, err := results.NewReader(strings.NewReader(text), map[bool]results.Format{true: results.XML, false: results.JSON}[strings.HasSuffix(mediaType, "xml")])
		if err != nil {
			c.Fatal(err)
		}
		answer, isBoolean := reader.Boolean()
		if expected := want.Get(w3c.MF + "expectedBoolean").Value(); isBoolean != (format == "boolean") || expected != "" && answer != (expected == "true") {
			c.Errorf("want %s %s, got %s", format, expected, text)
		}
	}
}

// The W3C's three tests of a service description are in words alone.
func TestServiceDescription(t *testing.T) {
	c := newClient(t)
	for _, mediaType := range []string{"text/turtle", "application/rdf+xml", "application/ld+json"} {
		response, text := c.send("GET", "/sparql", http.Header{"Accept": {mediaType}}, "")
		services := w3c.NewGraph(c.triples(text, response.Header.Get("Content-Type"))).Instances(sd + "Service")
		if len(services) != 1 || services[0].Get(sd+"endpoint").Value() != "http://www.example/sparql" || len(services[0].All(sd+"supportedLanguage")) == 0 {
			t.Errorf("as %s:\n%s", mediaType, text)
		}
	}
}

func TestNegotiation(t *testing.T) {
	c := newClient(t)
	for accept, want := range map[string]string{
		"":                           "application/sparql-results+json",
		"text/*":                     "text/csv; charset=utf-8",
		"*/*, text/csv":              "text/csv; charset=utf-8",
		"text/csv;q=0.2, */*;q=0.5":  "application/sparql-results+json",
		"text/*, text/csv;q=0":       "text/tab-separated-values; charset=utf-8",
		"Application/XML, text/html": "application/xml",
		"text/html":                  "text/plain; charset=utf-8", // the refusal
	} {
		if response, _ := c.send("GET", "/sparql?query=SELECT*{}", http.Header{"Accept": {accept}}, ""); response.Header.Get("Content-Type") != want {
			t.Errorf("for %q got %q, want %q", accept, response.Header.Get("Content-Type"), want)
		}
	}
}
