package tiers

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers/safety"
)

// Loss is a workspace store that has vanished or been replaced while it held items.
type Loss struct {
	Root     string    // the workspace's root; its .base folder may be gone too
	CopiedAt time.Time // when its safety copy last changed
}

// String says what happened and what to run.
func (l *Loss) String() string {
	return fmt.Sprintf("The workspace store in %s has vanished, or another has taken its place (git clean -fdx and git stash -a do that). "+
		"Its open loops, other items and documents were saved on %s: run `base restore --safety-copy` to bring them back.",
		plain.Line(filepath.Join(l.Root, tierFolder)), l.CopiedAt.Format("2006-01-02 15:04"))
}

func (s *Set) safetyHome() string { return filepath.Join(s.Global.root, "safety") }

// keeper serves the global tier too, for which it never finds or makes a copy.
func (t *Tier) keeper() safety.Keeper {
	return safety.Keeper{
		Home: t.set.safetyHome(), Root: t.root, StoreDir: t.StoreDir(),
		Config: filepath.Join(t.Dir(), configFile), Locate: t.Absolute,
	}
}

// safetyTurn gives nil for the global tier, which has no copy.
func (t *Tier) safetyTurn(ctx context.Context, revision string) (*safety.Turn, error) {
	if t.global {
		return nil, nil
	}
	_, _ = t.ensureToken() // without one, only a move goes unnoticed
	return t.keeper().Turn(context.WithoutCancel(ctx), revision)
}

// RenewSafetyCopy writes a workspace's copy anew, whatever state it was in.
func (t *Tier) RenewSafetyCopy(ctx context.Context) error {
	store, err := t.store()
	if err != nil || !graph.Exists(t.StoreDir()) {
		return err
	}
	turn, err := t.safetyTurn(ctx, "")
	if turn == nil {
		return err
	}
	defer turn.End()
	return store.View(func(tx *graph.Tx) error { return turn.CatchUp(ctx, tx) })
}

// CatchUpSafetyCopy renews the copy if a write could not save, as in a sandbox,
// or if the workspace has moved. Otherwise it opens no store.
func (t *Tier) CatchUpSafetyCopy(ctx context.Context) error {
	if revision, err := t.Revision(); !t.keeper().Behind(revision) {
		return err
	}
	return t.RenewSafetyCopy(ctx)
}

// Vanished reports a lost store of the workspace, or of a nearer one whose
// .base folder has gone. It does so until the safety copy is restored or
// dismissed, even once a new store exists. Normally it returns nil.
func (s *Set) Vanished() *Loss {
	t, lost := s.nearestCopies(safety.Keeper.Lost)
	if t == nil {
		return nil
	}
	return &Loss{Root: t.root, CopiedAt: lost[0].Time}
}

// nearestCopies returns the nearest workspace, past or present, for which list finds any.
func (s *Set) nearestCopies(list func(safety.Keeper) []safety.Copy) (*Tier, []safety.Copy) {
	if !files.IsDir(s.safetyHome()) {
		return nil, nil
	}
	for _, root := range s.searched {
		t := s.Workspace
		if t == nil || t.root != root {
			t = &Tier{set: s, root: root, namespace: s.Config.namespace}
		}
		if !files.IsDir(t.StoreDir()) { // with a store, the next save follows a move
			t.token()
		}
		if copies := list(t.keeper()); len(copies) > 0 {
			return t, copies
		}
	}
	return nil, nil
}

// DismissSafetyCopy stops [Set.Vanished] from reporting a loss, and returns it.
// The copy stays for [Set.RestoreSafetyCopy].
func (s *Set) DismissSafetyCopy() (*Loss, error) {
	loss := s.Vanished()
	_, lost := s.nearestCopies(safety.Keeper.Lost)
	return loss, each(lost, safety.Copy.SetAside)
}

func each[T any](items []T, do func(T) error) error {
	var errs []error
	for _, item := range items {
		errs = append(errs, do(item))
	}
	return errors.Join(errs...)
}
