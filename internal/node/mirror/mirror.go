// Package mirror keeps a HANDOFF.md in step with the workspace's ledger, for
// people and tools that have no base. Nothing is ever read back from it.
//
// [Write] makes or updates one and [Check] compares it; both need a workspace.
// Call [Follow] after each change of the ledger.
package mirror

import (
	"cmp"
	"context"
	"embed"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

//go:embed *.rq *.ru
var sparql embed.FS

var statements = node.Statements{Files: &sparql}

const defaultName = "HANDOFF.md"

// Outcome says how a file compared with the ledger.
type Outcome struct {
	Name     string `json:"file"` // relative to the checkout
	Path     string `json:"path"`
	Status   Status `json:"status"`
	Revision string `json:"revision"` // the ledger's
}

// Status is what [Write] did, or what [Check] found.
type Status string

// Current comes from either.
const (
	Current Status = "current"
	Created Status = "created"
	Updated Status = "updated"
	Missing Status = "missing"
	Stale   Status = "stale"
)

// named finds the file that a user means: a path from the working folder, or
// with "" the HANDOFF.md at the top of the checkout.
func named(set *tiers.Set, path string) (*file, error) {
	if path != "" {
		path = files.From(set.Dir, path)
	}
	return fileAt(set.Checkout, cmp.Or(path, defaultName))
}

// compare reads the file and the ledger, and returns the text that the file should have.
func compare(ctx context.Context, tier *tiers.Tier, tx *graph.Tx, f *file, compaction *snapshot) (string, Outcome, error) {
	ledger, err := task.Read(ctx, tier, tx)
	if err == nil {
		err = f.read()
	}
	if err != nil {
		return "", Outcome{}, err
	}
	text, err := f.withContent(render(ledger, compaction))
	outcome := Outcome{f.name, f.path(), Stale, ledger.Revision()}
	if !f.exists {
		outcome.Status = Missing
	} else if f.holds(text) {
		outcome.Status = Current
	}
	return text, outcome, err
}

// Check reports whether [Write] would change the file. It writes nothing.
func Check(ctx context.Context, set *tiers.Set, path string) (outcome Outcome, err error) {
	f, err := named(set, path)
	if err != nil {
		return outcome, err
	}
	err = set.Workspace.View(ctx, func(tx *graph.Tx) error {
		_, outcome, err = compare(ctx, set.Workspace, tx, f, nil)
		return err
	})
	return outcome, err
}

// Write brings a file up to date, and has it follow the ledger from now on. The
// compaction may be nil. Like [Follow] it writes under the tier's lock, so that
// of several writers the last has seen the latest ledger.
func Write(ctx context.Context, set *tiers.Set, path string, compaction *Compaction, now time.Time) (outcome Outcome, err error) {
	f, err := named(set, path)
	if err != nil {
		return outcome, err
	}
	var taken *snapshot
	if compaction != nil {
		if taken, err = compaction.take(ctx, f); err != nil {
			return outcome, err
		}
	}
	err = set.Workspace.Update(ctx, func(tx *graph.Tx) error {
		var text string
		if text, outcome, err = compare(ctx, set.Workspace, tx, f, taken); err != nil {
			return err
		}
		if err := record(ctx, set.Workspace, tx, f.Follower, now); err != nil {
			return err
		}
		return f.write(set, text)
	})
	switch outcome.Status {
	case Missing:
		outcome.Status = Created
	case Stale:
		outcome.Status = Updated
	}
	return outcome, err
}

func record(ctx context.Context, tier *tiers.Tier, tx *graph.Tx, f Follower, now time.Time) error {
	b := query.Bindings{
		"graph": tier.Graph(), "node": node.IRI("mirror", tier.Relative(f.path())), "path": rdf.String(f.name), "now": node.Time(now),
	}
	if f.checkout != tier.Root() {
		b["checkout"] = rdf.String(tier.Relative(f.checkout))
	}
	return statements.Update(ctx, "record.ru", b, tx)
}
