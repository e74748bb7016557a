package tiers

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/text/plain"
)

// ErrNoWorkspace refuses a write that has no workspace to go to.
var ErrNoWorkspace = errors.New("not in a workspace")

// Set is the tiers seen from one folder, and their config. It is safe for
// concurrent use, and holds no lock between calls.
type Set struct {
	// Workspace is nil outside a workspace.
	Workspace, Global *Tier
	Config            Config
	// Dir is the folder that Find started from, with symbolic links resolved.
	Dir  string
	Home Home
	// Worktree is the name of the linked git worktree that holds Dir, if any.
	Worktree string
	// Checkout is the workspace's root as this checkout has it. It differs from
	// the root only in a worktree that shares its main checkout's workspace.
	Checkout string
	// Now stamps what an adoption or a recovery archives. Find sets the system's clock.
	Now func() time.Time
	// OnWrite, if set, hears of each commit once it is made.
	OnWrite func(*Tier, Change)

	searched []string  // folders, nearest first, where a workspace was looked for
	repo     *git.Repo // the checkout that holds Dir, if any
	link     *link     // set in a worktree that shares its repository's workspace
	stray    string    // the root of a store inside such a worktree, which would go with it

	mu      sync.Mutex
	notices []string
}

// Reading returns the tiers that a read covers, the workspace first.
func (s *Set) Reading(globalOnly bool) []*Tier {
	if globalOnly || s.Workspace == nil {
		return []*Tier{s.Global}
	}
	return []*Tier{s.Workspace, s.Global}
}

// Writing returns the tier that a write goes to. Outside a workspace it fails
// with [ErrNoWorkspace] rather than fall back to the global tier.
func (s *Set) Writing(global bool) (*Tier, error) {
	switch {
	case global:
		return s.Global, nil
	case s.Workspace != nil:
		return s.Workspace, nil
	}
	hint := "run `base scaffold` to make one here, or add -g to use the global tier"
	if s.Vanished() != nil {
		hint = "run `base restore --safety-copy` to bring back the one that vanished, `base scaffold` for a new one, or add -g to use the global tier"
	}
	return nil, plain.WithHint(fmt.Errorf("%w: no %s folder at or above %s", ErrNoWorkspace, tierFolder, s.Dir), hint)
}

// View calls fn with a read transaction on each tier of [Set.Reading], for a
// query that treats them as one dataset.
func (s *Set) View(ctx context.Context, globalOnly bool, fn func(txs ...*graph.Tx) error) error {
	return ViewAll(ctx, s.Reading(globalOnly), func(txs ...*graph.Tx) error { return Apart(ctx, txs, fn) })
}

// ViewAll calls fn with a read transaction on each of the tiers, in their order.
func ViewAll(ctx context.Context, tiers []*Tier, fn func(txs ...*graph.Tx) error) error {
	if len(tiers) == 0 {
		return fn()
	}
	return tiers[0].View(ctx, func(first *graph.Tx) error {
		return ViewAll(ctx, tiers[1:], func(rest ...*graph.Tx) error { return fn(slices.Insert(rest, 0, first)...) })
	})
}

// Warnings returns all that the user should hear of: a store that has vanished,
// the config's problems, and the [Set.Notices].
func (s *Set) Warnings() []string {
	var lost []string
	if loss := s.Vanished(); loss != nil {
		lost = []string{loss.String()}
	}
	return slices.Concat(lost, s.Config.Problems, s.Notices())
}

// Notices returns what using the tiers has brought up so far, such as the
// outcome of an adoption.
func (s *Set) Notices() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.notices)
}

// Notice adds to the [Set.Notices].
func (s *Set) Notice(format string, args ...any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if text := fmt.Sprintf(format, args...); !slices.Contains(s.notices, text) {
		s.notices = append(s.notices, text)
	}
}

// Close releases the stores that were opened.
func (s *Set) Close() error {
	var errs []error
	for _, t := range s.Reading(false) {
		errs = append(errs, t.close())
	}
	return errors.Join(errs...)
}
