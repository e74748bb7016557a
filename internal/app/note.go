package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/note"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// NewNote asks for a note.
type NewNote struct {
	Text string `json:"text"`
	Kind string `json:"kind,omitempty" jsonschema:"followup, question, insight (default), correction or decision"`
}

// NoteChange is the note that a verb acted on.
type NoteChange struct {
	Slug   string    `json:"slug"`
	Kind   note.Kind `json:"kind,omitempty"` // of one that was added
	Status string    `json:"status"`
	Tier   string    `json:"tier"`
	Answer string    `json:"answer,omitempty"`
}

// AddNote adds a note, or reopens the one with the same text.
func (a *App) AddNote(ctx context.Context, r NewNote) (s Said[NoteChange], err error) {
	kind, err := note.ParseKind(r.Kind)
	if err != nil {
		return s, UsageError{err}
	}
	if err := a.storable(&r.Text); err != nil {
		return s, err
	}
	if r.Text = plain.Name(plain.Valid(r.Text)); plain.Line(r.Text) == "" {
		return s, errors.New("a note needs some text")
	}
	err = a.write(ctx, func(tier *tiers.Tier, tx *graph.Tx) error {
		iri, kind, err := note.Put(ctx, tier, tx, r.Text, kind, a.Now())
		slug := node.Slug(note.Nodes.Name, iri)
		s = said(NoteChange{Slug: slug, Kind: kind, Status: note.Active, Tier: tier.Name()}, "Note added as %s (slug: %s)", kind, slug)
		return err
	})
	return s, err
}

// Resolution asks for notes to be closed.
type Resolution struct {
	Targets
	Answer string `json:"answer,omitempty"`
}

// ResolveNote stops notes surfacing, and keeps them with any answer.
func (a *App) ResolveNote(ctx context.Context, r Resolution) (s Said[Several[NoteChange]], err error) {
	slugs, err := r.all()
	if err = cmp.Or(err, a.storable(&r.Answer)); err != nil {
		return s, err
	}
	answer := plain.Trimmed(r.Answer)
	var each []Said[NoteChange]
	err = note.Nodes.Change(ctx, a.reading(), slugs, func(p node.Place, tx *graph.Tx) error {
		one := Said[NoteChange]{Value: NoteChange{Slug: p.Slug, Status: note.Resolved, Tier: p.Tier.Name(), Answer: answer}}
		one.sayAt(p, "Note '%s' resolved", p.Slug)
		each = append(each, one)
		return note.Resolve(ctx, p, tx, answer, a.Now())
	})
	return gather(slugs, each), err
}

// NoteListing asks for a list of notes.
type NoteListing struct {
	Listing
	Aged
	Kind string `json:"kind,omitempty"`
}

// ListNotes returns notes, newest first. Like every list, it returns those of
// one tier along with the error if the other cannot be read.
func (a *App) ListNotes(ctx context.Context, r NoteListing) ([]note.Note, error) {
	kind, err := note.ParseKind(r.Kind)
	if err != nil { // an adopted note may be of any kind
		kind = note.Kind(strings.ToLower(r.Kind))
	}
	cutoff, err := ago(r.OlderThan, a.Now())
	if err != nil {
		return nil, err
	}
	notes, err := node.List(ctx, a.reading(), note.Read)
	notes = slices.DeleteFunc(notes, func(n note.Note) bool {
		return !r.All && n.Status != note.Active || kind != "" && n.Kind != kind || isNewer(n.CreatedAt, cutoff)
	})
	slices.SortStableFunc(notes, note.NewestFirst)
	return notes, err
}
