package cli

import (
	"context"

	"github.com/base/base/graph"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/query"
)

func init() { register(updateCommands) }

func updateCommands() []*command {
	return []*command{{
		name: "update", category: graphData, args: "[TEXT]", bareStore: true, run: runUpdate,
		summary: "run a SPARQL update on one tier, all or nothing",
		details: requestHelp + "\nHandoffs and other nodes are in named graphs: reach them with GRAPH ?g { … }.",
		example: `base update 'INSERT DATA { <urn:shop> rdfs:label "The shop" }'`,
		flags:   requestFlags(),
	}}
}

func runUpdate(c *call) error {
	r, err := c.readRequest()
	if err != nil {
		return err
	}
	update, err := query.PrepareUpdate(r.text, r.options)
	if err != nil {
		return c.misread(r, err)
	}
	store, err := c.writingStore()
	if err != nil {
		return err
	}
	r.run.AllowLoad = true
	var changes struct {
		Added   int `json:"added"`
		Removed int `json:"removed"`
	}
	err = r.limited(c.ctx, func(ctx context.Context) error {
		return store.Update(ctx, func(tx *graph.Tx) error {
			if err := update.Run(ctx, r.run, tx); err != nil {
				return err
			}
			changes.Added, changes.Removed = tx.Changes()
			return nil
		})
	})
	if err != nil {
		return err
	}
	c.followLedger(c.opened.set)
	return c.printResult(changes, "%s added, %d removed", plain.Count(changes.Added, "quad"), changes.Removed)
}
