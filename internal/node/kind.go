package node

import (
	"context"
	"embed"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/ops"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

//go:embed of-class.rq taken.rq
var kindFiles embed.FS

var kindStatements = Statements{Files: &kindFiles}

// Kind is a class of nodes whose slugs are made from their text.
type Kind struct {
	Name  string // in IRIs and messages: "reminder"
	Class string // the ops: class: "Reminder"
}

// NewIRI returns an IRI for a new node with this text. Where the plain slug is
// empty or taken, as for "C++" after "C#", a checksum of the text ends it.
func (k Kind) NewIRI(ctx context.Context, tx *graph.Tx, text string) (rdf.Term, error) {
	stem := ops.Slugify(text)
	for slug, sum := stem, uint32(0); ; {
		if slug != "" {
			iri := IRI(k.Name, slug)
			if rows, err := kindStatements.Select(ctx, "taken.rq", query.Bindings{"node": iri}, tx); len(rows) == 0 {
				return iri, err
			}
		}
		sum = crc32.Update(sum+1, crc32.IEEETable, []byte(text))
		slug = strings.TrimPrefix(fmt.Sprintf("%s-%06x", stem, sum>>8), "-")
	}
}

// Place is where a slug was found.
type Place struct {
	Tier       *tiers.Tier
	IRI        rdf.Term
	AlsoGlobal bool // the global tier holds the slug too
}

// Lines reports a change made there: what was done, and in which tier.
func (p Place) Lines(done string) []string {
	lines := []string{fmt.Sprintf("%s (%s tier)", done, p.Tier.Name())}
	if p.AlsoGlobal {
		lines = append(lines, "The global tier has this slug too, and was left alone: add -g to change that one.")
	}
	return lines
}

// Change runs change in a write transaction on the first of the tiers that
// holds a slug. If none does, the error is Unknown's.
func (k Kind) Change(ctx context.Context, reading []*tiers.Tier, slug string, change func(Place, *graph.Tx) error) (Place, error) {
	var place Place
	var known []string
	for _, tier := range reading {
		err := tier.View(ctx, func(tx *graph.Tx) error {
			iri, slugs, err := k.find(ctx, tx, slug)
			known = append(known, slugs...)
			if place.Tier != nil {
				place.AlsoGlobal = !iri.IsZero()
			} else if !iri.IsZero() {
				place = Place{Tier: tier, IRI: iri}
			}
			return err
		})
		if err != nil && place.Tier == nil { // a fault in a later tier is no reason to refuse
			return place, err
		}
	}
	if place.Tier == nil {
		return place, Unknown(k.Name, slug, known)
	}
	return place, place.Tier.Update(ctx, func(tx *graph.Tx) error {
		iri, slugs, err := k.find(ctx, tx, slug)
		if err != nil {
			return err
		}
		if iri.IsZero() { // removed since the look above
			return Unknown(k.Name, slug, slugs)
		}
		return change(place, tx)
	})
}

func (k Kind) find(ctx context.Context, tx *graph.Tx, slug string) (iri rdf.Term, slugs []string, err error) {
	rows, err := kindStatements.Select(ctx, "of-class.rq", query.Bindings{"class": ops.IRI(k.Class)}, tx)
	for _, row := range rows {
		slugs = append(slugs, Slug(k.Name, row.Get("node")))
	}
	if i := slices.Index(slugs, slug); i >= 0 {
		iri = rows[i].Get("node")
	}
	return iri, slugs, err
}
