package sessionstart

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

const (
	ownTimeout    = time.Second     // for each of the user's signals
	allOwnTimeout = 2 * time.Second // for all of them together
)

// addSignals fits the open loops, and gives what room they leave to the
// ordinary signals. With no room it runs none of their queries.
func (c *composer) addSignals(ctx context.Context) {
	signals := allSignals(c.config)
	var reason string
	switch room := c.page.fit(c.config.HostLimit); {
	case !c.config.Enabled || c.config.MaxChars <= 0:
		reason = "switched off by signal.enabled or signal.max_chars"
	case room == 0:
		reason = "the open loops fill signal.host_limit"
	default:
		c.showSignals(c.readSignals(ctx, signals))
		return
	}
	for _, s := range signals {
		c.verdict(s, skipped, reason)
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
		if !s.own {
			group.Go(func() { read(i, tierTimeout) })
		}
	}
	group.Wait()
	deadline := time.Now().Add(allOwnTimeout)
	for i, s := range signals {
		if s.own {
			read(i, max(0, min(ownTimeout, time.Until(deadline))))
		}
	}
	return readings
}

// readSignals returns the signals that have something to tell this session.
func (c *composer) readSignals(ctx context.Context, signals []*signal) (blocks []*block) {
	for i, r := range c.readAll(ctx, signals) {
		s, b, err := signals[i], r.block, r.err
		switch {
		case err != nil:
			c.failed(s, err)
		case b.total == 0:
			c.brief.deliveries.record(s.title, "")
			c.verdict(s, empty, "nothing to say")
		case !s.recurs && c.brief.deliveries.has(s.title, b.hash()):
			c.verdict(s, skipped, "unchanged since it was last delivered")
		default:
			blocks = append(blocks, b)
		}
	}
	return blocks
}

func (c *composer) failed(s *signal, err error) {
	reason, mend := plain.Excerpt(err.Error(), faultChars/2), "Run `base doctor`."
	if _, late := errors.AsType[timeoutError](err); late {
		reason = "it timed out: " + reason
	}
	if s.own {
		mend = "It is defined in base.toml."
	}
	c.verdict(s, failed, reason)
	c.fault(fmt.Sprintf("the signal %s is missing here: %s. %s", s.name, reason, mend))
}

func (c *composer) readSignal(ctx context.Context, s *signal) (*block, error) {
	b, budget := &block{signal: s}, c.config.MaxChars
	if c.config.HostLimit > 0 {
		budget = min(budget, c.config.HostLimit)
	}
	if s.own {
		q := question{read: func(txs []*graph.Tx) (table, error) { return listOwn(ctx, s, budget, txs) }}
		if !mayVary(s.query) {
			q.key = fmt.Sprintf("%d %q %q", budget, s.template, s.query)
		}
		return b, c.extend(ctx, b, c.sources, q, "")
	}
	file, err := signalFiles.ReadFile("signals/" + s.name + ".rq")
	if err != nil {
		return nil, err
	}
	text, open := string(file), ""
	if strings.Contains(text, "?open") {
		open = c.openIRIs()
	}
	q := question{fmt.Sprintf("%d %s %s", budget, s.name, open), s.classes, func(txs []*graph.Tx) (table, error) {
		return listBuiltIn(ctx, s, text, open, budget, txs[0])
	}}
	for _, from := range c.sources {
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

// extend adds a listing's lines to a block, each followed by suffix.
func (c *composer) extend(ctx context.Context, b *block, from []*source, q question, suffix string) error {
	if len(from) == 0 {
		return nil
	}
	rows, err := c.brief.cache.rows(ctx, from, q)
	if err != nil {
		return err
	}
	l := listingOf(rows)
	b.total, b.cut = b.total+l.total, b.cut+l.cut
	for _, line := range l.lines {
		b.lines = append(b.lines, bullet+plain.Line(line)+suffix+"\n")
	}
	return nil
}

func (c *composer) openIRIs() string {
	var iris strings.Builder
	for _, slug := range c.open {
		iris.WriteString(" " + node.IRI("handoff", slug).Value() + " ")
	}
	return iris.String()
}

func (c *composer) showSignals(blocks []*block) {
	room := space{c.config.MaxChars, c.page.fit(c.config.HostLimit)} // again, for any new warnings
	c.page.signals = share(blocks, room)
	for _, b := range blocks {
		hash := ""
		switch {
		case b.shown == 0:
			c.verdict(b.signal, skipped, fmt.Sprintf("no room for any of its %d lines in signal.max_chars and signal.host_limit", b.total))
		case b.shown < b.total:
			c.verdict(b.signal, trimmed, fmt.Sprintf("%d of %d lines fit the budget, so it is not recorded as delivered", b.shown, b.total))
		case b.cut > 0:
			c.verdict(b.signal, trimmed, plain.Count(b.cut, "line")+" too long for the budget, so it is not recorded as delivered")
		case b.recurs:
			c.verdict(b.signal, shown, "it recurs until it is settled")
		case c.brief.deliveries.off:
			c.verdict(b.signal, shown, "nothing is deduped for this session")
		default:
			hash = b.hash()
			c.verdict(b.signal, shown, "new or changed since it was last delivered")
		}
		c.brief.deliveries.record(b.title, hash)
	}
	slices.SortStableFunc(c.brief.Verdicts, byPriority(allSignals(c.config)))
}

func byPriority(signals []*signal) func(a, b Verdict) int {
	place := map[string]int{}
	for i, s := range signals {
		place[s.name] = i
	}
	return func(a, b Verdict) int { return place[a.Signal] - place[b.Signal] }
}
