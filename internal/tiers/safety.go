package tiers

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers/safety"
)

// Loss is a workspace store that has vanished or been replaced while it held open loops.
type Loss struct {
	Root     string    // the workspace's root; its .base folder may be gone too
	CopiedAt time.Time // when its safety copy last changed
}

// String says what happened and what to run.
func (l *Loss) String() string {
	return fmt.Sprintf("The workspace store in %s has vanished, or another has taken its place (git clean -fdx and git stash -a do that). "+
		"Its open loops and their documents were saved on %s: run `base restore --safety-copy` to bring them back.",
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

// CheckSafetyCopy verifies the copy of a workspace's open loops and brings it
// up to date. Every write does the latter, but keeps quiet when it cannot.
func (t *Tier) CheckSafetyCopy(ctx context.Context) error {
	err := each(t.keeper().Current(), func(c safety.Copy) error { return c.DropDamaged(ctx) })
	return errors.Join(err, t.refreshSafetyCopy(ctx))
}

// CatchUpSafetyCopy refreshes the copy if a write could not, as in a sandbox,
// or if the workspace has moved. Otherwise it opens no store.
func (t *Tier) CatchUpSafetyCopy(ctx context.Context) error {
	store, err := t.store()
	if err != nil || !t.keeper().Behind(store) {
		return err
	}
	return t.refreshSafetyCopy(ctx)
}

func (t *Tier) refreshSafetyCopy(ctx context.Context) error {
	store, err := t.store()
	if err != nil || t.global {
		return err
	}
	return t.keeper().Refresh(ctx, store)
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
