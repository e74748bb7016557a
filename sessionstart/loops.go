package sessionstart

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/handoff"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/plain"
	"github.com/base/base/internal/reminder"
	"github.com/base/base/internal/tiers"
)

var (
	handoffKind = kind{
		counted: "open handoff", title: "Handoffs", order: "newest first", list: "base handoff list",
		help: "A handoff is where a project's work was left. `base handoff resume SLUG` prints one; " +
			"`base handoff snooze SLUG DAYS` hides it; `base handoff archive SLUG` closes it.",
	}
	reminderKind = kind{
		counted: "due reminder", title: "Reminders", order: "most overdue first", list: "base reminder list",
		help: "`base reminder snooze SLUG 2d` puts one off; `base reminder archive SLUG` closes it.",
	}
	forkKind = kind{
		counted: "open fork", title: "Forks", order: "newest first", list: "base fork list",
		help: "A fork is side-work parked for later. `base fork show SLUG` prints one; " +
			"`base fork snooze SLUG DAYS` hides it; `base fork archive SLUG` closes it.",
	}
)

// One long text must not cost the other loops their place.
const (
	nameChars = 300
	stepChars = 200
)

// loop is a handoff, a fork or a reminder that is open, or will be in time.
type loop struct {
	kind                 *kind
	slug, tier           string
	label                string // the project, or a reminder's name
	lane, doc, nextStep  string
	createdAt, resurface time.Time
}

func (l loop) row() []string {
	seconds := func(t time.Time) string { return strconv.FormatInt(t.Unix(), 10) }
	return []string{l.kind.title, l.slug, l.tier, l.label, l.lane, l.doc, l.nextStep, seconds(l.createdAt), seconds(l.resurface)}
}

func loopOf(row []string) *loop {
	moment := func(column int) time.Time {
		seconds, _ := strconv.ParseInt(cell(row, column), 10, 64) // written by row
		return time.Unix(seconds, 0)
	}
	l := &loop{&handoffKind, cell(row, 1), cell(row, 2), cell(row, 3), cell(row, 4), cell(row, 5), cell(row, 6), moment(7), moment(8)}
	for _, k := range []*kind{&reminderKind, &forkKind} {
		if k.title == cell(row, 0) {
			l.kind = k
		}
	}
	return l
}

func loopRows(ctx context.Context, tier *tiers.Tier, tx *graph.Tx, now time.Time) (rows table, err error) {
	items, err := handoff.Unarchived(ctx, tier, tx, now)
	if err != nil {
		return nil, err
	}
	for _, it := range items {
		l := loop{&handoffKind, it.Slug, it.Tier, it.Project, it.Lane, it.Doc, flat(it.NextStep, stepChars), it.CreatedAt, it.ResurfaceAt}
		if it.Kind == handoff.Fork {
			l.kind, l.nextStep = &forkKind, ""
		}
		if !it.Deferred {
			rows = append(rows, l.row())
		}
	}
	reminders, err := reminder.Read(ctx, tier, tx, false, now)
	for _, r := range reminders {
		rows = append(rows, loop{kind: &reminderKind, slug: r.Slug, tier: r.Tier, label: r.Name, resurface: r.ResurfaceAt}.row())
	}
	return rows, err
}

// readLoops reads the tiers side by side, and puts what is due on the page.
func (c *composer) readLoops(ctx context.Context, reading []*tiers.Tier) {
	results, errs := make([]tierLoops, len(reading)), make([]error, len(reading))
	var group sync.WaitGroup
	for i, tier := range reading {
		group.Go(func() {
			results[i], errs[i] = within(ctx, patienceFor(tier), func(ctx context.Context) (tierLoops, error) {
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
	cause := flat(strings.TrimPrefix(err.Error(), tier.Name()+" tier: "), faultChars/2)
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

// rank is lowest for the newest handoff or fork, and the most overdue reminder.
func (l *loop) rank() int64 {
	if l.kind == &reminderKind {
		return l.resurface.Unix()
	}
	return -l.createdAt.Unix()
}

// name is a handoff's or fork's slug as a shell would need it typed, and a reminder's own words.
func (l *loop) name() string {
	if l.kind == &reminderKind {
		return flat(l.label, nameChars)
	}
	return l.typedSlug()
}

func (l *loop) typedSlug() string { return plain.Clip(plain.Quote(l.slug), nameChars) }

func (l *loop) detail(now time.Time) string {
	if l.kind == &reminderKind {
		return fmt.Sprintf("%s (%s, due %s ago, %s)", l.name(), l.typedSlug(), plain.Age(l.resurface, now), l.tier)
	}
	project := flat(l.label, nameChars)
	if l.lane != "" {
		project += ", lane " + flat(l.lane, nameChars)
	}
	text := fmt.Sprintf("%s (project %s, %s old, %s) %s", l.name(), project, plain.Age(l.createdAt, now), l.tier, l.document())
	if l.nextStep != "" {
		text += " Next: " + plain.Line(l.nextStep)
	}
	return text
}

func (l *loop) document() string {
	if l.doc == "" {
		return "[document missing]"
	}
	path := plain.Clip(plain.Quote(l.doc), 2*nameChars)
	if isLocal(l.doc) && (handoff.Item{Doc: l.doc}).DocMissing() {
		return path + " [missing]"
	}
	return path
}

// isLocal reports whether a path can be looked at without reaching a Windows
// network share, which a stranger's graph could name.
func isLocal(path string) bool { return len(filepath.VolumeName(path)) <= len("C:") }

// flat makes users' text one line of bounded length, which cannot pass for a heading.
func flat(text string, chars int) string { return plain.Clip(plain.Line(text), chars) }
