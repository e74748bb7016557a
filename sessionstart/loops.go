package sessionstart

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/node/reminder"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// readLoops reads the tiers side by side, and puts what is due on the page.
func (c *composer) readLoops(ctx context.Context, reading []*tiers.Tier) {
	results, errs := make([]tierLoops, len(reading)), make([]error, len(reading))
	var group sync.WaitGroup
	for i, tier := range reading {
		group.Go(func() {
			results[i], errs[i] = within(ctx, timeoutFor(tier), func(ctx context.Context) (tierLoops, error) {
				return c.readTier(ctx, tier)
			})
		})
	}
	group.Wait()
	var due []*loop
	for i, result := range results {
		if errs[i] != nil {
			c.unreadable(reading[i], errs[i])
		} else if result.source != nil {
			c.sources = append(c.sources, result.source)
		}
		due = append(due, result.due...)
	}
	c.fill(due)
}

func (c *composer) unreadable(tier *tiers.Tier, err error) {
	cause := plain.Excerpt(strings.TrimPrefix(err.Error(), tier.Name()+" tier: "), faultChars/2)
	c.fault(fmt.Sprintf("could not read the %s tier, so its open loops are missing here. Run `base doctor`. Cause: %s", tier.Name(), cause))
}

type tierLoops struct {
	source *source // nil for a tier with nothing in it
	due    []*loop
}

func (c *composer) readTier(ctx context.Context, tier *tiers.Tier) (tierLoops, error) {
	if tier.NeedsAdoption() { // first, so that this session's results can be cached
		if err := tier.View(ctx, func(*graph.Tx) error { return nil }); err != nil {
			return tierLoops{}, err
		}
	}
	s, vacant := stampOf(tier), false
	key := "loops " + c.Now.Format("MST -0700") // a time stored without an offset is local
	rows, err := c.brief.cache.rows(ctx, []*source{s}, question{key: key, read: func(txs []*graph.Tx) (table, error) {
		if vacant = txs[0].Len() == 0 && s.stamp == ""; vacant {
			return nil, nil
		}
		return loopRows(ctx, tier, txs[0], c.Now)
	}})
	if err != nil || vacant {
		return tierLoops{}, err
	}
	var due []*loop
	for _, row := range rows {
		if l := loopOf(row); node.Due(l.resurface, c.Now) {
			due = append(due, l)
		}
	}
	c.fillNextSteps(due, tier)
	return tierLoops{s, due}, nil
}

func loopRows(ctx context.Context, tier *tiers.Tier, tx *graph.Tx, now time.Time) (rows table, err error) {
	items, err := handoff.Unarchived(ctx, tier, tx, now)
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		l := loop{&handoffKind, it.Slug, it.Tier, it.Project, it.Lane, it.Doc, plain.Excerpt(it.NextStep, stepChars), it.CreatedAt, it.ResurfaceAt}
		if it.Kind == handoff.Fork {
			l.kind, l.nextStep = &forkKind, ""
		}
		if !it.Deferred {
			rows = append(rows, l.row())
		}
	}
	reminders, err := reminder.Read(ctx, tier, tx, false, now)
	for _, r := range reminders {
		if !r.Deferred {
			rows = append(rows, loop{kind: &reminderKind, slug: r.Slug, tier: r.Tier, label: r.Name, resurface: r.ResurfaceAt}.row())
		}
	}
	return rows, err
}

func (c *composer) fill(due []*loop) {
	p := &c.page
	p.handoffs.kind, p.reminders.kind, p.forks.kind = handoffKind, reminderKind, forkKind
	// Within a tier the rows are in order already, with ties settled.
	slices.SortStableFunc(due, func(a, b *loop) int { return cmp.Compare(a.rank(), b.rank()) })
	for _, l := range due {
		it := item{name: l.name(), detail: func() string { return l.detail(c.Now) }}
		switch l.kind {
		case &handoffKind:
			p.handoffs.items, c.open = append(p.handoffs.items, it), append(c.open, l.slug)
		case &forkKind:
			p.forks.items = append(p.forks.items, it)
		default:
			p.reminders.items = append(p.reminders.items, it)
		}
	}
}
