package tiers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/loops"
	"github.com/base/base/internal/plain"
	"github.com/base/base/internal/safety"
)

// Loss is a workspace store that has vanished while it held open loops.
type Loss struct {
	Root     string    // the workspace's root; its .base folder may be gone too
	CopiedAt time.Time // when its safety copy last changed
}

// String says what happened and what to run.
func (l *Loss) String() string {
	return fmt.Sprintf("The workspace store in %s has vanished (git clean -fdx does that). "+
		"Its open loops and their documents were saved on %s: run `base restore --safety-copy` to bring them back.",
		plain.Line(filepath.Join(l.Root, tierFolder)), l.CopiedAt.Format("2006-01-02 15:04"))
}

// Recovery is what came back from a safety copy.
type Recovery struct {
	Root      string   `json:"root"`
	Restored  []string `json:"restored"`  // slugs of loops
	Archived  []string `json:"archived"`  // slugs of handoffs that gave way to a newer one
	Documents []string `json:"documents"` // files that were written back
}

func (s *Set) safetyHome() string { return filepath.Join(s.Global.root, "safety") }

// keeper serves the global tier too, for which it never finds or makes a copy.
func (t *Tier) keeper() safety.Keeper {
	return safety.Keeper{
		Home: t.set.safetyHome(), Root: t.root, StoreDir: t.storeDir(),
		Config: filepath.Join(t.Dir(), configFile), Locate: t.Absolute,
	}
}

// CheckSafetyCopy verifies the copy of a workspace's open loops and brings it
// up to date. Every write does the latter, but keeps quiet when it cannot.
func (t *Tier) CheckSafetyCopy(ctx context.Context) error {
	err := each(t.keeper().Current(), func(c safety.Copy) error { return c.DropDamaged(ctx) })
	return errors.Join(err, t.refreshSafetyCopy(ctx))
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

func each(copies []safety.Copy, do func(safety.Copy) error) error {
	var errs []error
	for _, c := range copies {
		errs = append(errs, do(c))
	}
	return errors.Join(errs...)
}

// RestoreSafetyCopy merges the open loops of a vanished store into the
// workspace, and writes back their missing documents. What was written since
// the loss is kept. With no loss to mend, it takes the newest other copy.
func (s *Set) RestoreSafetyCopy(ctx context.Context) (Recovery, error) {
	t, copies := s.nearestCopies(safety.Keeper.Lost)
	if t == nil {
		t, copies = s.nearestCopies(func(k safety.Keeper) []safety.Copy {
			others := slices.Concat(k.Aside(), k.Current())
			return others[:min(1, len(others))]
		})
	}
	if t == nil {
		return Recovery{}, plain.WithHint(fmt.Errorf("there is no safety copy of a workspace at or above %s", s.Dir),
			"run this where the workspace was, or `base restore FILE` with a backup")
	}
	if t != s.Workspace {
		defer func() { _ = t.close() }()
	}
	if err := os.MkdirAll(t.Dir(), 0o777); err != nil {
		return Recovery{}, t.explainWrite(err)
	}
	recovery, err := t.recoverFrom(ctx, copies)
	if err == nil {
		t.retireCopies(ctx, copies)
	}
	return recovery, err
}

// retireCopies removes copies that were merged, once the store has its own.
func (t *Tier) retireCopies(ctx context.Context, merged []safety.Copy) {
	current := t.keeper().Current()
	merged = slices.DeleteFunc(merged, func(c safety.Copy) bool { return len(current) > 0 && c.Dir == current[0].Dir })
	retire := func(c safety.Copy) error {
		if _, err := c.Loops(ctx); err != nil {
			return c.SetAside() // what is left of a damaged loop may still be worth reading
		}
		return c.Remove()
	}
	if t.refreshSafetyCopy(ctx) != nil || each(merged, retire) != nil {
		t.set.notice("the loops are back, but %s could not be updated; run `base restore --safety-copy` again where it is writable", t.set.safetyHome())
	}
}

// recoverFrom writes the documents first, so that no loop comes back without its own.
func (t *Tier) recoverFrom(ctx context.Context, copies []safety.Copy) (Recovery, error) {
	recovery := Recovery{Root: t.root, Restored: []string{}, Documents: []string{}}
	var saved [][]loops.Node
	for _, c := range copies {
		nodes, err := c.Loops(ctx)
		if err != nil {
			t.set.notice("part of the safety copy could not be restored: %v", err)
		}
		documents, err := c.RestoreDocuments(nodes)
		if err != nil {
			return Recovery{}, t.explainWrite(err)
		}
		saved, recovery.Documents = append(saved, nodes), append(recovery.Documents, documents...)
	}
	err := t.Update(ctx, func(tx *graph.Tx) error {
		restored := make(map[rdf.Term]bool)
		for _, nodes := range saved {
			plan, err := safety.PlanMerge(tx, nodes)
			if err == nil {
				err = plan.Apply(tx)
			}
			if err != nil {
				return err
			}
			for _, node := range plan.Nodes {
				restored[node.IRI] = true
			}
			recovery.Restored = append(recovery.Restored, loops.Slugs(plan.Nodes)...)
		}
		archived, err := loops.Settle(tx, time.Now(), restored)
		recovery.Archived = loops.Slugs(archived)
		return err
	})
	return recovery, err
}
