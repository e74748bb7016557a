// Package safety keeps a copy of a workspace's items and their documents outside
// the workspace, where git clean cannot reach it.
//
// Take a [Keeper.Turn] before each commit, and call [Turn.Save] after it.
// [Keeper.Lost] finds the copies whose store is gone, and [Copy.Items] reads one.
//
// A copy lives in a folder named for its store's lineage. A store made after a
// loss has another, so nothing that it writes can touch the lost one's copy. A
// copy also records its store's revision, so an older store that is put back
// counts as a loss too.
package safety

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/storage/pages"
	"github.com/base/base/internal/tiers/ops"
)

const (
	asidePrefix = "set-aside-"
	lostPrefix  = "lost-"
	claimPrefix = "claim-"
	maxAside    = 5
)

// Keeper manages the copies of one workspace.
type Keeper struct {
	Home     string // the folder of every workspace's copies
	Root     string // the workspace's root
	StoreDir string
	Config   string // the workspace's config file, which is copied too
	// Locate turns a stored document path into an absolute one.
	Locate func(stored string) string
}

// Copy is the items of one store at one time.
type Copy struct {
	keeper Keeper
	Dir    string
	Time   time.Time
}

func (k Keeper) dir() string {
	sum := sha256.Sum256([]byte(k.Root))
	return filepath.Join(k.Home, fmt.Sprintf("%s-%x", ops.Slugify(filepath.Base(k.Root)), sum[:8]))
}

// copies returns those that have been set aside, or the others, newest first.
func (k Keeper) copies(aside bool) (found []Copy) {
	dir := k.dir()
	for _, name := range namesIn(dir) {
		for _, content := range []string{logFile, loopsFolder} {
			if strings.HasPrefix(name, asidePrefix) != aside {
				break
			}
			if info, err := os.Stat(filepath.Join(dir, name, content)); err == nil {
				found = append(found, Copy{k, filepath.Join(dir, name), info.ModTime()})
				break
			}
		}
	}
	slices.SortFunc(found, func(a, b Copy) int { return b.Time.Compare(a.Time) })
	return found
}

// isOf reports whether the copy was made from the store that has a revision.
func (c Copy) isOf(revision, copied string) bool {
	name := filepath.Base(c.Dir)
	if copied == "" {
		return name == pages.Lineage(revision)
	}
	return !strings.HasPrefix(name, lostPrefix) && pages.Follows(revision, copied)
}

// isCurrent takes a store that cannot be read to be the same one still.
func (c Copy) isCurrent() bool {
	copied := c.mark().revision // first, so that a commit meanwhile cannot put it ahead
	revision, err := pages.Dir{Path: c.keeper.StoreDir}.Revision()
	return err != nil && !files.IsRegular(c.keeper.StoreDir) && !strings.HasPrefix(filepath.Base(c.Dir), lostPrefix) || c.isOf(revision, copied)
}

// Current returns the present store's copy, if it has one.
func (k Keeper) Current() []Copy {
	return slices.DeleteFunc(k.copies(false), func(c Copy) bool { return !c.isCurrent() })
}

// Lost returns the copies of stores that have vanished or been replaced, newest first.
func (k Keeper) Lost() []Copy { return slices.DeleteFunc(k.copies(false), Copy.isCurrent) }

// LostAt returns those of [Keeper.Lost] that were made at one of some revisions.
func (k Keeper) LostAt(revisions ...string) []Copy {
	return slices.DeleteFunc(k.Lost(), func(c Copy) bool { return !slices.Contains(revisions, c.mark().revision) })
}

// Claim lets the holder of a token take over the copies after a move.
func (k Keeper) Claim(token string) error {
	return files.WriteCache(filepath.Join(k.dir(), claimPrefix+token), nil)
}

// TakeOver moves here the copies that the workspace left at the place that it has moved from.
// It needs a token that was claimed there, since anyone can name a place.
func (k Keeper) TakeOver(former Keeper, token string) (err error) {
	if !files.IsRegular(filepath.Join(former.dir(), claimPrefix+token)) {
		return nil
	}
	for _, c := range slices.Concat(former.Lost(), former.Aside()) {
		target := filepath.Join(k.dir(), filepath.Base(c.Dir))
		if files.IsDir(target) { // it has been here before, or has been saved here since
			target = filepath.Join(k.dir(), asidePrefix+rand.Text())
		}
		err = errors.Join(err, cmp.Or(os.MkdirAll(k.dir(), 0o700), os.Rename(c.Dir, target)))
	}
	return err
}

// Aside returns the copies that are kept but no longer reported, newest first.
func (k Keeper) Aside() []Copy { return k.copies(true) }

// Detach makes the copy count as lost, so that no write touches it, and returns it in its new place.
func (c Copy) Detach() (Copy, error) {
	if strings.HasPrefix(filepath.Base(c.Dir), lostPrefix) || strings.HasPrefix(filepath.Base(c.Dir), asidePrefix) {
		return c, nil
	}
	moved := Copy{c.keeper, filepath.Join(filepath.Dir(c.Dir), lostPrefix+rand.Text()), c.Time}
	if err := os.Rename(c.Dir, moved.Dir); err != nil {
		return c, err
	}
	return moved, nil
}

// SetAside stops a lost copy from being reported. Only the newest few are kept.
func (c Copy) SetAside() error {
	if aside := c.keeper.Aside(); len(aside) >= maxAside && aside[len(aside)-1].Dir != c.Dir {
		_ = aside[len(aside)-1].Remove() // at worst one too many is kept
	}
	for _, content := range []string{logFile, loopsFolder} {
		_ = os.Chtimes(filepath.Join(c.Dir, content), time.Time{}, time.Now()) // it is the newest there
	}
	return os.Rename(c.Dir, filepath.Join(filepath.Dir(c.Dir), asidePrefix+rand.Text()))
}

// Remove deletes the copy.
func (c Copy) Remove() error { return os.RemoveAll(c.Dir) }

// namesIn lists a folder, in no order. One that cannot be read is empty.
func namesIn(dir string) []string {
	f, err := os.Open(dir)
	if err != nil {
		return nil
	}
	defer func() { _ = f.Close() }()
	names, _ := f.Readdirnames(0)
	return names
}
