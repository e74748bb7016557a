package web

import (
	"bytes"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
)

//go:embed pages/*.html
var pageFiles embed.FS

// bareID stands in an address for the store of --store, and globalID for the global tier.
const (
	bareID   = "store"
	globalID = "global"
)

// place is a workspace or the global tier, with its name in addresses.
type place struct {
	app.Place
	ID string
}

// To returns the address of one of its pages, with some pairs of parameters.
func (p place) To(page string, pairs ...string) string { return address("/w/"+p.ID+"/"+page, pairs...) }

func address(path string, pairs ...string) string {
	values := url.Values{}
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			values.Set(pair[0], pair[1])
		}
	}
	return (&url.URL{Path: path, RawQuery: values.Encode()}).String()
}

// places returns them all, the server's own first.
func (s *Server) places(ctx context.Context) ([]place, error) {
	if s.isBare() {
		return []place{{app.Place{Root: s.endpoint.Caller.Store, Name: filepath.Base(s.endpoint.Caller.Store)}, bareID}}, nil
	}
	a, err := app.Open(s.endpoint.Caller)
	if err != nil {
		return nil, err
	}
	defer a.Close(ctx) // each place's warnings are on its own pages
	found, err := a.Places()
	places := make([]place, len(found))
	for i, p := range found {
		sum := sha256.Sum256([]byte(p.Root))
		if places[i] = (place{p, hex.EncodeToString(sum[:4])}); p.Global {
			places[i].ID = globalID
		}
	}
	return places, err
}

// visit is one request for a page, and what its template sees.
type visit struct {
	*http.Request
	server *Server

	Places   []place
	Place    place // the one that the address names, or else the first
	Section  string
	Title    string
	Warnings []string
	Bare     bool
	// Still pages are not fetched again when a store changes.
	Still bool
}

// Param returns one of the address's parameters.
func (v *visit) Param(name string) string { return v.URL.Query().Get(name) }

// PlaceSection is the page to show of another place.
func (v *visit) PlaceSection() string {
	if _, isList := listKinds()[v.Section]; isList || slices.Contains([]string{"sessions", "brief", "console"}, v.Section) {
		return v.Section
	}
	return "handoffs"
}

// with calls use with the App of a place, and keeps its warnings for the page.
func (v *visit) with(p place, use func(*app.App) error) error {
	open := app.OpenAt
	if v.Bare {
		open = func(c app.Caller, _ app.Place) (*app.App, error) { return app.Open(c) }
	}
	a, err := open(v.server.endpoint.Caller, p.Place)
	if err != nil {
		return err
	}
	err = use(a)
	for _, warning := range a.Close(v.Context()) {
		if text := app.Explain(warning); !slices.Contains(v.Warnings, text) {
			v.Warnings = append(v.Warnings, text)
		}
	}
	return err
}

var errNoPage = errors.New("there is no such page")

func (s *Server) visit(r *http.Request) (*visit, error) {
	places, err := s.places(r.Context())
	v := &visit{Request: r, server: s, Places: places, Bare: s.isBare()}
	if len(places) == 0 {
		return v, err
	} else if err != nil {
		v.Warnings = []string{app.Explain(err)}
	}
	id := r.PathValue("place")
	i := slices.IndexFunc(places, func(p place) bool { return id == "" || p.ID == id })
	if v.Place = places[max(i, 0)]; i < 0 {
		return v, errNoPage
	}
	return v, nil
}

// content is a page's template, and what that shows.
type content struct {
	template string
	data     any
}

// page makes a handler of a function that gathers a page.
func (s *Server) page(gather func(*visit) (content, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v, err := s.visit(r)
		var c content
		if err == nil {
			c, err = gather(v)
		}
		status := http.StatusOK
		if err != nil {
			v.Title, status = "This could not be read", http.StatusInternalServerError
			if errors.Is(err, errNoPage) || errors.Is(err, node.ErrUnknown) {
				v.Title, status = "Not found", http.StatusNotFound
			}
			c = content{"failure", failure{err.Error(), app.Hint(err)}}
		}
		s.render(w, status, v, c)
	}
}

type failure struct{ Cause, Hint string }

func missingPage(*visit) (content, error) { return content{}, errNoPage }

func (s *Server) render(w http.ResponseWriter, status int, v *visit, c content) {
	type frame struct {
		*visit
		Data any
		Main template.HTML
	}
	var main, whole bytes.Buffer
	err := s.pages.ExecuteTemplate(&main, c.template, frame{visit: v, Data: c.data})
	if err == nil {
		err = s.pages.ExecuteTemplate(&whole, "layout", frame{visit: v, Main: template.HTML(main.String())})
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = whole.WriteTo(w) // a reader that has left needs no more
}

// refusePage tells a browser how to get in. It has no style, since that needs the token too.
func (s *Server) refusePage(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(http.StatusUnauthorized)
	_ = s.pages.ExecuteTemplate(w, "locked", nil) // it has nothing to fill in
}

func (s *Server) parsePages() (*template.Template, error) {
	now := s.endpoint.Caller.Now
	return template.New("").Funcs(template.FuncMap{
		"ago":   func(t time.Time) string { return ago(t, now()) },
		"date":  func(t time.Time) string { return t.Local().Format("2 Jan 2006, 15:04") },
		"count": plain.Count,
		"line":  func(text string) string { return plain.Excerpt(secret.Hide(text), 600) },
		"text":  func(text string) string { return plain.Text(secret.Hide(text)) },
		"words": strings.Fields,
		"title": func(word string) string {
			return strings.ToUpper(word[:min(1, len(word))]) + strings.ReplaceAll(word[min(1, len(word)):], "_", " ")
		},
		"key":    key,
		"number": func(n int) string { return humanize.Comma(int64(n)) },
		"about":  func(kind, slug string) subject { return subject{kind, slug} },
	}).ParseFS(pageFiles, "pages/*.html")
}

// subject is the item that a form acts on.
type subject struct{ Kind, Slug string }

// key makes an element's id, by which it is known when the page is patched.
func key(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return "k" + hex.EncodeToString(sum[:6])
}

func ago(t, now time.Time) string {
	switch {
	case t.IsZero():
		return ""
	case t.Sub(now) >= time.Minute:
		return "in " + plain.Duration(t.Sub(now))
	case now.Sub(t) < time.Minute:
		return "just now"
	}
	return plain.Age(t, now) + " ago"
}
