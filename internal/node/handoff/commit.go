package handoff

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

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
	if e.authored { // it lists no retracted ruling, so any that it has was made anew
		if err := book.reinstate(ctx, e.rulings); err != nil {
			return err
		}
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
	if e.Tier == tiers.GlobalName {
		words = append(words, "-g")
	}
	change.say("no longer registered: %s (keep it too: %s)", old, plain.Command(words...))
}

// reportOtherTier runs after the commit, so a fault there is only a warning.
func (s Service) reportOtherTier(ctx context.Context, e *entry, change *Change) {
	for _, tier := range node.Others(s.Tiers, e.tier) {
		items, err := node.Read(ctx, tier, s.reader("unarchived.rq"))
		if err != nil {
			change.Warnings = append(change.Warnings, plain.Line(fmt.Sprintf("could not look for open handoffs in the %s tier: %v", tier.Name(), err)))
		}
		change.leftOpen(keep(items, func(item Item) bool { return item.isOpenIn(e.Project) }))
	}
}
