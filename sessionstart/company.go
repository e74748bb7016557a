package sessionstart

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/node/worklock"
	"github.com/base/base/internal/session"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// addCompany tells of the other sessions: what they did here since the handoff,
// which are at work, and the locks that they hold.
func (c *composer) addCompany(ctx context.Context) {
	if c.set.Workspace == nil || c.GlobalOnly {
		return
	}
	registry := session.In(c.set.Workspace.Dir(), func() time.Time { return c.Now })
	records := registry.All()
	var lines []string
	for _, r := range records {
		if r.ID == c.SessionID {
			lines, c.page.forMail = slices.Insert(lines, 0, "you are "+r.Name), registry.Flagged(r)
		} else if r.Live() {
			lines = append(lines, describeSession(r, c.Now))
		}
	}
	title := "Sessions at work here"
	if len(lines) > 1 || len(lines) == 1 && c.SessionID == "" {
		title += "; `base send --to NAME TEXT` reaches one"
	}
	if trail := c.trail(ctx, records); c.own != nil {
		c.addBlock("trail", "Since your handoff was written", "event", "base handoff resume", trail)
	} else {
		c.addBlock("trail", "The last session here left no handoff", "event", "git status", trail)
	}
	c.addBlock("sessions", title, "session", "base session list", lines)
	c.addBlock("locks", "Locks held", "lock", "base lock list", c.locks(ctx))
}

func (c *composer) addBlock(name, title, counted, list string, lines []string) {
	if len(lines) == 0 {
		return
	}
	b := &block{signal: signal{list: list}.as(name, 0, essential, counted, title), total: len(lines)}
	const most = 20
	for _, line := range lines[:min(most, len(lines))] {
		b.lines = append(b.lines, bullet+excerpt(line, cutLineChars)+"\n")
	}
	c.page.blocks = append(c.page.blocks, b)
}

func describeSession(r *session.Record, now time.Time) string {
	facts := []string{r.Host}
	if r.Lane != "" {
		facts = append(facts, "lane "+r.Lane)
	}
	if r.Branch != "" {
		facts = append(facts, "branch "+r.Branch)
	}
	return fmt.Sprintf("%s (%s, last seen %s ago)", r.Name, strings.Join(facts, ", "), plain.Age(r.LastSeenAt, now))
}

// trail runs git only if a session has worked here since the handoff or the head
// has moved, or where there is no handoff, if the last session died.
func (c *composer) trail(ctx context.Context, records []*session.Record) []string {
	const (
		gitTimeout     = time.Second
		commits, paths = 5, 12
	)
	// A session that was compacted or resumed has lost sight of its own work too.
	self := c.SessionID
	if c.Source == "compact" || c.Source == "resume" {
		self = ""
	}
	var since handoff.Origin
	if c.own != nil {
		since = handoff.Origin{At: c.own.CreatedAt, Position: git.Position{Branch: c.own.Branch, Head: c.own.Head}, Anywhere: c.own.Tier == tiers.GlobalName, Received: c.own.Received}
	}
	last := handoff.LastSession(c.set, records, since.At, self)
	if c.own == nil && (last == nil || last.Ending != session.Died) || last == nil && !since.HasMoved(ctx, c.set) {
		return nil
	} else if c.own == nil {
		since = handoff.Origin{At: last.StartedAt, Position: git.Position{Branch: last.Branch, Head: last.Head}}
	}
	var lines []string
	if last != nil && last.ID == c.SessionID {
		lines = append(lines, "this session has itself worked on here")
	} else if last != nil {
		lines = append(lines, fmt.Sprintf("the session %s (%s) worked here, and %s", last.Name, last.Host, last.Fate(c.Now)))
	}
	drift, err := within(ctx, gitTimeout, func(ctx context.Context) (*handoff.Drift, error) { return since.Drift(ctx, c.set, true) })
	if err != nil {
		return append(lines, "git could not tell what has changed: "+err.Error())
	} else if drift == nil {
		return lines
	}
	if drift.BranchChanged {
		lines = append(lines, fmt.Sprintf("the branch has changed from %s to %s", drift.BranchThen, drift.Branch))
	}
	if drift.MissingCommit != "" {
		lines = append(lines, "this clone lacks the commit that it was written at, "+excerpt(drift.MissingCommit, 64)+": fetch it, or push it from the other machine")
	}
	if drift.CommitsSince > 0 {
		lines = append(lines, plain.Count(drift.CommitsSince, "commit")+": "+someOf(drift.Commits, drift.CommitsSince, commits, "; "))
	} else if drift.MissingCommit == "" && since.HasMoved(ctx, c.set) {
		lines = append(lines, "the head has moved, but gained no commit")
	}
	if drift.UncommittedCount > 0 {
		lines = append(lines, plain.Count(drift.UncommittedCount, "uncommitted file")+": "+someOf(drift.Uncommitted, drift.UncommittedCount, paths, separator))
	} else {
		lines = append(lines, "nothing is uncommitted")
	}
	return lines
}

// someOf joins the first few of some texts, and counts the rest of their total.
func someOf(texts []string, total, shown int, between string) string {
	var parts []string
	for _, text := range texts[:min(shown, len(texts))] {
		parts = append(parts, excerpt(text, 72))
	}
	if rest := total - len(parts); rest > 0 {
		parts = append(parts, fmt.Sprintf("and %d more", rest))
	}
	return strings.Join(parts, between)
}

func (c *composer) locks(ctx context.Context) (lines []string) {
	for _, from := range c.sources {
		held, _ := within(ctx, tierTimeout, func(ctx context.Context) (answer, error) { // the tier's faults are told already
			return c.brief.cache.ask(ctx, []*source{from}, question{"locks", []string{"WorkLock"}, func(txs []*graph.Tx) (answer, error) {
				locks, err := worklock.Read(ctx, from.Tier, txs[0])
				return answer{Locks: slices.DeleteFunc(locks, func(l worklock.Lock) bool { return l.Status != worklock.Held })}, err
			}})
		})
		for _, l := range held.Locks {
			line := fmt.Sprintf("%s, by %s", l.Name, l.Holder)
			if l.IsDead(from.Tier, c.Now) {
				line += ", whose session is dead; `base lock claim` takes it over"
			}
			lines = append(lines, line)
		}
	}
	return lines
}
