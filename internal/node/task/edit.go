package task

import (
	"context"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/query"
)

// edit changes one node's properties. It stops at the first error, and keeps it.
type edit struct {
	ctx  context.Context
	tier *tiers.Tier
	tx   *graph.Tx
	node rdf.Term
	now  time.Time
	err  error
}

// set replaces a property's values. The zero term only removes them.
func (e *edit) set(property string, value rdf.Term) {
	e.run("unset.ru", property, rdf.Term{})
	e.add(property, value)
}

func (e *edit) setIfGiven(property, text string) {
	if text != "" {
		e.set(property, rdf.String(text))
	}
}

func (e *edit) add(property string, value rdf.Term) {
	e.run("add.ru", property, value)
}

func (e *edit) run(statement, property string, value rdf.Term) {
	if e.err == nil {
		b := query.Bindings{"node": e.node, "graph": e.tier.Graph(), "property": ops.IRI(property), "value": value}
		e.err = statements.Update(e.ctx, statement, b, e.tx)
	}
}

func (e *edit) stamp() {
	e.set("updatedAt", node.Time(e.now))
	e.set("lastActive", node.Time(e.now))
}
