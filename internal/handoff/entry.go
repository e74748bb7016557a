package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/document"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/plain"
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

	authored  bool
	unwritten bool // its file does not exist
	warnings  []string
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
	e := &entry{Item: Item{Kind: kind, Project: s.project(project), Status: Open, Tier: tier.Name(), tier: tier}}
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
	return cmp.Or(strings.TrimSpace(given), strings.TrimSpace(os.Getenv("BASE_LANE")), s.Tiers.Worktree)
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
	e.warnings = append(e.warnings, fmt.Sprintf(format, args...))
}

// setText takes the document's text, and what the graph keeps of its content.
func (e *entry) setText(text string) {
	doc := document.Parse(text)
	e.text, e.front, e.NextStep = text, doc.Front, doc.FirstStep()
	e.agent, e.mode, e.adr = doc.Front.Agent, doc.Front.Mode, doc.Front.ADR
	if e.Kind == Handoff {
		e.rulings = append(e.rulings, rulingsFrom(doc.Rulings())...)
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

// commit registers the entry in one transaction, after prepare has finished it there.
func (s Service) commit(ctx context.Context, e *entry, prepare func(transaction) error) (*Change, error) {
	var before []Item
	err := s.write(ctx, e.tier, func(t transaction) (err error) {
		if err = prepare(t); err != nil {
			return err
		}
		if before, err = t.items(ctx, "unarchived.rq", nil); err != nil {
			return err
		}
		if err = t.warnOfDroppedRulings(ctx, e, e.rivals(before)); err != nil {
			return err
		}
		return t.create(ctx, e)
	})
	if err != nil {
		return nil, err
	}
	change := e.report(e.rivals(before))
	if e.Kind == Handoff {
		change.leftOpen(keep(before, func(item Item) bool { return item.isOpenIn(e.Project) && !sameName(item.Lane, e.Lane) }))
		s.reportOtherTier(ctx, e, change)
	}
	return change, nil
}

func (t transaction) create(ctx context.Context, e *entry) error {
	e.created = t.now
	bindings := e.bindings()
	// The text is part of the name so that two revisions at one instant stay apart.
	bindings["revision"] = node.IRI("revision", digest(e.Slug+"\n"+t.now.String()+"\n"+e.Doc+"\n"+e.text))
	if err := t.update(ctx, "create.ru", e.iri(), bindings); err != nil {
		return err
	}
	for _, p := range e.parents {
		if err := t.update(ctx, "link.ru", e.iri(), query.Bindings{"parent": p.iri}); err != nil {
			return err
		}
	}
	if len(e.rulings) == 0 {
		return nil
	}
	book, err := t.openBook(ctx)
	if err != nil {
		return err
	}
	return book.add(ctx, e.iri(), filepath.Base(e.Doc), without(e.rulings, e.inherited))
}

func (e *entry) report(archived []Item) *Change {
	change := newChange(e.Item)
	change.Warnings = e.warnings
	if e.Kind == Fork {
		change.say("Fork '%s' registered for '%s'", e.Slug, e.Project)
	} else {
		change.say("Handoff for '%s' registered (slug: %s)", e.Project, e.Slug)
	}
	change.displaced(archived)
	if len(archived) > 0 {
		change.say("if this was side work, keep both: %s", e.Command("to-fork"))
	}
	if e.authored {
		change.say("document: %s", e.Doc)
	}
	if e.exists() {
		e.reportReplaced(change)
	}
	return change
}

// reportReplaced names a document that no longer surfaces because the entry has
// its slug, as when a/spec.md is followed by b/spec.md.
func (e *entry) reportReplaced(change *Change) {
	change.say("updated in place; any earlier text is kept: %s", e.Command("history"))
	old := e.tier.Absolute(e.node.Text("handoffDoc"))
	if old == "" || e.tier.Relative(old) == e.tier.Relative(e.Doc) {
		return
	}
	change.ReplacedDoc = old
	words := []string{"base", "fork", "create", "--doc", old, "--project", e.Project, "--slug", "NAME"}
	if e.Tier == "global" {
		words = append(words, "-g")
	}
	change.say("no longer registered: %s (keep it too: %s)", old, plain.Command(words...))
}

// reportOtherTier runs after the commit, so a fault there is only a warning.
func (s Service) reportOtherTier(ctx context.Context, e *entry, change *Change) {
	for _, tier := range s.Tiers.Reading(false) {
		if tier == e.tier {
			continue
		}
		items, err := s.read(ctx, tier, "unarchived.rq")
		if err != nil {
			change.Warnings = append(change.Warnings, plain.Line(fmt.Sprintf("could not look for open handoffs in the %s tier: %v", tier.Name(), err)))
		}
		change.leftOpen(keep(items, func(item Item) bool { return item.isOpenIn(e.Project) }))
	}
}
