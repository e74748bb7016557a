package web

import (
	"crypto/rand"
	"crypto/subtle"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/base/base/internal/web/endpoint"
)

// contentPolicy lets a page load only the server's own files, and run nothing that a document brings.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

// guard decides who gets in. Loopback is no boundary: other users of the machine
// can reach it, and so can any page in the user's browser.
type guard struct {
	port   string
	token  string
	cookie string // its value, so that the token is not sent to this host's other ports
	ticket string // stands for the token in one link, once
	spent  atomic.Bool
}

func newGuard(port, token string) *guard {
	return &guard{port: port, token: token, cookie: rand.Text(), ticket: rand.Text()}
}

func same(given, secret string) bool {
	return subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func (g *guard) cookieName() string { return "base-" + g.port }

func (g *guard) around(next http.Handler, refusePage func(http.ResponseWriter)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range map[string]string{
			"Content-Security-Policy": contentPolicy, "X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin",
			"Cross-Origin-Resource-Policy": "same-origin", "Cross-Origin-Opener-Policy": "same-origin", "Cache-Control": "no-store",
		} {
			w.Header().Set(name, value)
		}
		isProtocol := strings.HasPrefix(r.URL.Path, "/sparql") || strings.HasPrefix(r.URL.Path, endpoint.StorePath)
		switch {
		case !slices.Contains([]string{"127.0.0.1:" + g.port, "localhost:" + g.port}, strings.ToLower(r.Host)):
			http.Error(w, "this server answers only to 127.0.0.1 and localhost", http.StatusForbidden)
		case isForeign(r):
			http.Error(w, "no other origin may use this server", http.StatusForbidden)
		case !isProtocol && r.Method == http.MethodGet && g.isLink(r):
			g.tradeForCookie(w, r)
		case g.hasToken(r) || g.hasCookie(r):
			next.ServeHTTP(w, r)
		case isProtocol:
			w.Header()["Www-Authenticate"] = []string{`Bearer realm="base"`, `Basic realm="base"`}
			http.Error(w, "send the token that base serve printed, as a Bearer token or as the password", http.StatusUnauthorized)
		default:
			w.Header().Set("Www-Authenticate", `Bearer realm="base"`)
			refusePage(w)
		}
	})
}

// isForeign reports whether another origin's page made the request. Following
// the printed link from one is fine, since that has the token and reads nothing back.
func isForeign(r *http.Request) bool {
	origin, site := r.Header.Get("Origin"), r.Header.Get("Sec-Fetch-Site")
	followed := r.Method == http.MethodGet && r.Header.Get("Sec-Fetch-Dest") == "document" && !strings.HasPrefix(r.URL.Path, "/sparql")
	return origin != "" && !strings.EqualFold(origin, "http://"+r.Host) || (site == "cross-site" || site == "same-site") && !followed
}

func (g *guard) hasToken(r *http.Request) bool {
	if _, password, ok := r.BasicAuth(); ok {
		return same(password, g.token)
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && same(strings.TrimSpace(token), g.token)
}

// hasCookie takes a write only from a browser that says where the request is from.
func (g *guard) hasCookie(r *http.Request) bool {
	reads := r.Method == http.MethodGet || r.Method == http.MethodHead
	return (reads || r.Header.Get("Origin") != "") &&
		slices.ContainsFunc(r.CookiesNamed(g.cookieName()), func(c *http.Cookie) bool { return same(c.Value, g.cookie) })
}

func (g *guard) isLink(r *http.Request) bool {
	token := r.URL.Query().Get("token")
	return same(token, g.token) || same(token, g.ticket) && !g.spent.Swap(true)
}

// tradeForCookie sends the browser to the same page without the token in its address.
func (g *guard) tradeForCookie(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{Name: g.cookieName(), Value: g.cookie, Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
	rest := r.URL.Query()
	rest.Del("token")
	bare := url.URL{Path: path.Clean("/" + strings.ReplaceAll(r.URL.Path, `\`, "/")), RawQuery: rest.Encode()}
	http.Redirect(w, r, bare.String(), http.StatusSeeOther)
}
