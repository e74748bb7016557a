// Package remote asks other SPARQL endpoints over HTTP, for SERVICE.
//
// Set [query.RunOptions.Service] to [Service]'s result. A request can then send
// the data that it reads to any address, so allow it only for requests that you
// trust, or give the client a transport that chooses among addresses.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"mime"
	"net/http"
	"net/url"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/query"
	"github.com/base/base/query/results"
)

// Service returns a [query.Service] that follows the SPARQL protocol. A nil
// client means [http.DefaultClient].
func Service(client *http.Client) query.Service {
	client = cmp.Or(client, http.DefaultClient)
	return func(ctx context.Context, endpoint, text string) iter.Seq2[query.Bindings, error] {
		return func(yield func(query.Bindings, error) bool) {
			response, err := post(ctx, client, endpoint, text)
			if err == nil {
				defer func() { _ = response.Body.Close() }() // only read from
				err = read(response, yield)
			}
			if err != nil {
				yield(nil, err)
			}
		}
	}
}

func post(ctx context.Context, client *http.Client, endpoint, text string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, endpoint, strings.NewReader(url.Values{"query": {text}}.Encode()))
	if err != nil {
		return nil, err
	}
	if scheme := request.URL.Scheme; scheme != "http" && scheme != "https" {
		return nil, errors.New("not an http or https address")
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.Header.Set("Accept", "application/sparql-results+json, application/sparql-results+xml;q=0.9")
	response, err := client.Do(request)
	if err == nil && response.Request.Method != http.MethodPost { // a redirect dropped the query
		return nil, errors.Join(fmt.Errorf("it has moved: name %s instead", rdf.IRI(response.Request.URL.Redacted())), response.Body.Close())
	}
	return response, err
}

// read returns nil when yield wants no more.
func read(response *http.Response, yield func(query.Bindings, error) bool) error {
	format, err := formatOf(response)
	if err != nil {
		return err
	}
	reader, err := results.NewReader(response.Body, format)
	if err != nil {
		return err
	}
	if _, isAsk := reader.Boolean(); isAsk {
		return errors.New("it answered with a boolean, not with solutions")
	}
	variables := reader.Variables()
	for terms, err := range reader.Solutions() {
		if err != nil {
			return err
		}
		solution := query.Bindings{}
		for i, term := range terms {
			if !term.IsZero() {
				solution[variables[i]] = term
			}
		}
		if !yield(solution, nil) {
			break
		}
	}
	return nil
}

// formatOf refuses any response that is not a whole answer.
func formatOf(response *http.Response) (results.Format, error) {
	switch header := response.Header; {
	case response.StatusCode != http.StatusOK:
		start, _ := io.ReadAll(io.LimitReader(response.Body, 300)) // whatever of it comes
		return 0, fmt.Errorf("it answered %d %s: %s", response.StatusCode, http.StatusText(response.StatusCode), plain.OneLine(string(start)))
	// Virtuoso cuts an answer at its limits of rows and time, and says so only here.
	case header.Get("X-SPARQL-MaxRows") != "" || header.Get("X-SQL-State") == "S1TAT":
		return 0, errors.New("it cut its answer short at a limit of its own: narrow the pattern, or bind its variables before it")
	}
	mediaType, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type")) // "" if malformed
	switch mediaType {
	case "application/sparql-results+json", "application/json":
		return results.JSON, nil
	case "application/sparql-results+xml", "application/xml", "text/xml":
		return results.XML, nil
	case "text/tab-separated-values":
		return results.TSV, nil
	}
	return 0, fmt.Errorf("it answered with %q, not with SPARQL results: check the endpoint's address", mediaType)
}
