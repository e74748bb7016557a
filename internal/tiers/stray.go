package tiers

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/tiers/merge"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/internal/tiers/safety"
)

// Arrive does what [Find] may not, since it writes: it lists this workspace, lets the
// repository's other checkouts find it, and takes in a store that would go with this
// worktree. Normally it finds nothing to do. What fails becomes a notice.
func (s *Set) Arrive(ctx context.Context) {
	if s.Workspace == nil {
		return
	}
	s.NoteUse()
	_ = s.recordCheckout() // in a sandbox git's folder is read-only; the next hook is not in one
	if s.stray == "" {
		return
	}
	stray := newTier(s, s.stray, false)
	if err := errors.Join(s.Workspace.takeIn(ctx, stray), stray.close()); err != nil {
		s.Notice("%s is not in view, since it could not be moved to the workspace that all worktrees share: %v", stray.StoreDir(), err)
	}
}

// takeIn adds another tier's nodes to this one, and sets its store aside.
func (t *Tier) takeIn(ctx context.Context, stray *Tier) error {
	if repo := git.Find(stray.root); repo != nil && repo.Tracks(ctx, stray.StoreDir()) {
		return errors.New("git tracks it, so it may be anyone's")
	}
	relocate := func(quad rdf.Quad) rdf.Quad {
		if ops.Is(quad.Predicate, "handoffDoc") {
			quad.Object = rdf.String(t.Relative(stray.Absolute(quad.Object.Value())))
		}
		return quad
	}
	source := merge.Source{Suffix: "-" + ops.Slugify(filepath.Base(stray.root)), Settling: t.Settling(ctx)}
	dir, err := stray.own(storeFolder)
	if err = cmp.Or(err, t.prepare(ctx)); err == nil {
		err = t.merge(ctx, func(tx *graph.Tx) error { _, err := absorb(tx, dir, source, relocate); return err })
	}
	if err != nil {
		return err
	}
	aside, err := stray.asidePath("sharing")
	if err != nil {
		return err
	}
	if err := errors.Join(stray.close(), os.Rename(stray.StoreDir(), aside)); err != nil && graph.Exists(stray.StoreDir()) {
		return err
	}
	t.set.Notice("this worktree's own store has joined the workspace in %s, which outlives it", t.root)
	return each(stray.keeper().Lost(), safety.Copy.Remove)
}
