package handoff

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/query"
)

//go:embed *.rq *.ru
var sparql embed.FS

var statements = node.Statements{Files: &sparql}

// Unarchived returns a tier's open and snoozed handoffs and forks, newest first.
// It is one query, and reads no document.
func Unarchived(ctx context.Context, tier *tiers.Tier, tx *graph.Tx, now time.Time) ([]Item, error) {
	return transaction{tier, tx, now}.items(ctx, "unarchived.rq", nil)
}

// transaction is a read or a write of one tier, at one moment.
type transaction struct {
	tier *tiers.Tier
	tx   *graph.Tx
	now  time.Time
}

// items runs one of the queries that select whole nodes. The newest comes first.
func (t transaction) items(ctx context.Context, name string, bindings query.Bindings) ([]Item, error) {
	nodes, err := statements.Nodes(ctx, name, bindings, t.tx)
	if err != nil {
		return nil, err
	}
	items := make([]Item, len(nodes))
	for i, n := range nodes {
		items[i] = newItem(n, t.tier, t.now)
	}
	slices.SortFunc(items, newestFirst)
	return items, nil
}

// item reads one node, with its stored text.
func (t transaction) item(ctx context.Context, iri rdf.Term) (item Item, found bool, err error) {
	items, err := t.items(ctx, "one.rq", query.Bindings{"item": iri})
	if err != nil || len(items) == 0 {
		return Item{}, false, err
	}
	return items[0], true, nil
}

// holder reads the node that has a slug. It may be under another name than we
// would give it: an adopted "fix#12" as it is, or a "café" decomposed.
func (t transaction) holder(ctx context.Context, slug string) (Item, bool, error) {
	names := []rdf.Term{iriOf(plain.Name(slug)), iriOf(norm.NFD.String(slug)), ops.IRI(string(Handoff) + "/" + slug)}
	for _, iri := range slices.Compact(names) {
		if item, found, err := t.item(ctx, iri); err != nil || found && node.SameSlug(item.Slug, slug) {
			return item, found, err
		}
	}
	return Item{}, false, nil
}

// reread is item for one that an earlier transaction found.
func (t transaction) reread(ctx context.Context, old Item) (Item, error) {
	item, found, err := t.item(ctx, old.node.IRI)
	if err == nil && (!found || item.Kind != old.Kind) {
		err = node.Unknown(string(old.Kind), old.Slug, nil)
	}
	return item, err
}

// update runs a statement about one node. Each also gets ?graph and ?now.
func (t transaction) update(ctx context.Context, name string, iri rdf.Term, bindings query.Bindings) error {
	bindings["node"], bindings["graph"], bindings["now"] = iri, t.tier.Graph(), node.Time(t.now)
	return statements.Update(ctx, name, bindings, t.tx)
}

// rivals returns the handoffs that cannot stay open beside an item, newest first.
func (t transaction) rivals(ctx context.Context, of Item) (rivals []Item, err error) {
	rows, err := statements.Select(ctx, "rivals.rq", query.Bindings{
		"user": rdf.String(t.tier.LastAuthor()), "author": rdf.String(cmp.Or(of.Teammate, t.tier.LastAuthor())),
		"node": of.iri(), "kind": rdf.String(string(of.Kind)), "project": rdf.String(of.Project), "lane": node.Optional(of.Lane),
	}, t.tx)
	for _, row := range rows {
		rival, _, err := t.item(ctx, row.Get("prior"))
		if err != nil {
			return nil, err
		}
		rivals = append(rivals, rival)
	}
	slices.SortFunc(rivals, newestFirst)
	return rivals, err
}
