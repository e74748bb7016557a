package sessionstart

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

const (
	ownTimeout    = time.Second     // for each of the user's signals
	allOwnTimeout = 2 * time.Second // for all of them together
)

// addSignals puts on the page the signals that have something to tell this session.
func (c *composer) addSignals(ctx context.Context) {
	signals := allSignals(c.config)
	if !c.config.Enabled || c.config.MaxChars <= 0 {
		for _, s := range signals {
			c.verdict(s, skipped, "switched off by signal.enabled or signal.max_chars")
		}
		return
	}
	for i, r := range c.readAll(ctx, signals) {
		switch s, b := signals[i], r.block; {
		case r.err != nil:
			c.failed(s, r.err)
		case b.total == 0:
			c.brief.deliveries.record(s.title, "")
			c.verdict(s, empty, "nothing to say")
		case s.standing == onChange && c.brief.deliveries.has(s.title, b.hash()):
			c.page.unchanged = append(c.page.unchanged, b)
			c.verdict(s, skipped, "unchanged since it was last delivered")
		default:
			c.page.blocks = append(c.page.blocks, b)
		}
	}
}

// reading is a signal's lines, or why it has none.
type reading struct {
	block *block
	err   error
}

// readAll reads the built-in signals side by side, so that they share one time
// limit, and then the user's in turn, so that they share one memory limit.
func (c *composer) readAll(ctx context.Context, signals []*signal) []reading {
	readings := make([]reading, len(signals))
	read := func(i int, limit time.Duration) {
		r := &readings[i]
		r.block, r.err = within(ctx, limit, func(ctx context.Context) (*block, error) { return c.readSignal(ctx, signals[i]) })
	}
	var group sync.WaitGroup
	for i, s := range signals {
		if s.own == nil {
			group.Go(func() { read(i, tierTimeout) })
		}
	}
	group.Wait()
	deadline := time.Now().Add(allOwnTimeout)
	for i, s := range signals {
		if s.own != nil {
			read(i, max(0, min(ownTimeout, time.Until(deadline))))
		}
	}
	return readings
}

func (c *composer) failed(s *signal, err error) {
	reason, remedy := plain.Excerpt(err.Error(), faultChars/2), "Run `base doctor`."
	if _, late := errors.AsType[timeoutError](err); late {
		reason = "it timed out: " + reason
	}
	if s.own != nil {
		remedy = "It is defined in base.toml."
	}
	c.verdict(s, failed, reason)
	c.fault(fmt.Sprintf("the signal %s is missing here: %s. %s", s.name, reason, remedy))
}

func (c *composer) readSignal(ctx context.Context, s *signal) (*block, error) {
	b, budget := &block{signal: s}, cmp.Or(c.config.HostLimit, fullBudget)
	if s.standing != essential {
		budget = min(budget, c.config.MaxChars)
	}
	if s.own != nil {
		q := question{read: func(txs []*graph.Tx) (answer, error) { return listed(listOwn(ctx, s, budget, c.Now, txs)) }}
		if !mayVary(s.own.Query) {
			q.key = fmt.Sprintf("%d %q %q", budget, s.template, s.own.Query)
		}
		// A workspace may be a stranger's, so its signals never read the global tier.
		from := slices.DeleteFunc(slices.Clone(c.sources), func(from *source) bool { return s.own.OfWorkspace && from.Name() == tiers.GlobalName })
		return b, c.extend(ctx, b, from, q, "")
	}
	for _, from := range c.sources {
		q := question{fmt.Sprint(budget, s.name, from.LastAuthor()), s.classes, func(txs []*graph.Tx) (answer, error) { return listed(listBuiltIn(ctx, s, from, budget, txs[0])) }}
		if len(s.classes) == 0 {
			q.key += from.here.Key() + from.open
		}
		suffix := ""
		if from.Name() == tiers.GlobalName {
			suffix = " (global)"
		}
		if err := c.extend(ctx, b, []*source{from}, q, suffix); err != nil {
			return nil, fmt.Errorf("in the %s tier, %w", from.Name(), err)
		}
	}
	return b, nil
}

func listed(l listing, err error) (answer, error) { return answer{Listing: l}, err }

// extend adds a listing's lines to a block, each followed by suffix.
func (c *composer) extend(ctx context.Context, b *block, from []*source, q question, suffix string) error {
	if len(from) == 0 {
		return nil
	}
	a, err := c.brief.cache.ask(ctx, from, q)
	b.total, b.cut = b.total+a.Listing.Total, b.cut+a.Listing.Cut
	for _, line := range a.Listing.Lines {
		b.lines = append(b.lines, bullet+plain.Line(line)+suffix+"\n")
	}
	return err
}

// judgeSignals says what became of each signal on the fitted page, and notes those that it delivers.
func (c *composer) judgeSignals() {
	for _, b := range c.page.blocks {
		hash := ""
		switch {
		case b.shown == 0:
			c.verdict(b.signal, skipped, fmt.Sprintf("no room for any of its %d lines in signal.max_chars and signal.host_limit", b.total))
		case b.shown < b.total:
			c.verdict(b.signal, trimmed, fmt.Sprintf("%d of %d lines fit the budget, so it is not recorded as delivered", b.shown, b.total))
		case b.cut > 0:
			c.verdict(b.signal, trimmed, plain.Count(b.cut, "line")+" too long for the budget, so it is not recorded as delivered")
		case b.standing != onChange:
			c.verdict(b.signal, shown, "it recurs until it is settled")
		case c.brief.deliveries.off:
			c.verdict(b.signal, shown, "nothing is deduped for this session")
		default:
			hash = b.hash()
			c.verdict(b.signal, shown, "new or changed since it was last delivered")
		}
		c.brief.deliveries.record(b.title, hash)
	}
	signals := allSignals(c.config)
	place := func(v Verdict) int {
		return max(0, slices.IndexFunc(signals, func(s *signal) bool { return s.name == v.Signal }))
	}
	slices.SortStableFunc(c.brief.Verdicts, func(a, b Verdict) int { return place(a) - place(b) })
}
