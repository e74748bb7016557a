// Package endpoint serves the SPARQL 1.1 Protocol and the Graph Store Protocol
// over [app.App]. It checks no credentials: mount it behind something that does.
//
// No request can read a local file or reach the network, since nothing here turns
// on LOAD, SERVICE or JSON-LD's remote contexts.
package endpoint

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/app"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/query"
)

// MaxBody bounds a request's body. More data than this is for base import.
const MaxBody = 64 << 20

// Endpoint serves the store or the tiers of a caller. Each request opens them
// afresh, so it holds no lock between requests and sees the latest commit.
type Endpoint struct {
	Caller      app.Caller
	Timeout     time.Duration // of one request
	MemoryLimit int64         // of one query or update
}

// refusal is an error with its HTTP status.
type refusal struct {
	status int
	error
}

func (r refusal) Unwrap() error { return r.error }

func refuse(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

// serve runs a request within the limits, and answers its error.
func (e Endpoint) serve(w http.ResponseWriter, r *http.Request, handle func(*app.App, *response, *http.Request) error) {
	ctx, cancel := context.WithTimeout(r.Context(), e.Timeout)
	defer cancel()
	const grace = 5 * time.Second // to say that the time is up
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(e.Timeout + grace)) // a recorder in a test has none
	r.Body = http.MaxBytesReader(w, r.Body, MaxBody)

	out := newResponse(w)
	a, err := app.Open(e.Caller)
	if r.ContentLength > MaxBody {
		err = &http.MaxBytesError{Limit: MaxBody}
	} else if err == nil {
		err = handle(a, out, r.WithContext(ctx))
		for _, warning := range a.Close(ctx) {
			w.Header().Add("Base-Warning", strconv.QuoteToASCII(plain.Excerpt(warning.Error(), 500)))
		}
	}
	if err == nil {
		err = out.finish()
	}
	switch {
	case err == nil:
	case out.started: // the connection is cut, so that half an answer cannot pass for a whole one
		panic(http.ErrAbortHandler)
	default:
		w.Header().Del("Content-Disposition")
		status, text := e.Explain(err)
		http.Error(w, text, status)
	}
}

// Explain returns the status and the words for a request's error.
func (e Endpoint) Explain(err error) (status int, text string) {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, misread := errors.AsType[*syntax.Error](err)
	refused, isRefusal := errors.AsType[refusal](err)
	switch text = app.Explain(err); {
	case tooLarge:
		return http.StatusRequestEntityTooLarge, fmt.Sprintf("the body is over %d MiB\nhint: use base import", MaxBody>>20)
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusServiceUnavailable, fmt.Sprintf("timed out after %s\nhint: narrow the request, or start the server with a longer --timeout", e.Timeout)
	case errors.Is(err, query.ErrMemoryLimit):
		return http.StatusUnprocessableEntity, text + "\nhint: narrow the request, or start the server with a larger --memory-limit"
	case isRefusal:
		return refused.status, text
	case errors.Is(err, app.ErrNoGraph):
		return http.StatusNotFound, text
	case errors.Is(err, graph.ErrBusy):
		return http.StatusServiceUnavailable, text
	case !misread && slices.ContainsFunc([]error{graph.ErrDamaged, graph.ErrDiskFull, graph.ErrReadOnly, graph.ErrNewerFormat}, func(fault error) bool { return errors.Is(err, fault) }):
		return http.StatusInternalServerError, text
	}
	return http.StatusBadRequest, text
}

// response holds back the start of an answer, so that an early error can still take its place.
type response struct {
	*bufio.Writer
	http    http.ResponseWriter
	status  int
	started bool
}

func newResponse(w http.ResponseWriter) *response {
	r := &response{http: w, status: http.StatusOK}
	r.Writer = bufio.NewWriterSize(writerFunc(func(p []byte) (int, error) {
		r.start()
		return w.Write(p)
	}), 32<<10)
	return r
}

func (r *response) start() {
	if !r.started {
		r.started = true
		r.http.WriteHeader(r.status)
	}
}

func (r *response) finish() error {
	r.start()
	return r.Flush()
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// ownIRI is the IRI of the resource that a request is for, without its parameters.
func ownIRI(r *http.Request) string { return "http://" + r.Host + r.URL.EscapedPath() }
