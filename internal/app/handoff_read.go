package app

import (
	"context"
	"strings"

	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/text/plain"
)

// ItemListing asks for a list of handoffs or forks.
type ItemListing struct {
	Listing
	Aged
	Project string  `json:"project,omitempty"`
	Lane    *string `json:"lane,omitempty"`
	ADR     string  `json:"-"`
}

// List returns the open items, then the snoozed, then the archived, each newest first.
func (i Items) List(ctx context.Context, r ItemListing) ([]handoff.Item, error) {
	cutoff, err := ago(r.OlderThan, i.app.Now())
	if err != nil {
		return nil, err
	}
	items, err := i.app.handoffs().List(ctx, handoff.Filter{Kind: i.kind, Project: r.Project, Lane: r.Lane, Before: cutoff, ADR: r.ADR, All: r.All})
	i.app.handoffs().Entitle(ctx, items)
	return items, err
}

// Showing asks for an item's document.
type Showing struct {
	One
	Stored bool `json:"stored,omitempty" jsonschema:"as registered, not the file"`
}

// Show returns an item's document.
func (i Items) Show(ctx context.Context, r Showing) (*handoff.Shown, error) {
	return i.app.handoffs().Show(ctx, i.kind, r.Slug, r.Stored)
}

// BothTexts returns a document to be read. If its file has changed since it was
// registered, that is both texts, each under a line that says which it is.
func BothTexts(s *handoff.Shown) string {
	if !s.Changed {
		return s.Text
	}
	file := "--- the file as it is now, which differs from what was registered ---\n" + strings.TrimSpace(either(s.Stored, s.FileText, s.Text)) + "\n"
	registered := "--- the text as it was registered, on " + s.CreatedAt.Local().Format("2006-01-02 15:04") + " ---\n" +
		strings.TrimSpace(either(s.Stored, s.Text, s.RegisteredText)) + "\n"
	return either(s.Stored, registered+"\n"+file, file+"\n"+registered)
}

// Choice names an item, or else leaves it to the project.
type Choice struct {
	Slug    string `json:"slug,omitempty"`
	Project string `json:"project,omitempty"`
	ADR     string `json:"-"`
}

// History returns an item's chain, or every chain of a project.
func (i Items) History(ctx context.Context, r Choice) ([]handoff.Link, error) {
	return i.app.handoffs().History(ctx, i.kind, r.Slug, r.Project)
}

// Resume returns what a session needs to pick a handoff up. It changes nothing.
func (a *App) Resume(ctx context.Context, r Choice) (*handoff.Resumption, error) {
	return a.handoffs().Resume(ctx, r.Slug, handoff.Filter{Project: r.Project, ADR: r.ADR})
}

// ResumeFork is Resume for a fork.
func (a *App) ResumeFork(ctx context.Context, r One) (*handoff.Resumption, error) {
	if r.Slug == "" {
		return nil, Usagef("give a fork's slug")
	}
	return a.handoffs().Resume(ctx, r.Slug, handoff.Filter{Kind: handoff.Fork})
}

// RulingListing asks for a list of rulings.
type RulingListing struct {
	Search string `json:"search,omitempty"`
	Limit  int    `json:"limit,omitempty"`
}

// ListRulings returns the operator's rulings, oldest first.
func (a *App) ListRulings(ctx context.Context, r RulingListing) ([]handoff.Ruling, error) {
	return a.handoffs().Rulings(ctx, r.Search, r.Limit)
}

// Text is a request that is one text.
type Text struct {
	Text string `json:"text"`
}

// Retract withdraws the ruling that has some words.
func (a *App) Retract(ctx context.Context, r Text) (Said[handoff.Ruling], error) {
	ruling, err := a.handoffs().Retract(ctx, r.Text)
	return said(ruling, "Ruling retracted: %s", ruling.Text), err
}

// Validation asks for the gate to be run on documents.
type Validation struct {
	Files      []string `json:"files"`
	NoEvidence bool     `json:"-"`
}

// ValidateHandoffs checks documents as a create does, and registers nothing.
func (a *App) ValidateHandoffs(ctx context.Context, r Validation) ([]handoff.Verdict, error) {
	return a.handoffs().Validate(ctx, r.Files, !r.NoEvidence), ctx.Err()
}

// HandoffFolder names a folder of gzkit's.
type HandoffFolder struct {
	Dir     string `json:"dir"`
	Project string `json:"project,omitempty"`
}

// ImportHandoffs takes in a folder as a project's history.
func (a *App) ImportHandoffs(ctx context.Context, r HandoffFolder) (s Said[*handoff.Imported], err error) {
	in, err := a.handoffs().Import(ctx, r.Dir, r.Project)
	if err != nil {
		return s, err
	}
	s = said(in, "Imported %s and %s for '%s' (%d already there)", plain.Count(len(in.Handoffs), "handoff"), plain.Count(in.Rulings, "ruling"), in.Project, in.Present)
	if in.Opened != "" {
		s.say("open: %s", in.Opened)
	}
	s.sayEach("archived", in.Archived)
	return s, nil
}
