package tiers

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage/pages"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/merge"
	"github.com/base/base/internal/tiers/safety"
)

// MergeMixed takes in any other store that has been mixed in with the tier's, as
// git stash pop or a file-syncing tool does, and sets that one aside. Normally it
// only lists a folder. What fails is left for the next call, and for doctor to name.
func (t *Tier) MergeMixed(ctx context.Context) {
	if !(pages.Dir{Path: t.StoreDir()}).IsMixed() {
		return
	}
	store, err := t.store()
	underLock := func(do func() error) error { return store.Update(ctx, func(*graph.Tx) error { return do() }) }
	if err != nil || underLock(func() error { return nil }) != nil { // a writer parts them as it leaves
		return
	}
	for _, dir := range t.Displaced() {
		var report merge.Report
		theirs, _ := pages.Dir{Path: dir}.Revision() // absorb reports a fault
		ours, _ := store.Revision()
		source := merge.Source{Settling: item.Settling{Now: t.set.Now(), User: t.LastAuthor(), ToFork: true}}
		err := t.merge(ctx, func(tx *graph.Tx) (err error) {
			report, err = absorb(tx, dir, source, func(q rdf.Quad) rdf.Quad { return q })
			return err
		})
		aside, asideErr := t.asidePath("merge")
		if cmp.Or(err, asideErr) != nil || underLock(func() error { return os.Rename(dir, aside) }) != nil {
			continue
		}
		_ = each(t.keeper().LostAt(ours, theirs), safety.Copy.SetAside) // at worst a false alarm
		t.set.Notice("another store was mixed in with the %s tier's, and has been merged with it; it is kept in %s", t.Name(), aside)
		for _, conflict := range report.Conflicts {
			t.set.Notice("%s", conflict)
		}
	}
}

// Displaced returns the folders of other stores that were mixed in with the tier's, and are not yet merged.
func (t *Tier) Displaced() []string { return pages.Dir{Path: t.StoreDir()}.Displaced() }

// Settling returns how the tier's user settles which handoffs stay open.
func (t *Tier) Settling(ctx context.Context) item.Settling {
	return item.Settling{Now: t.set.Now(), User: t.Author(ctx)}
}

// absorb merges the items of the store in a folder into tx, and adds its other quads.
func absorb(tx *graph.Tx, dir string, source merge.Source, adjust func(rdf.Quad) rdf.Quad) (merge.Report, error) {
	other, err := graph.Open(dir, nil)
	if err != nil {
		return merge.Report{}, err
	}
	var rest graph.Batch
	err = other.View(func(theirs *graph.Tx) (err error) {
		source.Nodes, err = item.All(theirs)
		isItem := map[rdf.Term]bool{}
		for _, n := range source.Nodes {
			isItem[n.IRI] = true
			for i := range n.Quads {
				n.Quads[i] = adjust(n.Quads[i])
			}
		}
		for quad, fault := range theirs.Match(graph.Pattern{}) {
			if err = cmp.Or(err, fault); err == nil && !isItem[quad.Subject] && !item.InProject(quad) && !slices.Contains(item.OwnGraphs, quad.Graph) {
				err = rest.Add(quad)
			}
		}
		return err
	})
	if err = errors.Join(err, other.Close()); err != nil {
		return merge.Report{}, err
	}
	report, err := merge.Into(tx, source)
	return report, cmp.Or(err, tx.AddBatch(&rest))
}
