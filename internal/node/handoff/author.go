package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node/handoff/document"
	"github.com/base/base/internal/node/handoff/issue"
	"github.com/base/base/internal/text/plain"
)

// Draft asks for a handoff's document to be written and registered. The slug
// and the seven sections are required.
type Draft struct {
	Slug          string
	Project, Lane string
	Sections      map[document.Section]string
	NextStep      string   // by default the first of that section
	Settled       []string // rulings to add to those carried, one a line

	Agent     string        // by default the caller's, or else "unknown"
	Mode      document.Mode // by default CREATE
	Branch    string        // by default the current one
	ADR, OBPI string
	SessionID string

	Links
}

// Author checks a draft, writes its document and registers that. When it
// refuses, the error joins every violation and nothing has been written.
func (s Service) Author(ctx context.Context, draft Draft) (*Change, error) {
	e, err := s.newEntry(ctx, Handoff, draft.Project, draft.Lane)
	if err != nil {
		return nil, err
	}
	a := &author{entry: e, slug: plain.Name(draft.Slug), sections: maps.Clone(draft.Sections)}
	a.describe(draft, s.Agent, s.Now())
	if a.dir, err = e.tier.HandoffDir(); err != nil {
		return nil, plain.WithHint(fmt.Errorf("cannot write handoffs to handoff.dir: %w", err), "set it to a folder inside the workspace")
	}
	parents, linkErr := s.namedParents(ctx, e, draft.ContinuesFrom)
	if err := errors.Join(a.check(s.evidence(ctx)), linkErr); err != nil {
		return nil, plain.WithHint(err, cmp.Or(plain.HintOf(linkErr), refusalHint(err)))
	}
	tracker := issue.NewTracker(s.Tiers.Dir)
	for _, name := range []document.Section{document.NextSteps, document.Pending} {
		a.sections[name] = document.MarkSettled(a.sections[name], func(number string) bool { return tracker.State(ctx, number) == issue.Settled })
	}
	change, err := s.commit(ctx, e, func(t transaction, open []Item) error {
		if err := s.inherit(ctx, t, e, parents, open); err != nil {
			return err
		}
		return a.writeDocument(ctx, t)
	})
	if err != nil && a.written {
		return nil, errors.Join(err, s.withdraw(ctx, a.entry))
	}
	return change, err
}

func refusalHint(refusal error) string {
	hint := "the handoff was refused and nothing was written; mend all of the above and run it again"
	if strings.Contains(refusal.Error(), document.UnknownPath) {
		hint += " (git add a new file; write what is no path without backticks)"
	}
	return hint
}

// withdraw removes the document of a create that failed. A commit can fail after
// it has taken effect, so the file stays unless its node is known to be absent.
func (s Service) withdraw(ctx context.Context, e *entry) error {
	ctx, registered := context.WithoutCancel(ctx), false
	err := s.view(ctx, e.tier, func(t transaction) (err error) {
		_, registered, err = t.item(ctx, e.iri())
		return err
	})
	if err != nil || registered {
		return fmt.Errorf("the document %s was kept", e.Doc)
	}
	return os.Remove(e.Doc)
}

// author is an entry whose document is yet to be written.
type author struct {
	*entry
	slug     string // without the stamp
	dir      string
	sections map[document.Section]string
	settled  []string // as given, for the gate
	written  bool
}

func (a *author) describe(draft Draft, agent string, now time.Time) {
	a.authored, a.adr, a.followsADR, a.links, a.NextStep = true, draft.ADR, draft.ADR != "", draft.Links, draft.NextStep
	a.position.Branch = cmp.Or(draft.Branch, a.position.Branch)
	a.front = document.FrontMatter{
		Mode: cmp.Or(draft.Mode, document.Create), ADR: draft.ADR, OBPI: draft.OBPI, SessionID: draft.SessionID,
		Branch: cmp.Or(a.position.Branch, "unknown"), Timestamp: now,
		Agent: cmp.Or(strings.TrimSpace(draft.Agent), agent, "unknown"),
	}
	for _, text := range draft.Settled {
		a.settled = append(a.settled, document.SplitRulings(text)...)
	}
	a.rulings = rulingsFrom(a.settled)
}

// check gates what the draft says. Rulings that it will inherit are settled
// already, and cannot be mended from here.
func (a *author) check(known func(path string) bool) error {
	text := document.Render(a.front, a.sections, nil) + document.RenderRulings(a.settled)
	switch {
	case len(text) > documentLimit:
		return fmt.Errorf("the document would be larger than %d MiB", documentLimit>>20)
	case !utf8.ValidString(text) || strings.ContainsRune(text, 0):
		return errors.New("a section is not valid UTF-8 text")
	}
	faults := []error{checkFileSlug(a.slug)}
	for _, violation := range document.Check(text, known) {
		faults = append(faults, errors.New(violation))
	}
	return errors.Join(faults...)
}

// checkFileSlug wants a slug that can be part of a file's name on every system.
func checkFileSlug(slug string) error {
	const longest, forbidden = 200, `/\:*?"<>|`
	switch {
	case slug == "":
		return errors.New("the slug is empty")
	case len(slug) > longest:
		return fmt.Errorf("the slug is longer than %d bytes", longest)
	case plain.HasControl(slug) || strings.ContainsAny(slug, forbidden):
		return fmt.Errorf("the slug names a file, so it cannot hold a control character or any of %s", forbidden)
	}
	return nil
}

// writeDocument runs before the commit, so that a kill cannot leave a node
// without its document. If the name is taken it tries the next second's.
func (a *author) writeDocument(ctx context.Context, t transaction) error {
	for _, p := range a.parents {
		a.front.ContinuesFrom = append(a.front.ContinuesFrom, p.reference(a.entry, a.dir))
	}
	listed := operatorsTexts(without(slices.Concat(a.inherited, a.rulings), nil))
	for a.front.Timestamp = t.now.UTC(); ; a.front.Timestamp = a.front.Timestamp.Add(time.Second) {
		a.Slug = a.front.Timestamp.Format(stampLayout) + a.slug
		a.Doc = filepath.Join(a.dir, a.Slug+".md")
		_, taken, err := t.holder(ctx, a.Slug)
		if err != nil {
			return err
		}
		if taken {
			continue
		}
		text := document.Render(a.front, a.sections, listed)
		if err := files.Create(a.Doc, []byte(text), 0o666); errors.Is(err, fs.ErrExist) {
			continue
		} else if err != nil {
			return fmt.Errorf("cannot write the document: %w", err)
		}
		a.written = true
		a.setText(text)
		return nil
	}
}
