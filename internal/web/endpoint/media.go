package endpoint

import (
	"cmp"
	"mime"
	"net/http"
	"slices"
	"strings"

	"github.com/munnerz/goautoneg"

	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/app/answer"
	"github.com/base/base/query/results"
)

// The media types that can be asked for, the default first.
var (
	resultTypes = []string{"application/sparql-results+json", "application/sparql-results+xml", "text/csv", "text/tab-separated-values", "application/json", "application/xml"}
	rdfTypes    = []string{"text/turtle", "application/n-triples", "application/rdf+xml", "application/ld+json", "application/n-quads", "application/trig"}
)

// negotiate picks among some types by a request's Accept, and labels the response.
func negotiate(out *response, r *http.Request, offered []string) (string, error) {
	accept := strings.ToLower(strings.Join(r.Header.Values("Accept"), ","))
	wanted := goautoneg.ParseAccept(cmp.Or(strings.TrimSpace(accept), "*/*"))
	best, bestQuality := "", 0.0
	for _, mediaType := range offered {
		// The most specific range that covers a type gives its quality.
		quality, specificity := 0.0, -1
		for _, w := range wanted {
			if rank := slices.Index([]string{"*/*", strings.Split(mediaType, "/")[0] + "/*", mediaType}, w.Type+"/"+w.SubType); rank > specificity {
				quality, specificity = w.Q, rank
			}
		}
		if quality += float64(specificity) / 1e6; specificity >= 0 && quality > max(bestQuality, 1e-4) {
			best, bestQuality = mediaType, quality
		}
	}
	if best == "" {
		return "", refuse(http.StatusNotAcceptable, "this answer can be given as %s", strings.Join(offered, ", "))
	}
	label := best
	if strings.HasPrefix(best, "text/") {
		label += "; charset=utf-8"
	}
	out.http.Header().Set("Content-Type", label)
	out.http.Header().Add("Vary", "Accept")
	return best, nil
}

// answerFormat is the format of a media type that was offered.
func answerFormat(mediaType string) answer.Format {
	if i := slices.Index(resultTypes, mediaType); i >= 0 {
		return answer.Results([]results.Format{results.JSON, results.XML, results.CSV, results.TSV}[i%4])
	}
	format, _ := syntax.ParseFormat(mediaType) // it knows all of rdfTypes
	return answer.RDF(format)
}

// contentType reads a Content-Type. SPARQL and RDF are always in UTF-8.
func contentType(header string) (mediaType string, parameters map[string]string, err error) {
	if mediaType, parameters, err = mime.ParseMediaType(header); err != nil {
		return "", nil, refuse(http.StatusUnsupportedMediaType, "the request needs a Content-Type: %w", err)
	}
	if charset := strings.ToLower(parameters["charset"]); !slices.Contains([]string{"", "utf-8", "us-ascii"}, charset) {
		return "", nil, refuse(http.StatusUnsupportedMediaType, "the body must be in UTF-8, not %s", charset)
	}
	return mediaType, parameters, nil
}
