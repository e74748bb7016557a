package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
	text     string
	front    document.FrontMatter
	session  string
	adr      string
	here     Here
	mode     document.Mode
	position git.Position

	parents   []parent
	inherited []Ruling // already booked by the parents' chains
	rulings   []Ruling // for the entry to book

	authored   bool
	followsADR bool // the ADR was asked for, not only read in the document
	links      Links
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
	here := s.locate(project, lane)
	e := &entry{here: here, session: node.Scope(s).SessionID(), Item: Item{Kind: kind, Project: here.Project, Status: Open, Tier: tier.Name(), tier: tier}, warn: s.Warn}
	if e.folder = here.Folder(tier); kind == Handoff {
		e.Lane = here.Lane
	}
	if repo := git.Find(s.Tiers.Dir); repo != nil {
		e.position = repo.Position(ctx)
	}
	return e, errors.Join(checkName("project", e.Project), checkName("lane", e.Lane))
}

func (s Service) locate(project, lane string) Here {
	return Locate(s.Tiers, project, cmp.Or(strings.TrimSpace(lane), s.Lane))
}

// place settles an entry's project and lane against the items that are open, which it returns.
func (t transaction) place(ctx context.Context, e *entry) (open []Item, err error) {
	if open, err = t.items(ctx, "unarchived.rq", nil); err != nil {
		return nil, err
	}
	if e.Project = e.here.In(t.tier, open).Project; e.Kind == Fork {
		return open, nil
	}
	return open, t.keepLeftBehind(ctx, e, open)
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

// setText takes the document's text, and what the graph keeps of its content. A
// next step that was stated outright stays.
func (e *entry) setText(text string) {
	doc := document.Parse(text)
	e.text, e.front, e.NextStep, e.Title = text, doc.Front, cmp.Or(e.NextStep, doc.FirstStep()), doc.Title()
	e.Agent, e.mode, e.adr = doc.Front.Agent, doc.Front.Mode, doc.Front.ADR
	if e.Kind == Handoff {
		e.rulings = append(e.rulings, rulingsFrom(doc.Rulings())...)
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
		"user": rdf.String(e.tier.LastAuthor()), "author": rdf.String(e.tier.LastAuthor()),
		"kind": rdf.String(string(e.Kind)), "name": rdf.String(name), "project": rdf.String(e.Project),
		"lane": node.Optional(e.Lane), "doc": rdf.String(e.tier.Relative(e.Doc)), "text": node.Optional(e.text),
		"nextStep": node.Optional(e.NextStep), "agent": node.Optional(e.Agent), "mode": node.Optional(string(e.mode)),
		"adr": node.Optional(e.adr), "branch": node.Optional(e.position.Branch), "head": node.Optional(e.position.Head),
		"created": node.Instant(e.created), "title": node.Optional(e.Title), "folder": node.Optional(e.folder), "session": node.Optional(e.session),
		"shortSlug": node.Optional(strings.TrimPrefix(e.ShortSlug(), e.Slug)),
	}
}
