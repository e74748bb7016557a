package app

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// Items are the verbs that handoffs and forks share, for one of the two.
type Items struct {
	app  *App
	kind handoff.Kind
}

// Items returns the verbs of a kind.
func (a *App) Items(kind handoff.Kind) Items { return Items{a, kind} }

// Snooze hides items for some days. With 0 they are due at once.
func (i Items) Snooze(ctx context.Context, r Snooze) (s Changes, err error) {
	slugs, err := r.all()
	if err != nil {
		return s, err
	}
	if r.For != "" {
		if r.Days, err = strconv.Atoi(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(r.For)), "d")); err != nil || r.Days < 0 {
			return s, plain.WithHint(fmt.Errorf("cannot read '%s' as a number of days", r.For), "write 7 or 7d")
		}
	}
	changes, err := i.app.handoffs().Snooze(ctx, i.kind, r.Days, slugs...)
	return wordEach(slugs, changes, func(c *itemChange) {
		c.sayDone(fmt.Sprintf("snoozed %dd", r.Days))
		c.say("resurfaces: %s", c.Value.ResurfaceAt.Format(time.RFC3339))
	}), err
}

// Changes is the answer of a verb on handoffs or forks.
type Changes = Said[Several[*handoff.Change]]

func wordEach(slugs []string, changes []*handoff.Change, word func(*itemChange)) Changes {
	each := make([]Said[*handoff.Change], len(changes))
	for n, change := range changes {
		each[n], _ = reported(change, nil)(word)
	}
	return gather(slugs, each)
}

// Archive stops items surfacing, and keeps them.
func (i Items) Archive(ctx context.Context, r Archiving) (s Changes, err error) {
	cutoff, err := r.cutoff(i.app.Now())
	if err != nil {
		return s, err
	} else if r.OlderThan != "" {
		return i.archiveOld(ctx, r, cutoff)
	}
	slugs, _ := r.all() // cutoff has seen one
	changes, err := i.app.handoffs().Archive(ctx, i.kind, slugs...)
	return wordEach(slugs, changes, func(c *itemChange) {
		if c.sayDone(either(c.Value.Needless, "is already archived", "archived")); !c.Value.Needless {
			c.say("undo: %s", c.command("unarchive", c.Value.Slug))
		}
	}), err
}

// archiveOld leaves a snoozed item, which someone has chosen to keep.
func (i Items) archiveOld(ctx context.Context, r Archiving, cutoff time.Time) (s Changes, err error) {
	service := i.app.handoffs()
	old, err := service.List(ctx, handoff.Filter{Kind: i.kind, Project: r.Project, Lane: r.Lane, Before: cutoff})
	if err != nil {
		return s, err
	}
	old = slices.DeleteFunc(old, func(item handoff.Item) bool { return item.Status != handoff.Open })
	old, slugs, left, err := oldOnes(i.app, old, func(item handoff.Item) (string, string) { return item.Tier, item.Slug })
	if err != nil {
		return s, err
	}
	service.Entitle(ctx, old)
	for _, item := range old {
		s.say("%s (%s) %s", item.Slug, plain.Age(item.CreatedAt, i.app.Now()), plain.Excerpt(item.Title, 80))
		s.Value.Items = append(s.Value.Items, handoff.Unchanged(item))
	}
	if !r.DryRun {
		s.Value.Items, err = service.Archive(ctx, i.kind, slugs...)
	}
	finishSweep(&s, i.app, r, string(i.kind), slugs, left)
	return s, err
}

// Unarchive opens archived or snoozed items.
func (i Items) Unarchive(ctx context.Context, r Targets) (s Changes, err error) {
	slugs, err := r.all()
	if err != nil {
		return s, err
	}
	changes, err := i.app.handoffs().Unarchive(ctx, i.kind, slugs...)
	return wordEach(slugs, changes, func(c *itemChange) {
		c.sayDone(either(c.Value.Needless, "is already open", "unarchived"))
		c.sayArchived()
	}), err
}

// HandoffToFork turns a handoff into a fork, and reopens the one that it displaced.
func (a *App) HandoffToFork(ctx context.Context, r One) (Said[*handoff.Change], error) {
	return reported(a.handoffs().ToFork(ctx, r.Slug))(func(c *itemChange) {
		c.say("Handoff '%s' is now a fork (%s tier)", c.Value.Slug, c.Value.Tier)
		switch others := c.Value.Others; {
		case len(others) == 0:
			c.say("it displaced no handoff, so '%s' has none open here", c.Value.Project)
		case len(c.Value.LeftOpen) > 0:
			c.sayLeftOpen()
		default:
			if c.say("reopened: %s", others[0].Slug); others[0].Status == handoff.Snoozed {
				c.say("it is still snoozed until %s", others[0].ResurfaceAt.Format(time.RFC3339))
			}
		}
	})
}

// itemChange is the change of a handoff or fork, being put into words.
type itemChange struct{ Said[*handoff.Change] }

// reported returns a function that words a change, unless it failed.
func reported(change *handoff.Change, err error) func(word func(*itemChange)) (Said[*handoff.Change], error) {
	return func(word func(*itemChange)) (Said[*handoff.Change], error) {
		c := itemChange{Said[*handoff.Change]{Value: change}}
		if err == nil {
			word(&c)
		}
		return c.Said, err
	}
}

// command applies a verb to an item of the same kind and tier.
func (c *itemChange) command(verb, slug string) string {
	return plain.Verb(string(c.Value.Kind)+" "+verb, c.Value.Tier == tiers.GlobalName, slug)
}

func (c *itemChange) sayDone(what string) {
	c.say("%s '%s' %s (%s tier)", either(c.Value.Kind == handoff.Fork, "Fork", "Handoff"), c.Value.Slug, what, c.Value.Tier)
}

func (c *itemChange) sayArchived() {
	for _, slug := range c.Value.Archived {
		c.say("archived: %s (undo: %s)", slug, c.command("unarchive", slug))
	}
}

func (c *itemChange) sayLeftOpen() {
	for _, item := range c.Value.Others {
		c.say("left open: %s (%s%s tier)", item.Slug, either(item.Lane == "", "", "lane "+item.Lane+", "), item.Tier)
	}
}

// sayReplaced names a document that no longer surfaces because another has its
// slug, as when a/spec.md is followed by b/spec.md.
func (c *itemChange) sayReplaced() {
	if c.Value.InPlace {
		c.say("updated in place; any earlier text is kept: %s", c.command("history", c.Value.Slug))
	}
	if old := c.Value.ReplacedDoc; old != "" {
		c.say("no longer registered: %s (keep it too: %s%s)", old,
			plain.Command("base", "fork", "create", "--doc", old, "--project", c.Value.Project, "--slug", "NAME"), either(c.Value.Tier == tiers.GlobalName, " -g", ""))
	}
}
