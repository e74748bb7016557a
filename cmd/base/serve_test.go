package main

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

// served is a running base serve.
type served struct {
	office
	URL, Endpoint, Token string
	stop                 func()
}

func (o office) serve(args ...string) (s served) {
	process := exec.Command("base", append([]string{"serve", "--port", "0", "--json"}, args...)...)
	process.Dir, process.Stderr = o.dir, os.Stderr
	out, err := process.StdoutPipe()
	if err != nil || process.Start() != nil {
		o.Fatal("cannot start the server", err)
	}
	s.office, s.stop = o, func() {
		if process.ProcessState == nil && (process.Process.Signal(os.Interrupt) != nil || process.Wait() != nil) {
			o.Errorf("the server ended with %v", process.ProcessState)
		}
	}
	o.Cleanup(s.stop)
	line, _ := bufio.NewReader(out).ReadBytes('\n')
	if err := json.Unmarshal(line, &s); err != nil {
		o.Fatalf("%v: %s", err, line)
	}
	return s
}

func (s served) origin() string { return strings.TrimSuffix(s.Endpoint, "/sparql") }

// request sends one with pairs of headers, and follows no redirect.
func (s served) request(method, path, body string, pairs ...string) (*http.Response, string, error) {
	request, err := http.NewRequest(method, s.origin()+path, strings.NewReader(body))
	if err != nil {
		return nil, "", err
	}
	for i := 0; i < len(pairs); i += 2 {
		if request.Header.Set(pairs[i], pairs[i+1]); pairs[i] == "Host" {
			request.Host = pairs[i+1]
		}
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return nil, "", err
	}
	defer response.Body.Close() //nolint:errcheck // it was only read
	text, err := io.ReadAll(response.Body)
	return response, string(text), err
}

func (s served) expect(status int, method, path, body string, pairs ...string) (*http.Response, string) {
	s.Helper()
	response, text, err := s.request(method, path, body, pairs...)
	if err != nil {
		s.Fatal(err)
	} else if response.StatusCode != status {
		s.Errorf("%s %.80s with %.200q: %s, want %d\n%.300s", method, path, pairs, response.Status, status, text)
	}
	return response, text
}

func (s served) sparql(status int, kind, text string) string {
	s.Helper()
	_, answer := s.expect(status, "POST", "/sparql", text, "Authorization", "Bearer "+s.Token, "Content-Type", "application/sparql-"+kind, "Accept", "text/csv, text/turtle")
	return answer
}

func TestServeLetsInOnlyItsUser(t *testing.T) {
	s := newOffice(t).serve()
	bearer := "Bearer " + s.Token
	for _, path := range []string{"/", "/events", "/search?q=a", "/sparql?query=ASK{}", "/store?default", "/w/global/notes", "/w/global/download", "/assets/board.js", "/nothing"} {
		s.expect(401, "GET", path, "")
		s.expect(401, "GET", path, "", "Authorization", bearer+"x")
		s.expect(403, "GET", path, "", "Authorization", bearer, "Host", "board.example")
		s.expect(403, "GET", path, "", "Authorization", bearer, "Origin", "http://127.0.0.1:1")
		s.expect(403, "GET", path, "", "Authorization", bearer, "Sec-Fetch-Site", "same-site", "Sec-Fetch-Dest", "script")
	}
	basic := httptest.NewRequest(http.MethodGet, "/", nil)
	basic.SetBasicAuth("anyone", s.Token)
	s.expect(200, "GET", "/sparql?query=ASK{}", "", "Authorization", basic.Header.Get("Authorization"))
	s.expect(401, "GET", "/sparql?query=ASK{}&token="+s.Token, "")

	traded, _ := s.expect(303, "GET", strings.TrimPrefix(s.URL, s.origin()), "")
	cookie := traded.Cookies()[0]
	if traded.Header.Get("Location") != "/" || !cookie.HttpOnly || cookie.SameSite != http.SameSiteStrictMode || cookie.Value == s.Token {
		t.Errorf("the link gave %v", traded.Header)
	}
	jar, form := cookie.Name+"="+cookie.Value, "application/x-www-form-urlencoded"
	page, _ := s.expect(200, "GET", "/", "", "Cookie", jar)
	s.wants(page.Header.Get("Content-Security-Policy"), "default-src 'none'", "!unsafe")

	add := "kind=note&verb=add&text="
	s.expect(401, "POST", "/w/global/do", add+"blind", "Cookie", jar, "Content-Type", form)
	s.expect(403, "POST", "/w/global/do", add+"foreign", "Cookie", jar, "Content-Type", form, "Origin", "null")
	s.expect(404, "GET", "/w/global/do?"+add+"fetched", "", "Cookie", jar)
	s.expect(400, "GET", "/sparql?update=CLEAR+ALL", "", "Cookie", jar)
	s.expect(200, "POST", "/w/global/do", add+"mine", "Cookie", jar, "Content-Type", form, "Origin", s.origin())
	s.wants(s.sh("base note list"), "mine", "!blind", "!foreign", "!fetched")
	s.expect(431, "GET", "/", "", "Cookie", jar, "Padding", strings.Repeat("x", 80<<10))

	t.Setenv("BASE_TOKEN", "chosen by me")
	if other := s.serve(); other.Token != "chosen by me" || len(s.Token) < 20 {
		t.Errorf("the tokens are %q and %q", s.Token, other.Token)
	}
}

func TestServeReachesNoFileOrServer(t *testing.T) {
	s := newOffice(t).serve()
	var reached atomic.Bool
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Store(true) }))
	defer other.Close()
	s.sh(`echo '<urn:a> <urn:b> "private" .' > private.nt`)
	s.sparql(400, "update", "LOAD <file://"+filepath.Join(s.dir, "private.nt")+">")
	s.sparql(400, "update", "LOAD <"+other.URL+">")
	s.sparql(400, "query", "SELECT * { SERVICE <"+other.URL+"> { ?s ?p ?o } }")
	s.sparql(400, "update", "INSERT { ?s ?p ?o } WHERE { SERVICE <"+other.URL+"> { ?s ?p ?o } }")
	s.expect(400, "PUT", "/store?default", `{"@context": "`+other.URL+`", "a": 1}`, "Authorization", "Bearer "+s.Token, "Content-Type", "application/ld+json")
	s.wants(s.sparql(200, "query", "SELECT * FROM <file://"+filepath.Join(s.dir, "private.nt")+"> { ?s ?p ?o }"), "!private")
	if reached.Load() {
		t.Error("a request reached another server")
	}
}

func TestServeSharesTheStore(t *testing.T) {
	s := newOffice(t).serve("--timeout", "2s", "--memory-limit", "1MB")
	const notes = "SELECT ?text { ?note a ops:Note ; ?p ?text }"
	s.sh("base note add 'from a shell'")
	s.wants(s.sparql(200, "query", notes), "from a shell")
	s.sparql(204, "update", `INSERT DATA { <urn:a> <urn:b> "over HTTP" }`)
	s.wants(s.sh("base query 'SELECT * { <urn:a> ?p ?o }'"), "over HTTP")

	digits := func(n int) (pattern string) {
		for _, name := range "abcdefghijkl"[:n] {
			pattern += " VALUES ?" + string(name) + " { 0 1 2 3 4 5 6 7 8 9 }"
		}
		return "{" + pattern + " }"
	}
	s.wants(s.sparql(422, "query", "SELECT * "+digits(7)+" ORDER BY RAND()"), "--memory-limit")
	s.wants(s.sparql(503, "query", "SELECT (SUM(?a * ?l) AS ?n) "+digits(12)), "--timeout")
	s.wants(s.sparql(400, "query", "SELECT *\n{ ?s ?p }"), "query:2:")

	// An endless answer starts at once, keeps no writer out, and is cut off at the time limit.
	response, err := http.Get(strings.Replace(s.Endpoint, "//", "//user:"+s.Token+"@", 1) + "?query=" + url.QueryEscape("SELECT * "+digits(12)))
	if err != nil || response.StatusCode != http.StatusOK {
		t.Fatal(response, err)
	}
	s.sh("base note add 'while it streams'")
	if _, err := io.Copy(io.Discard, response.Body); err == nil || response.Body.Close() != nil {
		t.Error("an answer that was cut short passed for a whole one")
	}
}

func TestServeABareStore(t *testing.T) {
	o := newOffice(t)
	o.sh(`base --store data update 'INSERT DATA { <urn:a> <urn:b> "bare" }'`)
	s := o.serve("--store", "data")
	s.wants(s.sparql(200, "query", "SELECT * { ?s ?p ?o }"), "bare")
	response, _ := s.expect(303, "GET", "/", "", "Authorization", "Bearer "+s.Token)
	_, page := s.expect(200, "GET", response.Header.Get("Location")+"?query=SELECT*{?s?p?o}", "", "Authorization", "Bearer "+s.Token)
	s.wants(page, "<td>bare</td>", "!Handoffs")
	s.expect(404, "GET", "/w/store/forks", "", "Authorization", "Bearer "+s.Token)
}
