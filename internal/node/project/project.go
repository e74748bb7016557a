// Package project moves the nodes of one project to another name. Call [Rename].
package project

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"slices"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/query"
)

//go:embed *.rq *.ru
var sparql embed.FS

var statements = node.Statements{Files: &sparql}

// iriOf returns the node that lists a project's tasks. It is never the zero term, which would match every node.
func iriOf(name string) rdf.Term { return node.IRI("project", cmp.Or(ops.Slugify(name), name)) }

// Count returns how many of a tier's nodes belong to a project.
func Count(ctx context.Context, tx *graph.Tx, name string) (int, error) {
	rows, err := statements.Select(ctx, "members.rq", query.Bindings{"old": rdf.String(name), "oldNode": iriOf(name)}, tx)
	return len(rows), err
}

// Rename moves a project's nodes in one tier. No item's IRI changes, so chains
// stay as they are. The new name may be in use, unless that would leave a lane
// with two open handoffs.
func Rename(ctx context.Context, tier *tiers.Tier, tx *graph.Tx, old, name string, now time.Time) error {
	open, err := handoff.Unarchived(ctx, tier, tx, now)
	if err != nil {
		return err
	}
	open = slices.DeleteFunc(open, func(i handoff.Item) bool { return i.Kind != handoff.Handoff })
	same := func(a, b string) bool { return ops.Caseless(a) == ops.Caseless(b) }
	for _, ours := range open {
		for _, theirs := range open {
			if same(ours.Project, old) && same(theirs.Project, name) && !same(old, name) && same(ours.Lane, theirs.Lane) {
				return fmt.Errorf("'%s' and '%s' would both be open in %s of the %s tier; archive one first", ours.Slug, theirs.Slug, theirs.Whose(), tier.Name())
			}
		}
	}
	return statements.Update(ctx, "rename.ru", query.Bindings{
		"old": rdf.String(old), "new": rdf.String(name), "oldNode": iriOf(old), "newNode": iriOf(name), "graph": tier.Graph(), "now": node.Time(now),
	}, tx)
}
