// Package adopt takes the original base's graph.nq into a store: all of it the
// first time, and later the nodes that it has gained or changed.
//
// Call [Source.Adopt] inside a write transaction. To tell which side changed a
// node since then, it leaves fingerprints of both versions in the graph.
package adopt

import (
	"context"
	"maps"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/merge"
	"github.com/base/base/internal/tiers/ops"
)

// Report is what an adoption did. A node is all the quads of one subject.
type Report struct {
	Quads, Added, Updated int
	Kept                  []string // nodes changed on both sides
	Archived              []string // slugs of surplus handoffs
	BadLines              int
	Examples              []string // of bad lines
}

// adoption is one run of Adopt.
type adoption struct {
	tx       *graph.Tx
	file     *reader
	memory   memory
	report   Report
	settling item.Settling
	settled  []ops.Node
}

// Adopt takes the file's new and changed nodes into tx. A node that has also
// changed in tx, or was removed from it, stays as tx has it. Of several open
// handoffs in one project and lane, the newest stays open.
func (s Source) Adopt(ctx context.Context, tx *graph.Tx, settling item.Settling) (Report, error) {
	// One descriptor serves every pass: the original replaces its file by renaming.
	f, err := files.Open(s.Path)
	if err != nil {
		return Report{}, err
	}
	defer func() { _ = f.Close() }()
	a := adoption{tx: tx, file: &reader{Source: s, file: f}, settling: settling}
	if a.memory, err = recall(tx); err != nil {
		return Report{}, err
	}
	if tx.Len() == 0 {
		err = a.takeAll(ctx)
	} else {
		err = a.takeChanges(ctx)
	}
	if err == nil {
		err = a.noteSettled()
	}
	if err != nil {
		return Report{}, err
	}
	a.report.BadLines, a.report.Examples = a.file.badLines, a.file.examples
	return a.report, a.memory.save(tx)
}

// Pending counts the nodes that the file has gained or changed since it was adopted.
func (s Source) Pending(ctx context.Context, tx *graph.Tx) (int, error) {
	f, err := files.Open(s.Path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = f.Close() }()
	remembered, err := recall(tx)
	if err != nil {
		return 0, err
	}
	prints, _, err := (&reader{Source: s, file: f}).fingerprints(ctx, nil)
	remembered.dropUnchanged(prints)
	return len(prints), err
}

func (a *adoption) takeAll(ctx context.Context) error {
	var batch graph.Batch
	prints, quads, err := a.file.fingerprints(ctx, &batch)
	if err != nil {
		return err
	}
	for key, mark := range prints {
		a.memory[key] = versions{theirs: mark, ours: mark}
	}
	a.report.Quads, a.report.Added = quads, len(prints)
	if err = a.tx.AddBatch(&batch); err == nil {
		a.settled, err = a.settling.Settle(a.tx)
	}
	return err
}

func (a *adoption) takeChanges(ctx context.Context) error {
	changed, quads, err := a.file.fingerprints(ctx, nil)
	a.report.Quads = quads
	if a.memory.dropUnchanged(changed); err == nil && a.file.badLines > 0 {
		err = a.dropRemnants(ctx, changed)
	}
	if err != nil || len(changed) == 0 {
		return err
	}
	// The memory says which side has changed a node, so none needs a join.
	source := merge.Source{Replaces: func(_, _ ops.Node) bool { return true }, Settling: a.settling}
	taken := make(map[fingerprint]int) // places in source.Nodes
	err = a.file.each(ctx, func(quad rdf.Quad) error {
		key := keyOf(quad.Subject)
		if theirs, undecided := changed[key]; undecided {
			delete(changed, key)
			ours, err := item.Read(a.tx, quad.Subject)
			if err != nil {
				return err
			}
			if a.decide(ours, theirs) {
				taken[key], source.Nodes = len(source.Nodes), append(source.Nodes, ops.Node{IRI: quad.Subject})
			}
		}
		if at, found := taken[key]; found {
			source.Nodes[at].Quads = append(source.Nodes[at].Quads, quad)
		}
		return nil
	})
	if err != nil {
		return err
	}
	slices.Sort(a.report.Kept)
	merged, err := merge.Into(a.tx, source)
	a.settled = merged.Settled
	return err
}

// dropRemnants removes from changed the nodes that say nothing new. In a file
// with bad lines they have probably lost some, and must not replace a whole node.
func (a *adoption) dropRemnants(ctx context.Context, changed map[fingerprint]fingerprint) error {
	hasNews := make(map[fingerprint]bool)
	err := a.file.each(ctx, func(quad rdf.Quad) error {
		key := keyOf(quad.Subject)
		if _, ok := changed[key]; !ok || hasNews[key] {
			return nil
		}
		for _, err := range a.tx.Match(graph.Pattern{Subject: quad.Subject, Predicate: quad.Predicate, Object: quad.Object}) {
			return err
		}
		hasNews[key] = true
		return nil
	})
	maps.DeleteFunc(changed, func(key, _ fingerprint) bool { return !hasNews[key] })
	return err
}

// decide reports whether the file's changed version of a node replaces ours.
func (a *adoption) decide(node ops.Node, theirs fingerprint) bool {
	key, ours := keyOf(node.IRI), fingerprintOf(node)
	last := a.memory[key] // for a new node, the fingerprint of no quads
	switch {
	case ours == theirs:
	case ours != last.ours:
		a.memory[key] = versions{theirs: theirs, ours: last.ours}
		a.report.Kept = append(a.report.Kept, node.IRI.Value())
		return false
	case len(node.Quads) == 0:
		a.report.Added++
	default:
		a.report.Updated++
	}
	a.memory[key] = versions{theirs: theirs, ours: theirs}
	return ours != theirs
}

// noteSettled keeps a handoff that gave way from counting as changed here, since the user did not ask for it.
func (a *adoption) noteSettled() error {
	a.report.Archived = item.Slugs(a.settled)
	for _, before := range a.settled {
		key := keyOf(before.IRI)
		if last := a.memory[key]; last.ours == fingerprintOf(before) {
			after, err := item.Read(a.tx, before.IRI)
			if err != nil {
				return err
			}
			a.memory[key] = versions{theirs: last.theirs, ours: fingerprintOf(after)}
		}
	}
	return nil
}
