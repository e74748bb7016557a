// Package note keeps notes: a line or two that later sessions should know.
// Start with [Service], or with [Put] inside a transaction of your own.
package note

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

//go:embed *.rq *.ru
var sparql embed.FS

var statements = node.Statements{Files: &sparql}

var nodeKind = node.Kind{Name: "note", Class: "Note"}

// Kind says what a note is for. An adopted note may have any other.
type Kind string

// Follow-ups and questions recur at session start until they are resolved.
const (
	Followup   Kind = "followup"
	Question   Kind = "question"
	Insight    Kind = "insight"
	Correction Kind = "correction"
	Decision   Kind = "decision"
)

// ParseKind reads a kind's name. The empty one is Insight.
func ParseKind(name string) (Kind, error) {
	kind := cmp.Or(Kind(strings.ReplaceAll(strings.ToLower(name), "-", "")), Insight)
	if !slices.Contains([]Kind{Followup, Question, Insight, Correction, Decision}, kind) {
		return "", fmt.Errorf("unknown kind %s: use followup, question, insight, correction or decision", plain.Quote(name))
	}
	return kind, nil
}

const active = "active"

// Note is one note in one tier.
type Note struct {
	Slug      string    `json:"slug"`
	Text      string    `json:"text"`
	Kind      Kind      `json:"kind"`
	Status    string    `json:"status"` // active, resolved or superseded
	Tier      string    `json:"tier"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
}

// Put adds a note to a tier, or reopens the one that has the same text.
func Put(ctx context.Context, tier *tiers.Tier, tx *graph.Tx, text string, kind Kind, now time.Time) (rdf.Term, error) {
	b := query.Bindings{"text": rdf.String(text)}
	same, err := statements.Select(ctx, "with-text.rq", b, tx)
	if err != nil {
		return rdf.Term{}, err
	}
	b["graph"], b["kind"], b["now"] = tier.Graph(), rdf.String(string(kind)), node.Time(now)
	if len(same) > 0 {
		b["node"] = same[0].Get("node")
	} else {
		b["created"] = node.Instant(now)
		if b["node"], err = nodeKind.NewIRI(ctx, tx, text); err != nil {
			return rdf.Term{}, err
		}
	}
	return b["node"], statements.Update(ctx, "add.ru", b, tx)
}

// Service runs the note verbs.
type Service struct {
	Tiers  *tiers.Set
	Global bool
	Now    time.Time
}

// Change is the note that a verb acted on.
type Change struct {
	Slug   string `json:"slug"`
	Status string `json:"status"`
	Tier   string `json:"tier"`
	lines  []string
}

// Lines says what was done.
func (c *Change) Lines() []string { return c.lines }

// Add is Put on the tier being written.
func (s Service) Add(ctx context.Context, text string, kind Kind) (*Change, error) {
	if text = strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD")); plain.Line(text) == "" {
		return nil, errors.New("a note needs some text")
	}
	tier, err := s.Tiers.Writing(s.Global)
	if err != nil {
		return nil, err
	}
	var iri rdf.Term
	err = tier.Update(ctx, func(tx *graph.Tx) (err error) {
		iri, err = Put(ctx, tier, tx, text, kind, s.Now)
		return err
	})
	if err != nil {
		return nil, err
	}
	slug := node.Slug(nodeKind.Name, iri)
	return &Change{slug, active, tier.Name(), []string{fmt.Sprintf("Note added as %s (slug: %s)", kind, slug)}}, nil
}

// Resolve stops a note surfacing, and keeps it.
func (s Service) Resolve(ctx context.Context, slug string) (*Change, error) {
	place, err := nodeKind.Change(ctx, s.Tiers.Reading(s.Global), slug, func(p node.Place, tx *graph.Tx) error {
		return statements.Update(ctx, "resolve.ru", query.Bindings{"node": p.IRI, "graph": p.Tier.Graph(), "now": node.Time(s.Now)}, tx)
	})
	if err != nil {
		return nil, err
	}
	return &Change{slug, "resolved", place.Tier.Name(), place.Lines(fmt.Sprintf("Note '%s' resolved", slug))}, nil
}

// List returns the active notes, or all of them, newest first. A kind narrows
// it unless it is "". If one tier cannot be read, it returns the other's with the error.
func (s Service) List(ctx context.Context, kind Kind, all bool) ([]Note, error) {
	var notes []Note
	var fault error
	for _, tier := range s.Tiers.Reading(s.Global) {
		err := tier.View(ctx, func(tx *graph.Tx) error {
			nodes, err := statements.Nodes(ctx, "list.rq", nil, tx)
			for _, n := range nodes {
				if note := decode(n, tier); (all || note.Status == active) && (kind == "" || kind == note.Kind) {
					notes = append(notes, note)
				}
			}
			return err
		})
		fault = cmp.Or(fault, err)
	}
	slices.SortStableFunc(notes, func(a, b Note) int {
		return cmp.Or(b.CreatedAt.Compare(a.CreatedAt), cmp.Compare(a.Slug, b.Slug))
	})
	return notes, fault
}

func decode(n *node.Node, tier *tiers.Tier) Note {
	note := Note{
		Slug: node.Slug(nodeKind.Name, n.IRI), Text: strings.Join(n.Texts("noteText"), "\n"),
		Kind: cmp.Or(Kind(n.Text("noteType")), Insight), Status: cmp.Or(n.Text("status"), active),
		Tier: tier.Name(), CreatedAt: n.Earliest("createdAt"),
	}
	if n.Text("supersededBy") != "" { // the original did not always set the status too
		note.Status = "superseded"
	}
	return note
}
