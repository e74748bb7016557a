// Package web is the front of base serve: a board for people, and the SPARQL
// endpoint. Call [Listen], then [Server.Serve].
//
// Pages are templates under pages/, rendered from one call of [app.App] each.
// assets/board.js fetches a page again when a store changes, and patches it in.
package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"html/template"
	"log"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/base/base/internal/web/endpoint"
)

// The limits on a connection. A body's and a query's are the endpoint's.
const (
	maxHeaders    = 64 << 10
	headerTimeout = 10 * time.Second
	idleTimeout   = 2 * time.Minute
)

// Options is what a server is started with.
type Options struct {
	endpoint.Endpoint
	Port  int    // 0 picks one
	Token string // by default a random one
}

// Server is listening on loopback.
type Server struct {
	endpoint endpoint.Endpoint
	listener net.Listener
	guard    *guard
	pages    *template.Template
	undos    undos
}

// Listen takes a port, and serves nothing yet.
func Listen(ctx context.Context, o Options) (*Server, error) {
	s := &Server{endpoint: o.Endpoint}
	var err error
	if s.pages, err = s.parsePages(); err != nil {
		return nil, err
	}
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(o.Port))); err != nil {
		return nil, err
	}
	_, port, _ := net.SplitHostPort(s.listener.Addr().String()) // it is a TCP address
	s.guard = newGuard(port, cmp.Or(o.Token, rand.Text()))
	return s, nil
}

// Address is where a server is, and what lets one in.
type Address struct {
	URL      string `json:"url"` // of the board, with the token
	Endpoint string `json:"endpoint"`
	Token    string `json:"token"`
}

// Address returns the server's.
func (s *Server) Address() Address {
	return Address{s.link(s.guard.token), "http://" + s.listener.Addr().String() + "/sparql", s.guard.token}
}

// OneTimeURL is a link for a browser's command line, which other users can read.
func (s *Server) OneTimeURL() string { return s.link(s.guard.ticket) }

func (s *Server) link(token string) string {
	return "http://" + s.listener.Addr().String() + "/?token=" + url.QueryEscape(token)
}

// Serve answers requests until ctx ends, and then lets those that are writing finish.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler: s.guard.around(s.routes(), s.refusePage), BaseContext: func(net.Listener) context.Context { return ctx },
		MaxHeaderBytes: maxHeaders, ReadHeaderTimeout: headerTimeout, ReadTimeout: s.endpoint.Timeout + headerTimeout, IdleTimeout: idleTimeout,
		ErrorLog: log.New(s.endpoint.Caller.Log, "", 0), DisableGeneralOptionsHandler: true,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(s.listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	finishing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
	defer cancel()
	if server.Shutdown(finishing) != nil {
		return server.Close()
	}
	return nil
}

//go:embed assets/*.css assets/*.js assets/*.svg
var assets embed.FS

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for _, path := range []string{"/sparql", "/sparql/{$}"} {
		mux.HandleFunc(path, s.endpoint.SPARQL)
	}
	for _, path := range []string{endpoint.StorePath, endpoint.StorePath + "/"} {
		mux.HandleFunc(path, s.endpoint.Store)
	}
	mux.Handle("GET /assets/{file}", http.FileServerFS(assets))
	mux.HandleFunc("GET /w/{place}/console", s.page(consolePage))
	mux.HandleFunc("GET /w/{place}/download", s.download)
	mux.HandleFunc("/", s.page(missingPage))
	if s.isBare() {
		mux.Handle("GET /{$}", http.RedirectHandler("/w/"+bareID+"/console", http.StatusSeeOther))
		return mux
	}
	mux.HandleFunc("GET /{$}", s.page(attentionPage))
	mux.HandleFunc("GET /search", s.page(searchPage))
	mux.HandleFunc("GET /events", s.events)
	mux.HandleFunc("GET /w/{place}/{list}", s.page(listPage))
	mux.HandleFunc("GET /w/{place}/item", s.page(itemPage))
	mux.HandleFunc("GET /w/{place}/brief", s.page(briefPage))
	mux.HandleFunc("GET /w/{place}/sessions", s.page(sessionsPage))
	mux.HandleFunc("POST /w/{place}/do", s.act)
	return mux
}

func (s *Server) isBare() bool { return s.endpoint.Caller.Store != "" }
