package packet

import (
	"cmp"
	"context"
	"crypto/rand"
	"embed"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

//go:embed *.rq *.ru
var sparql embed.FS

var statements = node.Statements{Files: &sparql}

// place is where a packet is stored.
type place struct {
	tier *tiers.Tier
	iri  rdf.Term
}

// slot is a tier's packets for one checkout: at most one pending, and the last
// one consumed.
type slot struct {
	tier *tiers.Tier
	key  rdf.Term
}

// slotFor keys a workspace's packets by the root's relative path. A workspace
// that was moved or copied thus still finds its packet, and can say whose it is.
func slotFor(set *tiers.Set, tier *tiers.Tier, root string) slot {
	if relative, err := filepath.Rel(tier.Root(), root); err == nil && tier == set.Workspace {
		root = relative
	}
	return slot{tier, rdf.String(plain.Valid(filepath.ToSlash(root)))}
}

// lists pairs each of a packet's lists with the ops:kind of its entries.
func (p *Packet) lists() map[string]*[]string {
	return map[string]*[]string{"next": &p.Next, "dont": &p.Dont, "question": &p.Questions, "file": &p.Files}
}

func (s slot) read(ctx context.Context, tx *graph.Tx) ([]*Packet, error) {
	nodes, err := statements.Nodes(ctx, "packets.rq", query.Bindings{"key": s.key}, tx)
	if err != nil {
		return nil, err
	}
	var packets []*Packet
	for _, n := range nodes {
		p := decode(n, s.tier)
		if err := p.readLists(ctx, tx); err != nil {
			return nil, err
		}
		packets = append(packets, p)
	}
	return packets, nil
}

func decode(n *node.Node, tier *tiers.Tier) *Packet {
	p := &Packet{
		Words: Words{Item: n.Text("item"), Summary: n.Text("description")},
		Checkout: Checkout{
			Root: n.Text("root"), Dir: n.Text("workingDir"),
			Remote: n.Text("remote"), Branch: n.Text("branch"), Head: n.Text("head"),
		},
		MoreFiles: n.Int("moreFiles"), Created: n.Earliest("createdAt"), Expires: n.Earliest("expiresAt"),
		Consumed: n.Latest("consumedAt"), place: place{tier, n.IRI},
	}
	if p.Expires.IsZero() {
		p.Expires = p.Created.Add(lifetime)
	}
	return p
}

func (p *Packet) readLists(ctx context.Context, tx *graph.Tx) error {
	rows, err := statements.Select(ctx, "entries.rq", query.Bindings{"packet": p.place.iri}, tx)
	lists := p.lists()
	for _, row := range rows {
		if list := lists[row.Text("kind")]; list != nil {
			*list = append(*list, row.Text("text"))
		}
	}
	return err
}

func (s slot) insert(ctx context.Context, tx *graph.Tx, p *Packet) error {
	slug := strings.ToLower(rand.Text())
	p.place = place{s.tier, node.IRI("packet", slug)}
	err := statements.Update(ctx, "write.ru", query.Bindings{
		"graph": s.tier.Graph(), "packet": p.place.iri, "key": s.key,
		"root": rdf.String(p.Root), "dir": rdf.String(p.Dir), "remote": node.Optional(p.Remote),
		"branch": node.Optional(p.Branch), "head": node.Optional(p.Head),
		"item": node.Optional(p.Item), "summary": node.Optional(p.Summary), "moreFiles": rdf.Integer(int64(p.MoreFiles)),
		"now": node.Instant(p.Created), "expires": node.Time(p.Expires),
	}, tx)
	if err != nil {
		return err
	}
	for kind, list := range p.lists() {
		for i, text := range *list {
			err := statements.Update(ctx, "entry.ru", query.Bindings{
				"graph": s.tier.Graph(), "packet": p.place.iri, "entry": node.IRI("packet", slug+"/"+kind+"/"+strconv.Itoa(i+1)),
				"kind": rdf.String(kind), "sequence": rdf.Integer(int64(i + 1)), "text": rdf.String(text),
			}, tx)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// dropPending removes the slot's pending packets, and returns the newest.
func (s slot) dropPending(ctx context.Context, tx *graph.Tx, now time.Time) (*Packet, error) {
	packets, err := s.read(ctx, tx)
	for _, p := range packets {
		if err == nil && p.Consumed.IsZero() {
			err = remove(ctx, tx, p.place.iri)
		}
	}
	return newestPending(packets, now), err
}

// consume marks a packet, and removes the slot's others. It reports false if
// the packet is no longer pending: a rival has taken or replaced it.
func (s slot) consume(ctx context.Context, tx *graph.Tx, iri rdf.Term, now time.Time) (bool, error) {
	packets, err := s.read(ctx, tx)
	if !slices.ContainsFunc(packets, func(p *Packet) bool { return p.place.iri == iri && p.Consumed.IsZero() }) {
		return false, err
	}
	for _, p := range packets {
		if p.place.iri != iri {
			if err := remove(ctx, tx, p.place.iri); err != nil {
				return false, err
			}
		}
	}
	b := query.Bindings{"graph": s.tier.Graph(), "packet": iri, "now": node.Instant(now)}
	return true, statements.Update(ctx, "consume.ru", b, tx)
}

// sweep removes a tier's expired packets, those of deleted checkouts among them.
func sweep(ctx context.Context, tx *graph.Tx, now time.Time) error {
	rows, err := statements.Select(ctx, "expired.rq", query.Bindings{"now": node.Time(now)}, tx)
	for _, row := range rows {
		if err == nil {
			err = remove(ctx, tx, row.Get("packet"))
		}
	}
	return err
}

func remove(ctx context.Context, tx *graph.Tx, iri rdf.Term) error {
	return statements.Update(ctx, "remove.ru", query.Bindings{"packet": iri}, tx)
}

func (p *Packet) expired(now time.Time) bool { return node.Due(p.Expires, now) }

func newestPending(packets []*Packet, now time.Time) *Packet {
	return newest(packets, func(p *Packet) bool { return p.Consumed.IsZero() && !p.expired(now) })
}

// newest returns nil when no packet is wanted. Of equals it takes the first.
func newest(packets []*Packet, wanted func(*Packet) bool) (found *Packet) {
	for _, p := range packets {
		if wanted(p) && (found == nil || cmp.Or(p.Consumed.Compare(found.Consumed), p.Created.Compare(found.Created)) > 0) {
			found = p
		}
	}
	return found
}
