package safety

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/tiers/adopt"
	"github.com/base/base/internal/tiers/backup"
	"github.com/base/base/internal/tiers/loops"
	"github.com/base/base/internal/tiers/ops"
)

// Loops reads the copy, in the order of IRIs. With an error, which names each
// damaged file, it still returns the other loops.
func (c Copy) Loops(ctx context.Context) ([]loops.Node, error) {
	dir := filepath.Join(c.Dir, loopsFolder)
	entries, err := os.ReadDir(dir)
	errs := []error{err}
	var versions []version
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); filepath.Ext(path) == loopExtension {
			if v, err := readVersion(ctx, path); err != nil {
				errs = append(errs, fmt.Errorf("%s: %w", path, err))
			} else {
				versions = append(versions, v)
			}
		}
	}
	slices.SortFunc(versions, func(a, b version) int {
		return cmp.Or(strings.Compare(a.IRI.Value(), b.IRI.Value()), b.written.Compare(a.written))
	})
	var nodes []loops.Node
	for _, v := range slices.CompactFunc(versions, func(a, b version) bool { return a.IRI == b.IRI }) {
		nodes = append(nodes, v.Node)
	}
	return nodes, errors.Join(errs...)
}

// version is one file of a copy. A kill can leave two for a loop.
type version struct {
	loops.Node
	written time.Time
}

func readVersion(ctx context.Context, path string) (version, error) {
	f, err := files.Open(path)
	if err != nil {
		return version{}, err
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil {
		return version{}, err
	}
	v := version{written: info.ModTime()}
	_, err = backup.Read(ctx, f, func(quad rdf.Quad) error {
		v.IRI, v.Quads = quad.Subject, append(v.Quads, quad)
		return nil
	})
	return v, err
}

// A Plan is what merging some loops into a store would change.
type Plan struct {
	stale []rdf.Quad
	// Nodes are the loops to add, each under the IRI that it will have.
	Nodes []loops.Node
}

// PlanMerge finds the loops that tx lacks, or has in an older or partial form.
// Work done since the loss stays: if it took a lost loop's slug for something
// else, the lost one gets a suffix.
func PlanMerge(tx *graph.Tx, saved []loops.Node) (Plan, error) {
	untouched, err := adopt.Untouched(tx)
	if err != nil {
		return Plan{}, err
	}
	var plan Plan
	for _, node := range saved {
		for {
			ours, err := loops.Read(tx, node.IRI)
			if err != nil {
				return Plan{}, err
			}
			if supersedes(node, ours, untouched(ours)) {
				plan.stale, plan.Nodes = append(plan.stale, ours.Quads...), append(plan.Nodes, node)
			} else if !sameLoop(node, ours) {
				node = renamed(node, rdf.IRI(node.IRI.Value()+"-restored"))
				continue
			}
			break
		}
	}
	return plan, nil
}

// Apply carries out the plan in the transaction that it was made in.
func (p Plan) Apply(tx *graph.Tx) error {
	if err := tx.Remove(p.stale...); err != nil {
		return err
	}
	for _, node := range p.Nodes {
		if err := tx.Add(node.Quads...); err != nil {
			return err
		}
	}
	return nil
}

// supersedes disregards the time on a node that only adoption has touched: a
// graph.nq that outlived the store is adopted again, which is not new work.
func supersedes(saved, ours loops.Node, untouched bool) bool {
	partial := len(ours.Quads) < len(saved.Quads) &&
		!slices.ContainsFunc(ours.Quads, func(q rdf.Quad) bool { return !slices.Contains(saved.Quads, q) })
	savedAt, oursAt := saved.Time("updatedAt"), ours.Time("updatedAt")
	newer := savedAt.After(oursAt) || untouched && !savedAt.IsZero() && !slices.Equal(saved.Texts("status"), ours.Texts("status"))
	return partial || newer && agree(saved, ours, "project", "lane")
}

// sameLoop tells a later state of a loop from another that has its slug.
// Reminders of one name are always the same, and have none of these properties.
func sameLoop(a, b loops.Node) bool {
	return agree(a, b, "project", "lane", "handoffDoc", "documentText")
}

func agree(a, b loops.Node, properties ...string) bool {
	return !slices.ContainsFunc(properties, func(p string) bool { return ops.Caseless(a.Text(p)) != ops.Caseless(b.Text(p)) })
}

func renamed(node loops.Node, iri rdf.Term) loops.Node {
	quads := slices.Clone(node.Quads)
	for i := range quads {
		quads[i].Subject = iri
	}
	return loops.Node{IRI: iri, Quads: quads}
}
