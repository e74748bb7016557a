package tiers

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers/adopt"
	"github.com/base/base/internal/tiers/item"
)

// Adoption is what was taken in from the original's graph.nq. A node is all the
// quads of one subject.
type Adoption struct {
	File     string   `json:"file"`
	Tier     string   `json:"tier"`
	Quads    int      `json:"quads"`    // the distinct quads in the file
	Added    int      `json:"added"`    // nodes new to the store
	Updated  int      `json:"updated"`  // nodes that changed in the file alone
	Kept     []string `json:"kept"`     // IRIs of nodes that changed on both sides; the store's version stays
	Archived []string `json:"archived"` // slugs of handoffs that gave way to a newer one
	Trusted  int      `json:"trusted"`  // rulings, notes and handoffs that are no longer marked as a repository's
	BadLines int      `json:"badLines"` // lines that were skipped
	Examples []string `json:"examples"` // what is wrong with the first few of those
}

// Warnings words what the adoption skipped or archived, if anything.
func (a Adoption) Warnings() []string {
	var lines []string
	if a.BadLines > 0 {
		lines = append(lines, fmt.Sprintf("skipped %s in %s (%s); correct the file, then run `base adopt`",
			plain.Count(a.BadLines, "bad line"), a.File, strings.Join(a.Examples, "; ")))
	}
	if n := len(a.Archived); n > 0 {
		lines = append(lines, fmt.Sprintf("archived %s of the %s tier for a newer one of the same project; `base handoff list --all` shows which",
			plain.Count(n, "open handoff"), a.Tier))
	}
	return lines
}

// NeedsAdoption reports whether the tier has the original's graph.nq and no
// store, so that its next use will take the time to read that whole file.
func (t *Tier) NeedsAdoption() bool {
	return files.IsRegular(t.originalPath()) && !graph.Exists(t.StoreDir())
}

// HasOriginal reports whether the tier has a graph.nq.
func (t *Tier) HasOriginal() bool { return files.IsRegular(t.originalPath()) }

// BytesToAdopt returns the size of that file if the tier needs adoption, and otherwise 0.
func (t *Tier) BytesToAdopt() int64 {
	if info, err := os.Stat(t.originalPath()); err == nil && t.NeedsAdoption() {
		return info.Size()
	}
	return 0
}

func (t *Tier) originalPath() string {
	return filepath.Join(t.holder(originalFile), tierFolder, originalFile)
}

func (t *Tier) original() adopt.Source {
	return adopt.Source{Path: t.originalPath(), Namespace: t.namespace, Tier: t.Name()}
}

// Adopt takes in the nodes that the tier's graph.nq has gained or changed since
// it was last adopted. It never changes that file; if there is none, the error
// wraps [fs.ErrNotExist].
func (t *Tier) Adopt(ctx context.Context) (Adoption, error) {
	if !files.IsRegular(t.originalPath()) {
		return Adoption{}, &fs.PathError{Op: "adopt", Path: t.originalPath(), Err: fs.ErrNotExist}
	}
	var adoption Adoption
	settling := t.Settling(ctx)
	err := t.merge(ctx, func(tx *graph.Tx) (err error) {
		if adoption, err = t.adoptInto(ctx, tx, settling); err == nil {
			adoption.Trusted, err = adopt.Unmark(tx)
		}
		return err
	})
	return adoption, err
}

// Unadopted counts the nodes that [Tier.Adopt] would have to look at.
func (t *Tier) Unadopted(ctx context.Context) (nodes int, err error) {
	if !t.mayAdopt() {
		return 0, nil
	}
	err = t.View(ctx, func(tx *graph.Tx) (err error) {
		nodes, err = t.original().Pending(ctx, tx)
		return err
	})
	return nodes, err
}

// adoptUnasked is the first adoption, of a file that may be a stranger's.
func (t *Tier) adoptUnasked(ctx context.Context, tx *graph.Tx) (Adoption, error) {
	adoption, err := t.adoptInto(ctx, tx, item.Settling{Now: t.set.Now()})
	if err != nil || t.global {
		return adoption, err
	}
	return adoption, adopt.Mark(tx, func() bool {
		path, _ := files.Resolve(t.originalPath())
		repo := git.Find(filepath.Dir(path))
		return repo != nil && repo.Tracks(ctx, path)
	})
}

func (t *Tier) adoptInto(ctx context.Context, tx *graph.Tx, settling item.Settling) (Adoption, error) {
	r, err := t.original().Adopt(ctx, tx, settling)
	if err != nil {
		return Adoption{}, plain.WithHint(fmt.Errorf("cannot adopt %s: %w", t.originalPath(), err),
			"make that file readable, or move it away to start without it")
	}
	if !t.global && t.holder(originalFile) == t.root {
		files.Sweep(t.Dir(), true)
		_ = nameProject(t.root) // without the key, the project is the folder's name all the same
	}
	return Adoption{
		File: t.originalPath(), Tier: t.Name(), Quads: r.Quads, Added: r.Added, Updated: r.Updated,
		Kept: append([]string{}, r.Kept...), Archived: append([]string{}, r.Archived...),
		BadLines: r.BadLines, Examples: append([]string{}, r.Examples...),
	}, nil
}

// mayAdopt reports whether there is a graph.nq to read without being asked.
func (t *Tier) mayAdopt() bool {
	if !files.IsRegular(t.originalPath()) {
		return false
	}
	_, err := t.own(originalFile)
	if err != nil && t.NeedsAdoption() {
		t.set.Notice("%v, so it was not adopted; if you trust it, run `base adopt`", err)
	}
	return err == nil
}

// adoptIfNeeded reads the file under the write lock, so that of several first
// users one does the work and the others wait for it.
func (t *Tier) adoptIfNeeded(ctx context.Context) error {
	if !t.NeedsAdoption() || !t.mayAdopt() {
		return nil
	}
	var adoption Adoption
	err := t.merge(ctx, func(tx *graph.Tx) (err error) {
		if tx.Revision() == "" {
			adoption, err = t.adoptUnasked(ctx, tx)
		}
		return err
	})
	if err == nil {
		t.report(adoption)
	}
	return err
}

func (t *Tier) report(adoption Adoption) {
	for _, warning := range adoption.Warnings() {
		t.set.Notice("%s", warning)
	}
}

// storeToRead returns the tier's store, or graph.nq in memory where no store can be made.
func (t *Tier) storeToRead(ctx context.Context) (*graph.Store, error) {
	briefly, cancel := context.WithTimeout(ctx, time.Second) // a reader does not wait out a long write
	defer cancel()
	t.MergeMixed(briefly)
	err := t.adoptIfNeeded(ctx)
	switch {
	case err == nil:
		return t.store()
	case !errors.Is(err, graph.ErrReadOnly) && !errors.Is(err, graph.ErrDiskFull) && !errors.Is(err, graph.ErrBusy):
		return nil, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.standIn != nil {
		return t.standIn, nil
	}
	store := graph.InMemory()
	err = store.Update(ctx, func(tx *graph.Tx) error {
		adoption, err := t.adoptUnasked(ctx, tx)
		t.report(adoption)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	t.standIn = store
	return store, nil
}
