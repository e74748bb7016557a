package tiers

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/ops"
)

// slugged are the classes whose nodes base names by a slug, which each tier gives out for itself.
var slugged = []string{"Handoff", "Revision", "Ruling", "Reminder", "Note", "Task", "Plan", "Report", "WorkLock"}

// Apart calls fn with the workspace's and the global tier's transactions as one
// dataset in which no two items are one node. A global item that has the IRI of
// one in the workspace is read as ops:global/KIND/SLUG.
func Apart(ctx context.Context, txs []*graph.Tx, fn func(...*graph.Tx) error) error {
	if len(txs) < 2 {
		return fn(txs...)
	}
	renamed, err := sharedNames(txs[0], txs[1])
	if err != nil {
		return err
	} else if len(renamed) == 0 {
		return fn(txs...)
	}
	var batch graph.Batch
	for q, err := range txs[1].Match(graph.Pattern{}) {
		q.Subject, q.Object = cmp.Or(renamed[q.Subject], q.Subject), cmp.Or(renamed[q.Object], q.Object)
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = batch.Add(q)
		}
		if err != nil {
			return err
		}
	}
	global := graph.InMemory()
	if err = global.Update(ctx, func(tx *graph.Tx) error { return tx.AddBatch(&batch) }); err == nil {
		err = global.View(func(tx *graph.Tx) error { return fn(txs[0], tx) })
	}
	return errors.Join(err, global.Close())
}

// sharedNames returns a new IRI for each global item whose own is in the workspace too.
func sharedNames(workspace, global *graph.Tx) (map[rdf.Term]rdf.Term, error) {
	renamed := map[rdf.Term]rdf.Term{}
	for _, class := range slugged {
		for q, err := range global.Match(graph.Pattern{Predicate: rdf.IRI(rdf.RDFType), Object: ops.IRI(class)}) {
			name, ours := strings.CutPrefix(q.Subject.Value(), ops.Namespace)
			shared := false
			if err == nil && ours {
				shared, err = workspace.Has(graph.Pattern{Subject: q.Subject, Predicate: q.Predicate})
			}
			if err != nil {
				return nil, err
			} else if shared {
				renamed[q.Subject] = ops.IRI("global/" + name)
			}
		}
	}
	return renamed, nil
}
