package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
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
			return node.IsArchived.Errorf(item.ref(), "the %s '%s' is archived", item.Kind, item.Slug)
		}
		until := t.now.AddDate(0, 0, days)
		change.Status, change.ResurfaceAt = Item{HiddenUntil: until}.statusAt(t.now), until.Truncate(time.Second)
		return t.open(ctx, item, until)
	})
}

// Archive stops an item from resurfacing.
func (s Service) Archive(ctx context.Context, kind Kind, slug string) (*Change, error) {
	return s.change(ctx, kind, slug, func(t transaction, item Item, change *Change) error {
		if change.Needless = item.Status == Archived; change.Needless {
			return nil
		}
		change.Status, change.Archived = Archived, []string{item.Slug}
		return t.archive(ctx, item)
	})
}

// Unarchive opens an archived or snoozed item. A handoff takes the place of the
// one that is open in its project and lane.
func (s Service) Unarchive(ctx context.Context, kind Kind, slug string) (*Change, error) {
	return s.change(ctx, kind, slug, func(t transaction, item Item, change *Change) error {
		rivals, err := t.rivals(ctx, item)
		if change.Needless = item.Status == Open && len(rivals) == 0; change.Needless || err != nil {
			return err
		}
		for _, rival := range rivals {
			if err := t.archive(ctx, rival); err != nil {
				return err
			}
			if err := t.update(ctx, "link.ru", item.node.IRI, query.Bindings{"displaced": rival.node.IRI}); err != nil {
				return err
			}
		}
		change.Status, change.Archived = Open, slugsOf(rivals)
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
		change.Kind, change.Lane, change.Status = Fork, "", Open
		if rivals, err := t.rivals(ctx, item); len(rivals) > 0 || err != nil {
			change.leftOpen(rivals)
			return err
		}
		prior, ok := item.lastDisplaced(all)
		if !ok {
			return nil
		}
		prior.Status = Item{HiddenUntil: prior.HiddenUntil}.statusAt(t.now)
		change.Reopened, change.Others = []string{prior.Slug}, []Item{prior}
		if prior.Status == Snoozed {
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
	target, err := s.find(ctx, kind, slug, bySlug, byShortSlug, byListedSlug, s.byPath)
	if err != nil {
		return nil, err
	}
	var change *Change
	err = s.write(ctx, target.tier, func(t transaction) error {
		item, err := t.reread(ctx, s.chosen(target))
		if err != nil {
			return err
		}
		change = newChange(item)
		return fn(t, item, change)
	})
	if f, ok := errors.AsType[*node.Fault](err); ok && f.Reason == node.IsArchived && target.alsoGlobal {
		f.Reason = node.InBothTiers // the global tier's is more likely meant
	}
	return change, err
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
