package handoff

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/query"
)

// longestSnooze is a hundred years, in days.
const longestSnooze = 36_500

// Snooze hides an item for a number of days. With 0 it is due at once.
func (s Service) Snooze(ctx context.Context, kind Kind, slug string, days int) (*Change, error) {
	if days < 0 || days > longestSnooze {
		return nil, fmt.Errorf("cannot snooze for %d days: give 0 to %d", days, longestSnooze)
	}
	return s.change(ctx, kind, slug, func(t transaction, item Item, change *Change) error {
		if item.Status == Archived {
			hint := "reopen it first: " + item.Command("unarchive")
			if len(change.Warnings) > 0 { // the global tier's is more likely meant
				hint = change.Warnings[0]
			}
			return plain.WithHint(fmt.Errorf("the %s '%s' is archived", item.Kind, item.Slug), hint)
		}
		until := t.now.AddDate(0, 0, days)
		change.Status, change.ResurfaceAt = Item{ResurfaceAt: until}.statusAt(t.now), until.Truncate(time.Second)
		change.sayOf(fmt.Sprintf("snoozed %dd", days))
		change.say("resurfaces: %s", until.Format(time.RFC3339))
		return t.open(ctx, item, until)
	})
}

// Archive stops an item from resurfacing.
func (s Service) Archive(ctx context.Context, kind Kind, slug string) (*Change, error) {
	return s.change(ctx, kind, slug, func(t transaction, item Item, change *Change) error {
		if item.Status == Archived {
			change.sayOf("is already archived")
			return nil
		}
		change.Status, change.Archived = Archived, []string{item.Slug}
		change.sayOf("archived")
		change.say("undo: %s", item.Command("unarchive"))
		return t.archive(ctx, item)
	})
}

// Unarchive opens an archived or snoozed item. A handoff takes the place of the
// one that is open in its project and lane.
func (s Service) Unarchive(ctx context.Context, kind Kind, slug string) (*Change, error) {
	return s.change(ctx, kind, slug, func(t transaction, item Item, change *Change) error {
		unarchived, err := t.items(ctx, "unarchived.rq", nil)
		if err != nil {
			return err
		}
		rivals := item.rivals(unarchived)
		if item.Status == Open && len(rivals) == 0 {
			change.sayOf("is already open")
			return nil
		}
		for _, rival := range rivals {
			if err := t.archive(ctx, rival); err != nil {
				return err
			}
			if err := t.update(ctx, "link.ru", item.node.IRI, query.Bindings{"displaced": rival.node.IRI}); err != nil {
				return err
			}
		}
		change.Status = Open
		change.sayOf("unarchived")
		change.displaced(rivals)
		return t.open(ctx, item, t.now)
	})
}

// ToFork turns a handoff that was filed by mistake into an open fork, and reopens
// the handoff that it displaced, unless a later one has taken the lane since.
func (s Service) ToFork(ctx context.Context, slug string) (*Change, error) {
	return s.change(ctx, Handoff, slug, func(t transaction, item Item, change *Change) error {
		all, err := t.items(ctx, "all.rq", nil)
		if err != nil {
			return err
		}
		bindings := query.Bindings{"name": rdf.String(item.Slug), "project": node.Optional(item.Project)}
		if err := t.update(ctx, "to-fork.ru", item.node.IRI, bindings); err != nil {
			return err
		}
		if err := t.open(ctx, item, t.now); err != nil {
			return err
		}
		change.sayOf("is now a fork")
		change.Kind, change.Lane, change.Status = Fork, "", Open
		if rivals := item.rivals(all); len(rivals) > 0 {
			change.leftOpen(rivals)
			return nil
		}
		prior, ok := item.lastDisplaced(all)
		if !ok {
			change.say("it displaced no handoff, so '%s' has none open here", item.Project)
			return nil
		}
		change.Reopened = []string{prior.Slug}
		change.say("reopened: %s", prior.Slug)
		if !node.Due(prior.ResurfaceAt, t.now) {
			change.say("it is still snoozed until %s", prior.ResurfaceAt.Format(time.RFC3339))
			return t.open(ctx, prior, prior.ResurfaceAt)
		}
		return t.open(ctx, prior, t.now)
	})
}

// lastDisplaced returns the handoff that i archived most recently. It looks
// through those that have become forks since, to what they had displaced.
func (i Item) lastDisplaced(all []Item) (Item, bool) {
	unvisited := byIRI(all)
	delete(unvisited, i.node.IRI)
	var candidates []Item
	for queue := i.node.Terms("displaced"); len(queue) > 0; queue = queue[1:] {
		prior, ok := unvisited[queue[0]]
		delete(unvisited, queue[0])
		switch {
		case !ok:
		case prior.Kind == Fork:
			queue = append(queue, prior.node.Terms("displaced")...)
		case sameName(prior.Project, i.Project) && sameName(prior.Lane, i.Lane):
			candidates = append(candidates, prior)
		}
	}
	if len(candidates) == 0 {
		return Item{}, false
	}
	return slices.MinFunc(candidates, func(a, b Item) int {
		return cmp.Or(b.node.Latest("archivedAt").Compare(a.node.Latest("archivedAt")), newestFirst(a, b))
	}), true
}

// change finds a slug's tier, and calls fn there with the item as it is under the lock.
func (s Service) change(ctx context.Context, kind Kind, slug string, fn func(transaction, Item, *Change) error) (*Change, error) {
	target, err := s.find(ctx, kind, slug, bySlug, byShortSlug, byListedSlug)
	if err != nil {
		return nil, err
	}
	var change *Change
	err = s.write(ctx, target.tier, func(t transaction) error {
		item, err := t.reread(ctx, target.Item)
		if err != nil {
			return err
		}
		change = newChange(item)
		change.Warnings = target.warnings()
		return fn(t, item, change)
	})
	if err != nil {
		return nil, err
	}
	return change, nil
}

func (t transaction) open(ctx context.Context, item Item, resurfaceAt time.Time) error {
	return t.update(ctx, "status.ru", item.iri(), query.Bindings{
		"status": rdf.String(string(Open)), "resurfaceAt": node.Time(resurfaceAt),
	})
}

func (t transaction) archive(ctx context.Context, item Item) error {
	return t.update(ctx, "status.ru", item.iri(), query.Bindings{
		"status": rdf.String(string(Archived)), "resurfaceAt": node.Time(item.ResurfaceAt), "archivedAt": node.Time(t.now),
	})
}
