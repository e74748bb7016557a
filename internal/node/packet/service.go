package packet

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/base/base/graph"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// Service runs the packet verbs for the checkout that the tiers were found from.
type Service node.Scope

func (s Service) slot(tier *tiers.Tier) slot {
	root, _ := node.Scope(s).Root()
	return slotFor(s.Tiers, tier, root)
}

// Written is the outcome of [Service.Write].
type Written struct {
	*Packet
	Replaced *Packet // the one that was pending, if any
}

// Write records a packet in the workspace tier, or else the global one, in place
// of the checkout's pending one.
func (s Service) Write(ctx context.Context, words Words) (*Written, error) {
	p := &Packet{Words: words.cleaned(), Created: s.Now()}
	p.Expires = p.Created.Add(lifetime)
	if p.isEmpty() { // as from an unset variable
		if state, _ := s.Look(ctx); state.Pending != nil && !state.Pending.isEmpty() {
			return nil, node.EmptyPacket.Errorf(node.Ref{}, "this packet says nothing, and would replace one that does")
		}
	}
	written := &Written{Packet: p}
	if err := s.observe(ctx, p); err != nil { // the words matter more than what git can say again
		s.Warn(fmt.Errorf("the changed files were not recorded: %w", err))
	}
	if err := p.fit(); err != nil {
		return nil, err
	}
	home := s.slot(s.Tiers.Reading(s.Global)[0])
	err := home.tier.Update(ctx, func(tx *graph.Tx) (err error) {
		if written.Replaced, err = home.dropPending(ctx, tx, s.Now()); err != nil {
			return err
		}
		if err := sweep(ctx, tx, s.Now()); err != nil {
			return err
		}
		return home.insert(ctx, tx, p)
	})
	if err != nil {
		return nil, err
	}
	for _, other := range node.Others(s.Tiers, home.tier) {
		if err := s.dropElsewhere(ctx, other, written); err != nil {
			s.Warn(fmt.Errorf("an older packet may still be pending: %w", err))
		}
	}
	return written, nil
}

// observe fills in what the folder and git can tell.
func (s Service) observe(ctx context.Context, p *Packet) error {
	root, repo := node.Scope(s).Root()
	p.Root, p.Dir = plain.Valid(root), plain.Valid(s.Tiers.Dir)
	if repo == nil {
		return nil
	}
	if at := repo.Position(ctx); at.Head != "" {
		p.Branch, p.Head = plain.Valid(at.Branch), at.Head
	}
	changed, err := repo.Changed(ctx)
	if err != nil {
		return err
	}
	for _, path := range changed {
		// A new workspace's own folder is untracked, and no part of the work.
		if s.Tiers.Workspace == nil || filepath.Join(root, path) != s.Tiers.Workspace.Dir() {
			p.Files = append(p.Files, plain.Valid(path))
		}
	}
	remote, err := repo.Remote(ctx)
	p.Remote = plain.Valid(remote)
	return err
}

// dropElsewhere removes what is pending for the checkout in the other tier, as
// when a packet was written before the workspace was made.
func (s Service) dropElsewhere(ctx context.Context, other *tiers.Tier, written *Written) error {
	packets, err := s.packetsIn(ctx, other)
	if newestPending(packets, s.Now()) == nil {
		return err
	}
	return other.Update(ctx, func(tx *graph.Tx) error {
		dropped, err := s.slot(other).dropPending(ctx, tx, s.Now())
		written.Replaced = cmp.Or(written.Replaced, dropped)
		return err
	})
}

func (s Service) packetsIn(ctx context.Context, tier *tiers.Tier) ([]*Packet, error) {
	return node.Peek(ctx, tier, func(ctx context.Context, tier *tiers.Tier, tx *graph.Tx) ([]*Packet, error) {
		return s.slot(tier).read(ctx, tx)
	})
}

// State is a checkout's packets. Each is nil when there is none.
type State struct {
	Pending  *Packet
	Consumed *Packet // the last one, until it expires
	Expired  *Packet // one that nobody read in time
}

// Look changes nothing. With an error for one tier it still gives the other's packets.
func (s Service) Look(ctx context.Context) (State, error) {
	var all []*Packet
	var faults []error
	for _, tier := range s.Tiers.Reading(s.Global) {
		packets, err := s.packetsIn(ctx, tier)
		all, faults = append(all, packets...), append(faults, err)
	}
	return State{
		Pending:  newestPending(all, s.Now()),
		Consumed: newest(all, func(p *Packet) bool { return !p.Consumed.IsZero() && !p.expired(s.Now()) }),
		Expired:  newest(all, func(p *Packet) bool { return p.Consumed.IsZero() && p.expired(s.Now()) }),
	}, errors.Join(faults...)
}

// Consume delivers p and marks it, unless it has stopped being pending. Both are
// one transaction: of any number of rivals one wins, and a packet that could not
// be delivered, or whose reader was killed, stays pending.
func (s Service) Consume(ctx context.Context, p *Packet, deliver func() error) (won bool, err error) {
	err = p.place.tier.Update(ctx, func(tx *graph.Tx) error {
		now := s.Now()
		if won, err = s.slot(p.place.tier).consume(ctx, tx, p.place.iri, now); !won || err != nil {
			return err
		}
		p.Consumed = now
		return deliver()
	})
	return won, err
}
