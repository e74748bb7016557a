package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/handoff/document"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/query"
)

// entry is an item on its way into the graph.
type entry struct {
	Item
	text       string
	front      document.FrontMatter
	agent, adr string
	mode       document.Mode
	position   git.Position

	parents   []parent
	inherited []Ruling // already booked by the parents' chains
	rulings   []Ruling // for the entry to book

	authored   bool
	followsADR bool // --adr was given for a document that exists
	unwritten  bool // its file does not exist
	warn       func(error)
}

// exists reports whether the entry has turned out to be a node that the tier has already.
func (e *entry) exists() bool {
	return e.node != nil
}

// newEntry settles the tier, project and lane, and notes where the checkout stands.
func (s Service) newEntry(ctx context.Context, kind Kind, project, lane string) (*entry, error) {
	tier, err := s.Tiers.Writing(s.Global)
	if err != nil {
		return nil, err
	}
	e := &entry{Item: Item{Kind: kind, Project: s.project(project), Status: Open, Tier: tier.Name(), tier: tier}, warn: s.Warn}
	if kind == Handoff {
		e.Lane = s.lane(lane)
	}
	if repo := git.Find(s.Tiers.Dir); repo != nil {
		e.position = repo.Position(ctx)
	}
	return e, errors.Join(checkName("project", e.Project), checkName("lane", e.Lane))
}

func (s Service) project(given string) string {
	return cmp.Or(strings.TrimSpace(given), s.Tiers.Config.Project, filepath.Base(s.Tiers.Dir))
}

func (s Service) lane(given string) string {
	return cmp.Or(strings.TrimSpace(given), s.Lane, s.Tiers.Worktree)
}

func checkName(what, name string) error {
	const longest = 4096
	switch {
	case !utf8.ValidString(name):
		return fmt.Errorf("the %s is not valid UTF-8", what)
	case len(name) > longest:
		return fmt.Errorf("the %s is longer than %d bytes", what, longest)
	}
	return nil
}

func (e *entry) warnf(format string, args ...any) {
	e.warn(fmt.Errorf(format, args...))
}

// setText takes the document's text, and what the graph keeps of its content.
func (e *entry) setText(text string) {
	doc := document.Parse(text)
	e.text, e.front, e.NextStep = text, doc.Front, doc.FirstStep()
	e.agent, e.mode, e.adr = doc.Front.Agent, doc.Front.Mode, doc.Front.ADR
	if e.Kind == Handoff {
		written := doc.Rulings()
		rulings := rulingsFrom(written)
		e.rulings = append(e.rulings, rulings...)
		for i, ruling := range rulings {
			if ruling.Text != written[i] {
				e.warnf("'%s' is booked without what looks like a secret", plain.Excerpt(ruling.Text, 80))
			}
		}
		for _, text := range doc.MisplacedTags() {
			e.warnf("'%s' is not booked as a ruling: an entry must start with a plain [%s]", plain.Excerpt(text, 80), document.OperatorRuled)
		}
	}
}

func (e *entry) bindings() query.Bindings {
	name := e.Project
	if e.Kind == Fork {
		name = e.Slug
	}
	return query.Bindings{
		"kind": rdf.String(string(e.Kind)), "name": rdf.String(name), "project": rdf.String(e.Project),
		"lane": node.Optional(e.Lane), "doc": rdf.String(e.tier.Relative(e.Doc)), "text": node.Optional(e.text),
		"nextStep": node.Optional(e.NextStep), "agent": node.Optional(e.agent), "mode": node.Optional(string(e.mode)),
		"adr": node.Optional(e.adr), "branch": node.Optional(e.position.Branch), "head": node.Optional(e.position.Head),
		"created": node.Instant(e.created),
	}
}
