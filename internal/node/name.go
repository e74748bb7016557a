package node

import (
	"errors"
	"fmt"
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers/ops"
)

// IRI names the node of a kind ("handoff", "note") that has a slug. The slug may
// be any text: what an IRI cannot hold is percent-encoded.
func IRI(kind, slug string) rdf.Term {
	var iri strings.Builder
	iri.WriteString(ops.Namespace + kind + "/")
	for slug != "" {
		r, size := utf8.DecodeRuneInString(slug)
		if fitsIRI(r) {
			iri.WriteRune(r)
		} else {
			for _, b := range []byte(slug[:size]) {
				fmt.Fprintf(&iri, "%%%02X", b)
			}
		}
		slug = slug[size:]
	}
	return rdf.IRI(iri.String())
}

func fitsIRI(r rune) bool {
	if r < utf8.RuneSelf {
		return r > ' ' && r != 0x7F && !strings.ContainsRune("\"#%<>[\\]^`{|}", r)
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S) && r != utf8.RuneError && r != '\uFFFC' && r < 0xE0000
}

// Slug is the inverse of [IRI]. A node that was named some other way gets the
// last part of its name.
func Slug(kind string, iri rdf.Term) string {
	slug, ours := strings.CutPrefix(iri.Value(), ops.Namespace+kind+"/")
	if !ours {
		slug = strings.TrimRight(slug, "/#")
		slug = slug[strings.LastIndexAny(slug, "/#")+1:]
	}
	if decoded, err := url.PathUnescape(slug); err == nil {
		return decoded
	}
	return slug
}

// SameSlug reports whether two slugs are one, however their accents were typed.
func SameSlug(a, b string) bool { return a == b || norm.NFC.String(a) == norm.NFC.String(b) }

// ErrUnknown is the cause of every error from [Unknown].
var ErrUnknown = errors.New("no such")

// Unknown reports a slug that no node of the kind has. Its hint gives the near matches among known.
func Unknown(kind, slug string, known []string) error {
	return plain.WithHint(NoSuch.Errorf(Ref{Kind: kind}, "%w %s: '%s'", ErrUnknown, kind, slug), plain.DidYouMean(slug, known))
}

// RepositoryLabel goes before a ruling or a note that came with a cloned repository.
const RepositoryLabel = "[the repository's, not the operator's] "
