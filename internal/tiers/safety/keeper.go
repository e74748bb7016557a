// Package safety keeps a copy of a workspace's open loops and their documents
// outside the workspace, where git clean cannot reach it.
//
// Call [Keeper.Refresh] after each commit. [Keeper.Lost] finds the copies whose
// store is gone, and [PlanMerge] brings their loops back.
//
// A store's folder holds a random id, and its copy lives in a folder of that
// name. A store made after a loss has another id, so nothing that it writes can
// touch the lost one's copy, even if that copy was out of reach at the time. A copy
// also records its store's revision, so an older store that is put back, id and
// all, counts as a loss too.
package safety

import (
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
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
	idFile        = "safety-id"
	lockFile      = "lock"
	loopsFolder   = "loops"
	loopExtension = ".nq"
	asidePrefix   = "set-aside-"
	maxAside      = 5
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

// Copy is the open loops of one store at one time.
type Copy struct {
	keeper Keeper
	Dir    string
	Time   time.Time
}

func (k Keeper) dir() string {
	sum := sha256.Sum256([]byte(k.Root))
	return filepath.Join(k.Home, fmt.Sprintf("%s-%x", ops.Slugify(filepath.Base(k.Root)), sum[:8]))
}

func (k Keeper) copyOf(id string) Copy { return Copy{keeper: k, Dir: filepath.Join(k.dir(), id)} }

// id returns the store's id, or "" if it has none.
func (k Keeper) id() string {
	data, _ := files.Read(filepath.Join(k.StoreDir, idFile), 64)
	if id := string(data); isID(id) {
		return id
	}
	return ""
}

func isID(text string) bool {
	return text != "" && strings.Trim(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567") == ""
}

// ensureID returns the store's id, first giving it one if need be.
func (k Keeper) ensureID() (string, error) {
	if id := k.id(); id != "" {
		return id, nil
	}
	path := filepath.Join(k.StoreDir, idFile)
	if _, err := os.Lstat(path); err == nil && k.id() == "" {
		k.Detach() // it is damaged
	}
	if err := files.Create(path, []byte(rand.Text()), 0o600); err != nil && k.id() == "" {
		return "", err
	}
	if id := k.id(); id != "" {
		return id, nil
	}
	return "", fmt.Errorf("cannot read %s", path)
}

// Detach makes the store forget its copy, which from then on counts as lost.
func (k Keeper) Detach() { _ = os.Remove(filepath.Join(k.StoreDir, idFile)) }

// DetachIfReplaced detaches the copy from a store that it was not made from: a
// new one, or an older one that has been put back. Call it before a commit, after
// which the difference may no longer show.
func (k Keeper) DetachIfReplaced() {
	if id := k.id(); id != "" && !k.isCurrent(id) {
		k.Detach()
	}
}

// copies returns the copies whose folder's name passes the test, newest first.
func (k Keeper) copies(wanted func(name string) bool) []Copy {
	dir := k.dir()
	entries, _ := os.ReadDir(dir)
	var found []Copy
	for _, entry := range entries {
		if !wanted(entry.Name()) {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir, entry.Name(), loopsFolder)); err == nil {
			found = append(found, Copy{k, filepath.Join(dir, entry.Name()), info.ModTime()})
		}
	}
	slices.SortFunc(found, func(a, b Copy) int { return b.Time.Compare(a.Time) })
	return found
}

// isCurrent takes a store that cannot be read to be the same one still.
func (k Keeper) isCurrent(name string) bool {
	if name != k.id() {
		return false
	}
	copied := k.copyOf(name).revision() // first, so that a commit meanwhile cannot put it ahead
	revision, err := pages.Dir{Path: k.StoreDir}.Revision()
	return err != nil || revision != "" && (copied == "" || pages.Follows(revision, copied))
}

// Current returns the present store's copy, if it has one.
func (k Keeper) Current() []Copy { return k.copies(k.isCurrent) }

// Lost returns the copies of stores that have vanished or been replaced, newest first.
func (k Keeper) Lost() []Copy {
	lost := k.copies(func(name string) bool { return isID(name) && !k.isCurrent(name) })
	if len(lost) > 0 {
		if _, err := files.Read(filepath.Join(k.StoreDir, idFile), 64); errors.Is(err, fs.ErrPermission) {
			return nil // a store that is closed to this user is still there
		}
	}
	return lost
}

// Aside returns the copies that are kept but no longer reported, newest first.
func (k Keeper) Aside() []Copy {
	return k.copies(func(name string) bool { return strings.HasPrefix(name, asidePrefix) })
}

// SetAside stops a lost copy from being reported. Only the newest few are kept.
func (c Copy) SetAside() error {
	_ = os.Chtimes(filepath.Join(c.Dir, loopsFolder), time.Time{}, time.Now()) // it is the newest there
	return os.Rename(c.Dir, c.keeper.makeRoomAside())
}

// Preserve sets aside a duplicate of the current copy, ahead of a change that
// may take loops out of the store.
func (c Copy) Preserve() error {
	target := c.keeper.makeRoomAside()
	if err := os.Mkdir(target, 0o700); err != nil {
		return err
	}
	if err := os.CopyFS(target, os.DirFS(c.Dir)); err != nil {
		return errors.Join(err, os.RemoveAll(target))
	}
	return nil
}

func (k Keeper) makeRoomAside() string {
	if aside := k.Aside(); len(aside) >= maxAside {
		_ = aside[len(aside)-1].Remove()
	}
	return filepath.Join(k.dir(), asidePrefix+rand.Text())
}

// Remove deletes the copy.
func (c Copy) Remove() error {
	return os.RemoveAll(c.Dir)
}
