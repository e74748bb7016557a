package adopt

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/internal/tiers/outbox"
)

// Source is one of the original's graph.nq files.
type Source struct {
	Path string
	// Namespace is what the file has in the place of ops:. Its IRIs are moved to ops:.
	Namespace string
	// Tier keeps the file's blank nodes apart from the other tier's.
	Tier string
}

const (
	maxExamples       = 3
	quadsBetweenPolls = 4096
)

// reader makes passes over an open Source.
type reader struct {
	Source
	file     io.ReadSeeker
	badLines int
	examples []string
}

// each calls visit with every good quad of the file, and counts the bad lines.
func (r *reader) each(ctx context.Context, visit func(rdf.Quad) error) error {
	if _, err := r.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	r.badLines, r.examples = 0, nil
	options := syntax.Options{Name: r.Path, Lenient: true, OnBadLine: func(bad *syntax.Error) {
		if r.badLines++; len(r.examples) < maxExamples {
			r.examples = append(r.examples, fmt.Sprintf("line %d: %s", bad.Line, bad.Message))
		}
	}}
	seen := 0
	for quad, err := range syntax.Read(r.file, syntax.NQuads, options) {
		if seen++; err == nil && seen%quadsBetweenPolls == 0 {
			err = ctx.Err()
		}
		if err == nil && quad.Subject.Value() != memorySubject && quad.Subject.Value() != outbox.Subject { // as in a file made by base export
			err = visit(rdf.Quad{Subject: r.own(quad.Subject), Predicate: r.own(quad.Predicate), Object: r.own(quad.Object), Graph: r.own(quad.Graph)})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// own returns the term that the store has for one of the file's.
func (r *reader) own(term rdf.Term) rdf.Term {
	switch {
	case term.Kind() == rdf.KindTriple:
		s, p, o := term.Triple()
		return rdf.Triple(r.own(s), r.own(p), r.own(o))
	case term.Kind() == rdf.KindBlank:
		return rdf.Blank(r.Tier + "-" + term.Value())
	case term.Kind() == rdf.KindIRI && r.Namespace != ops.Namespace:
		if name, ok := strings.CutPrefix(term.Value(), r.Namespace); ok && !strings.HasPrefix(term.Value(), ops.Namespace) {
			return ops.IRI(name)
		}
	}
	return term
}

// fingerprints returns the fingerprint of each of the file's nodes, by key, and
// the number of distinct quads. It also fills batch, unless that is nil.
func (r *reader) fingerprints(ctx context.Context, batch *graph.Batch) (map[fingerprint]fingerprint, int, error) {
	type hashedQuad struct{ key, mark fingerprint }
	var quads []hashedQuad
	var h hasher
	err := r.each(ctx, func(quad rdf.Quad) error {
		quads = append(quads, hashedQuad{keyOf(quad.Subject), h.quad(quad)})
		if batch == nil {
			return nil
		}
		return batch.Add(quad)
	})
	if err != nil {
		return nil, 0, err
	}
	slices.SortFunc(quads, func(a, b hashedQuad) int { return cmp.Compare(a.mark, b.mark) })
	quads = slices.Compact(quads) // a repeated line is one quad
	prints := make(map[fingerprint]fingerprint)
	for _, quad := range quads {
		prints[quad.key] ^= quad.mark
	}
	return prints, len(quads), nil
}
