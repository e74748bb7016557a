package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/tiers"
)

// StatusRequest asks for the state of every workspace.
type StatusRequest struct {
	ForgetGone bool `json:"-"` // take those that are gone off the list
}

// WorkspaceStatus counts what a session in a workspace would be told of, the global tier apart.
type WorkspaceStatus struct {
	Root         string    `json:"root"`
	Project      string    `json:"project"`
	Handoffs     int       `json:"handoffs"`
	Forks        int       `json:"forks"`
	Reminders    int       `json:"reminders"` // that are due
	Stopped      int       `json:"stopped"`   // reports of stopped work
	Sessions     int       `json:"sessions"`  // that are live
	LastActivity time.Time `json:"lastActivity,omitzero"`
	Current      bool      `json:"current,omitempty"`
	Gone         bool      `json:"gone,omitempty"`
	Problem      string    `json:"problem,omitempty"` // why the counts cannot be trusted
}

// Status returns the workspaces used on this machine, the latest first. One that
// cannot be read has a Problem, and is no error.
func (a *App) Status(ctx context.Context, r StatusRequest) (all []WorkspaceStatus, err error) {
	roots, err := a.Tiers.Used()
	for _, root := range roots {
		s := WorkspaceStatus{Root: root, Current: a.Tiers.Workspace != nil && a.Tiers.Workspace.Root() == root}
		set, fault := a.Tiers.At(root)
		if fault == nil {
			fault = errors.Join(s.read(ctx, &App{Caller: a.Caller, Tiers: set}), set.Close())
		}
		if s.Gone = errors.Is(fault, tiers.ErrGone); fault != nil {
			s.Problem = fault.Error()
		}
		if s.Gone && r.ForgetGone {
			a.Warn(a.Tiers.Forget(root))
		} else {
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b WorkspaceStatus) int { return b.LastActivity.Compare(a.LastActivity) })
	return all, errors.Join(err, ctx.Err())
}

func (s *WorkspaceStatus) read(ctx context.Context, there *App) error {
	tier, now := there.Tiers.Workspace, there.Now()
	s.Project, s.Sessions = there.Tiers.Config.Project, len(there.sessions().Live())
	err := tier.View(ctx, func(tx *graph.Tx) error {
		var at Attention
		loopsErr := at.readLoops(ctx, tier, tx, now)
		s.Handoffs, s.Forks, s.Reminders, s.Stopped = len(at.Handoffs), at.Forks, len(at.Due), len(at.Stopped)
		last, err := node.LastChange(ctx, tx)
		s.LastActivity = last.Truncate(time.Second)
		return errors.Join(loopsErr, err)
	})
	if loss := there.Tiers.Vanished(); err == nil && loss != nil {
		return errors.New(loss.String())
	}
	return err
}

func count[T any](items []T, wanted func(T) bool) (n int) {
	for _, item := range items {
		if wanted(item) {
			n++
		}
	}
	return n
}
