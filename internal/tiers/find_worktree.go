package tiers

import (
	"path/filepath"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
)

// A link maps a checkout that can be removed to the folder that outlives it.
type link struct{ checkout, main string }

// toMain returns the same place in the main folder, and whether dir is in the checkout.
func (l link) toMain(dir string) (string, bool) {
	place, ok := files.Within(l.checkout, dir)
	return filepath.Join(l.main, place), ok
}

// findLink finds the linked worktree that holds s.Dir, be it through submodules.
func (s *Set) findLink() (l link, found bool) {
	for repo := s.repo; repo != nil; repo = repo.Parent() {
		l = link{repo.Root, repo.Main()}
		if s.Worktree = repo.Worktree; s.Worktree != "" {
			return l, true
		}
		// With --separate-git-dir, a worktree that was used first has chosen the repository's folder.
		if place, _ := l.toMain(s.Dir); l.main != l.checkout && hasWorkspaceUpTo(place, l.main) {
			return l, true
		}
	}
	return link{}, false
}

func hasWorkspaceUpTo(dir, top string) bool {
	return isWorkspace(dir) || dir != top && hasWorkspaceUpTo(filepath.Dir(dir), top)
}

// findWorkspace returns the workspace's root, or "". From a linked worktree that
// is the nearest at the same place in the main folder, or where the worktree's
// own would be there, if that is nearer.
func (s *Set) findWorkspace() string {
	own := s.searchUp(s.Dir)
	s.Checkout = own
	l, linked := s.findLink()
	if !linked {
		return own
	}
	searchedHere := s.searched
	place, _ := l.toMain(s.Dir)
	shared := s.searchUp(place)
	ownInMain, ownInWorktree := l.toMain(own)
	isSeparate := func(root string) bool { return s.Config.forWorkspace(root, root).Worktrees == WorktreesSeparate }
	if shared == "" && s.Config.Worktrees == WorktreesSeparate || shared != "" && isSeparate(shared) || ownInWorktree && isSeparate(own) {
		if shared != "" && !ownInWorktree {
			s.Checkout = ""
			s.searched = slices.DeleteFunc(searchedHere, func(dir string) bool { _, ok := l.toMain(dir); return !ok })
		}
		return s.Checkout
	}
	s.link = &l
	switch _, ownIsAbove := files.Within(own, shared); {
	case ownInWorktree && len(ownInMain) > len(shared):
		shared = ownInMain
	case shared == "":
		return own
	case !ownInWorktree && !ownIsAbove && own != "" && graph.Exists(filepath.Join(own, tierFolder, storeFolder)):
		s.Notice("this worktree uses its repository's workspace in %s, not the one in %s", shared, own)
	}
	if ownInWorktree && graph.Exists(filepath.Join(own, tierFolder, storeFolder)) {
		s.stray = own
	}
	s.Checkout = shared
	if back, ok := (link{l.main, l.checkout}).toMain(shared); ok {
		s.Checkout = back
	}
	return shared
}

// recordCheckout lets the worktrees of a repository made with --separate-git-dir
// find the workspace that its main checkout uses.
func (s *Set) recordCheckout() error {
	if s.repo == nil || s.link != nil {
		return nil
	}
	return s.repo.RecordMain()
}
