package tiers

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/tiers/ops"
)

// Tier is the workspace's graph or the global one.
type Tier struct {
	set        *Set
	root       string
	global     bool
	namespace  string // the one that the original's graph.nq is written in
	handoffDir string

	lastUser atomic.Pointer[git.User]
	// updating keeps updates from sharing a commit: each compares the store before and after it.
	updating sync.Mutex

	mu      sync.Mutex
	onDisk  *graph.Store
	standIn *graph.Store // the original's graph.nq, where it cannot be adopted
}

// newTier takes its settings from s.Config as overlaid so far, so that no
// workspace has a say in the global tier's.
func newTier(s *Set, root string, global bool) *Tier {
	if resolved, err := files.Resolve(root); err == nil {
		root = resolved
	}
	return &Tier{set: s, root: root, global: global, namespace: s.Config.namespace, handoffDir: s.Config.Handoff.Dir}
}

// The names of the tiers, as lists and JSON show them.
const (
	WorkspaceName = "workspace"
	GlobalName    = "global"
)

// Name returns [WorkspaceName] or [GlobalName].
func (t *Tier) Name() string {
	if t.global {
		return GlobalName
	}
	return WorkspaceName
}

// Root returns the folder that holds the tier's .base folder.
func (t *Tier) Root() string { return t.root }

// Dir returns the tier's .base folder. The global one may not exist yet.
func (t *Tier) Dir() string { return filepath.Join(t.root, tierFolder) }

// StoreDir returns the folder of the tier's store, which may not exist yet.
func (t *Tier) StoreDir() string { return filepath.Join(t.Dir(), storeFolder) }

// Graph returns the named graph that new nodes go to. Read across all graphs:
// this name changes when the folder is renamed.
func (t *Tier) Graph() rdf.Term {
	name := filepath.Base(t.root)
	if t.global {
		name = globalFolder
	}
	return ops.IRI("graph/ws/" + cmp.Or(ops.Slugify(name), "workspace"))
}

// Revision returns a text that changes with every commit, and "" while the tier
// has no store. It is much cheaper than a View.
func (t *Tier) Revision() (string, error) {
	store, err := t.store()
	if err != nil {
		return "", err
	}
	revision, err := store.Revision()
	return revision, t.explain(err)
}

// View calls fn with a read transaction. A tier with no store reads as empty,
// unless it has the original's graph.nq, which is adopted first.
func (t *Tier) View(ctx context.Context, fn func(*graph.Tx) error) error {
	store, err := t.storeToRead(ctx)
	if err != nil {
		return t.explain(err)
	}
	return t.explain(store.View(fn))
}

func (t *Tier) store() (*graph.Store, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.onDisk != nil {
		return t.onDisk, nil
	}
	dir, err := t.own(storeFolder)
	if err == nil {
		t.onDisk, err = graph.Open(dir, nil)
	}
	return t.onDisk, t.explain(err)
}

func (t *Tier) close() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	var errs []error
	for _, store := range []*graph.Store{t.onDisk, t.standIn} {
		if store != nil {
			errs = append(errs, store.Close())
		}
	}
	t.onDisk, t.standIn = nil, nil
	return errors.Join(errs...)
}
