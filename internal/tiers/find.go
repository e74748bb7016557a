// Package tiers finds, configures and opens the two places where base keeps a
// graph: the workspace tier, in the nearest .base folder, and the global tier,
// under the user's home.
//
// Call [Find], then [Set.Reading] or [Set.Writing] for the tiers to use, and
// [Tier.View] or [Tier.Update] on those. [Scaffold] makes a new workspace.
//
// The public package of the same name is the part of this one that is promised
// to other programs. Config, adoption, upkeep and the safety copy are not.
package tiers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/text/plain"
)

const (
	globalFolder = ".base-gbl"
	tierFolder   = ".base"
	storeFolder  = "store"
	configFile   = "base.toml"
	originalFile = "graph.nq"
)

// Find returns the tiers for dir. It runs no command, opens no store and
// creates nothing. The global tier is under $BASE_HOME, or else the home folder.
func Find(dir string) (*Set, error) {
	home, err := homeDir()
	if err != nil {
		return nil, err
	}
	if dir, err = files.Resolve(dir); err != nil {
		return nil, fmt.Errorf("cannot look for a workspace: %w", err)
	}
	s := &Set{Dir: dir, Config: defaultConfig(), Now: time.Now}
	globalRoot := filepath.Join(home, globalFolder)
	s.Config.overlay(filepath.Join(globalRoot, configFile))
	s.Global = newTier(s, globalRoot, true)

	if root := s.findWorkspace(); root != "" {
		s.Config = s.Config.forWorkspace(root)
		s.Workspace = newTier(s, root, false)
	}
	return s, nil
}

func homeDir() (string, error) {
	home := os.Getenv("BASE_HOME")
	// No shell expands a ~ that is set in a host's settings.
	if home == "" || home == "~" || strings.HasPrefix(filepath.ToSlash(home), "~/") {
		own, err := os.UserHomeDir()
		if err != nil {
			return "", plain.WithHint(fmt.Errorf("cannot find the global tier: %w", err), "set BASE_HOME to the folder that should hold it")
		}
		home = filepath.Join(own, strings.TrimPrefix(home, "~"))
	}
	if resolved, err := files.Resolve(home); err == nil {
		return resolved, nil
	}
	return filepath.Abs(home) // an unusable home must not cost the workspace too
}

// findWorkspace returns the workspace's root, or "".
func (s *Set) findWorkspace() string {
	own := s.searchUp(s.Dir)
	s.Checkout = own
	repo := git.Find(s.Dir)
	if repo == nil {
		return own
	}
	if s.Worktree = repo.Worktree; repo.Main == "" {
		return own
	}
	return s.chooseForWorktree(repo, own)
}

// chooseForWorktree picks between own, the nearest workspace from inside a
// linked worktree, and the nearest from the same place in the main checkout.
func (s *Set) chooseForWorktree(repo *git.Repo, own string) string {
	place, _ := files.Within(repo.Root, s.Dir)
	searchedHere := s.searched
	shared := s.searchUp(filepath.Join(repo.Main, place))
	if shared == "" {
		s.separate = s.Config.Worktrees == WorktreesSeparate
		return own
	}
	ownPlace, ownInWorktree := files.Within(repo.Root, own)
	sharedPlace, sharedInMain := files.Within(repo.Main, shared)
	s.separate = s.Config.forWorkspace(shared).Worktrees == WorktreesSeparate ||
		ownInWorktree && s.Config.forWorkspace(own).Worktrees == WorktreesSeparate
	switch {
	case s.separate:
		s.searched = slices.DeleteFunc(searchedHere, func(dir string) bool { _, ok := files.Within(repo.Root, dir); return !ok })
		if !ownInWorktree {
			s.Checkout = ""
		}
		return s.Checkout
	case ownInWorktree && (!sharedInMain || ownPlace != sharedPlace && len(filepath.Join(repo.Main, ownPlace)) > len(shared)):
		return own // nearer than any that the main checkout has
	case ownInWorktree && graph.Exists(filepath.Join(own, tierFolder, storeFolder)):
		s.Notice("this worktree uses the workspace in %s; to use its own store, set worktrees = %q in its %s",
			shared, WorktreesSeparate, filepath.Join(tierFolder, configFile))
	}
	if s.Checkout = shared; sharedInMain {
		s.Checkout = filepath.Join(repo.Root, sharedPlace)
	}
	return shared
}

// searchUp returns the nearest workspace root at or above dir, or "".
func (s *Set) searchUp(dir string) string {
	for {
		if !s.isGlobalRoot(dir) {
			s.searched = append(s.searched, dir)
			if files.IsDir(filepath.Join(dir, tierFolder)) {
				return dir
			}
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// isGlobalRoot also knows another home's global tier, by its name.
func (s *Set) isGlobalRoot(dir string) bool {
	return dir == s.Global.root || filepath.Base(dir) == globalFolder
}
