package tiers

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/tiers/item"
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
	theirs := map[rdf.Term][]rdf.Quad{}
	err := stray.View(ctx, func(tx *graph.Tx) error {
		for quad, err := range tx.Match(graph.Pattern{}) {
			if err != nil {
				return err
			}
			if quad.Predicate == ops.IRI("handoffDoc") {
				quad.Object = rdf.String(t.Relative(stray.Absolute(quad.Object.Value())))
			}
			theirs[quad.Subject] = append(theirs[quad.Subject], quad)
		}
		return nil
	})
	if err == nil {
		err = t.Update(ctx, func(tx *graph.Tx) error { return t.addNodes(tx, theirs, "-"+ops.Slugify(filepath.Base(stray.root))) })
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

// addNodes keeps the later state of a node that both sides have. Where the two
// made different nodes under one name, the one that is added gets a suffix.
func (t *Tier) addNodes(tx *graph.Tx, theirs map[rdf.Term][]rdf.Quad, suffix string) error {
	renamed := map[rdf.Term]rdf.Term{}
	var stale, added []rdf.Quad
	for subject := range theirs {
		node := ops.Node{IRI: subject, Quads: theirs[subject]}
		ours, err := item.Read(tx, subject)
		for err == nil && areNamesakes(node, ours) {
			renamed[subject] = rdf.IRI(ours.IRI.Value() + suffix)
			ours, err = item.Read(tx, renamed[subject])
		}
		if err != nil {
			return fmt.Errorf("reading %s: %w", subject, err)
		}
		if len(ours.Quads) == 0 || node.Latest("updatedAt").After(ours.Latest("updatedAt")) {
			stale, added = append(stale, ours.Quads...), append(added, node.Quads...)
		}
	}
	for i := range added {
		for _, term := range []*rdf.Term{&added[i].Subject, &added[i].Object} {
			if to, ok := renamed[*term]; ok {
				*term = to
			}
		}
	}
	if err := errors.Join(tx.Remove(stale...), tx.Add(added...)); err != nil {
		return err
	}
	_, err := item.Settle(tx, t.set.Now(), nil)
	return err
}

func areNamesakes(a, b ops.Node) bool {
	differs := func(property string) bool { return a.Text(property) != b.Text(property) }
	return len(b.Quads) > 0 && slices.ContainsFunc([]string{"project", "lane", "name", "documentText", "noteText"}, differs)
}
