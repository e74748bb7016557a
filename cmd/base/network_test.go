package main

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() {
	scriptCommands["serve-web"] = serveWeb
	scriptCommands["expand-web"] = func(ts *testscript.TestScript, _ bool, files []string) {
		for _, name := range files {
			ts.Check(os.WriteFile(ts.MkAbs(name), []byte(strings.ReplaceAll(ts.ReadFile(name), "WEB", ts.Getenv("WEB"))), 0o600))
		}
	}
	scriptCommands["web-requests"] = func(ts *testscript.TestScript, _ bool, want []string) {
		if got := len(ts.ReadFile(requestLog)); strconv.Itoa(got) != want[0] {
			ts.Fatalf("the server has had %d requests, want %s", got, want[0])
		}
	}
}

// requestLog has a byte for each request.
const requestLog = "requests.log"

// serveWeb starts a server on loopback, at $WEB. Its first page links to the
// script's context.jsonld, and /sparql gives one fixed answer.
func serveWeb(ts *testscript.TestScript, _ bool, _ []string) {
	log, err := os.Create(ts.MkAbs(requestLog))
	ts.Check(err)
	context := ts.MkAbs("context.jsonld")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = log.WriteString(".")
		switch r.URL.Path {
		case "/sparql":
			w.Header().Set("Content-Type", "text/tab-separated-values")
			_, _ = io.WriteString(w, "?item\t?price\n<urn:tea>\t4\n")
		case "/context.jsonld":
			http.ServeFile(w, r, context)
		default:
			w.Header().Set("Link", `</context.jsonld>; rel="alternate"; type="application/ld+json"`)
			_, _ = io.WriteString(w, "<html>")
		}
	}))
	ts.Setenv("WEB", server.URL)
	ts.Defer(func() {
		server.Close()
		ts.Check(log.Close())
	})
}
