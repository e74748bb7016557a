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
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
// creates nothing.
func Find(dir string, home Home) (*Set, error) {
	globalRoot, err := home.globalRoot()
	if err != nil {
		return nil, err
	}
	if dir, err = files.Resolve(dir); err != nil {
		return nil, fmt.Errorf("cannot look for a workspace: %w", err)
	}
	s := &Set{Dir: dir, Home: home, Config: defaultConfig(), Now: time.Now}
	s.Config.overlay(filepath.Join(globalRoot, configFile))
	s.Global = newTier(s, globalRoot, true)

	s.repo = git.Find(dir)
	if root := s.findWorkspace(); root != "" {
		s.Config = s.Config.forWorkspace(root, s.Checkout)
		s.Workspace = newTier(s, root, false)
		s.Config.Project = cmp.Or(s.projectOf(s.repo), s.Config.Project)
	}
	return s, nil
}

// Home is what the environment says of the user's folders. Either may be "".
type Home struct {
	User string // the user's own
	Base string // holds the global tier in place of it: $BASE_HOME
}

// Home returns the home that the tier was found with.
func (t *Tier) Home() Home { return t.set.Home }

// Set returns the tiers that it was found among.
func (t *Tier) Set() *Set { return t.set }

func (h Home) globalRoot() (string, error) {
	dir := h.Base
	// No shell expands a ~ that is set in a host's settings.
	if dir == "" || dir == "~" || strings.HasPrefix(filepath.ToSlash(dir), "~/") {
		if h.User == "" {
			return "", plain.WithHint(errors.New("cannot find the global tier: there is no home folder"), "set BASE_HOME to the folder that should hold it")
		}
		dir = filepath.Join(h.User, strings.TrimPrefix(dir, "~"))
	}
	if resolved, err := files.Resolve(dir); err == nil {
		dir = resolved // an unusable home must not cost the workspace too
	}
	return filepath.Abs(filepath.Join(dir, globalFolder))
}

// isWorkspace is false for a .base folder that only holds documents, as one made by mistake does.
func isWorkspace(dir string) bool {
	folder := filepath.Join(dir, tierFolder)
	return files.IsDir(folder) && slices.ContainsFunc([]string{configFile, storeFolder, originalFile}, func(name string) bool {
		_, err := os.Lstat(filepath.Join(folder, name))
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// projectOf returns the name of a repository that lies below the workspace's
// root, as one of several may, and otherwise "".
func (s *Set) projectOf(repo *git.Repo) string {
	if repo == nil || repo.Root == s.Checkout {
		return ""
	}
	repo = repo.Outermost()
	main, root := repo.Main(), s.Workspace.root
	holds := func(dir, inner string) bool { _, ok := files.Within(dir, inner); return ok }
	if holds(main, root) || holds(repo.Root, root) || !holds(root, main) && !holds(root, repo.Root) {
		return ""
	}
	return repo.Name()
}

// searchUp returns the nearest workspace root at or above dir, or "".
func (s *Set) searchUp(dir string) string {
	for {
		if !s.isGlobalRoot(dir) {
			s.searched = append(s.searched, dir)
			if isWorkspace(dir) {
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
