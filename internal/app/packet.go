package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/base/base/internal/node/packet"
	"github.com/base/base/internal/text/plain"
)

func (a *App) packets() packet.Service { return packet.Service(a.scope()) }

// NewPacket is the part of a packet that only its writer can know.
type NewPacket struct {
	Item      string   `json:"item,omitempty"`
	Summary   string   `json:"summary,omitempty"`
	Next      []string `json:"next,omitempty"`
	Dont      []string `json:"dont,omitempty" jsonschema:"dead ends"`
	Questions []string `json:"question,omitempty"`
}

// WrittenPacket is a new packet.
type WrittenPacket struct {
	*packet.Fields
	Tier     string `json:"tier"`
	Bytes    int    `json:"bytes"`
	Replaced bool   `json:"replaced"`
}

// WritePacket leaves a packet for the next session in this checkout.
func (a *App) WritePacket(ctx context.Context, r NewPacket) (s Said[WrittenPacket], err error) {
	a.scope().Redact(append(each(r.Next, r.Dont, r.Questions), &r.Item, &r.Summary)...)
	p, err := a.packets().Write(ctx, packet.Words(r))
	if large, ok := errors.AsType[*packet.TooLargeError](err); ok {
		return s, plain.WithHint(err, fmt.Sprintf("cut at least %s from %s", plain.Count(large.Over, "byte"), longestParts(large.Words)))
	} else if err != nil {
		return s, err
	}
	s = said(WrittenPacket{p.Fields(), p.Tier(), p.Size(), p.Replaced != nil}, "Packet written for %s (%d bytes, %s tier)", p.Root, p.Size(), p.Tier())
	if p.Replaced != nil {
		s.say("It replaced the pending one, written %s ago.", p.Replaced.Age(a.Now()))
	}
	if p.MoreFiles > 0 {
		s.say("To fit, it lists %d of %d changed files.", len(p.Files), len(p.Files)+p.MoreFiles)
	}
	s.say("Now /clear or restart: the next session here receives it, once.")
	return s, nil
}

// longestParts names what a packet's words are made of, longest first.
func longestParts(w packet.Words) string {
	parts := map[string][]string{"--summary": {w.Summary}, "--next": w.Next, "--dont": w.Dont, "--question": w.Questions, "--item": {w.Item}}
	size := func(flag string) int { return len(strings.Join(parts[flag], "")) }
	var named []string
	for _, flag := range slices.SortedFunc(maps.Keys(parts), func(a, b string) int { return cmp.Or(size(b)-size(a), cmp.Compare(b, a)) }) {
		if n := len(parts[flag]); size(flag) > 0 {
			named = append(named, either(n > 1, fmt.Sprintf("the %d %s entries", n, flag), flag)+" ("+plain.Count(size(flag), "byte")+")")
		}
	}
	return strings.Join(named, " or ")
}

// PacketShowing asks for a packet.
type PacketShowing struct {
	Last bool `json:"last,omitempty" jsonschema:"the one already consumed"`
	// Deliver, if set, is given the answer, and the packet is consumed only if it succeeds.
	Deliver func(Answer) error `json:"-"`
}

// ShowPacket consumes the pending packet, whichever root and head it was written at.
func (a *App) ShowPacket(ctx context.Context, r PacketShowing) (s Said[*packet.Fields], err error) {
	for won := false; !won; {
		state, err := a.packets().Look(ctx)
		p := state.Pending
		deliver := func() error {
			if s = (Said[*packet.Fields]{p.Fields(), p.Lines(a.Now())}); r.Deliver == nil {
				return nil
			}
			return r.Deliver(s)
		}
		switch {
		case r.Last && state.Consumed != nil:
			p = state.Consumed
			err = deliver()
			return s, err
		case r.Last && p != nil && err == nil:
			return s, plain.WithHint(errors.New("no packet has been consumed here, but one is pending"), "base packet status looks at it, and base packet show consumes it")
		case r.Last || p == nil:
			return s, cmp.Or(err, a.whyNoPacket(state))
		}
		if won, err = a.packets().Consume(ctx, p, deliver); err != nil {
			return s, plain.WithHint(fmt.Errorf("cannot consume the packet: %w", err), "base packet status prints it without writing")
		}
	}
	return s, nil
}

func (a *App) whyNoPacket(state packet.State) error {
	root, _ := a.scope().Root()
	none := "no packet is pending for " + root
	switch {
	case state.Expired != nil:
		return fmt.Errorf("%s: the last one expired at %s", none, state.Expired.Expires.Format(time.RFC3339))
	case state.Consumed != nil:
		err := fmt.Errorf("%s: the last one was already consumed at %s", none, state.Consumed.Consumed.Format(time.RFC3339))
		return plain.WithHint(err, "base packet show --last prints it again")
	}
	return errors.New(none)
}

// PacketReport has a packet's fields unless its status is none.
type PacketReport struct {
	*packet.Fields
	Status   string `json:"status"`
	Tier     string `json:"tier,omitempty"`
	Obstacle string `json:"obstacle,omitempty"`
}

// PacketStatus looks at the pending packet without consuming it.
func (a *App) PacketStatus(ctx context.Context, _ None) (s Said[PacketReport], err error) {
	state, err := a.packets().Look(ctx)
	p := state.Pending
	if p == nil {
		if s = said(PacketReport{Status: "none"}, "%s", a.whyNoPacket(state)); state.Consumed != nil {
			s.Value = PacketReport{Fields: state.Consumed.Fields(), Status: "consumed", Tier: state.Consumed.Tier()}
			s.say("base packet show --last prints it again")
		}
		return s, err
	}
	s = Said[PacketReport]{PacketReport{p.Fields(), "pending", p.Tier(), a.packets().Obstacle(ctx, p)}, p.Lines(a.Now())}
	if s.say("It is pending in the %s tier, and expires at %s.", p.Tier(), p.Expires.Format(time.RFC3339)); s.Value.Obstacle != "" {
		s.say("No session will receive it, because %s.", s.Value.Obstacle)
	}
	return s, nil
}

// RestorePacket delivers the pending packet to a new session, which consumes it.
// Of one that does not belong here, or cannot be claimed, it delivers the reason.
func (a *App) RestorePacket(ctx context.Context, deliver func(text string) error) error {
	const lockWait = 2 * time.Second
	if a.NoPacket {
		a.Log.Debug().Msg("packets are switched off")
		return nil
	}
	state, err := a.packets().Look(ctx)
	p := state.Pending
	if a.Log.Debug().Bool("pending", p != nil).Err(err).Msg("looked for a packet"); p == nil {
		return err
	}
	withhold := func(reason, remedy string) error {
		return deliver(fmt.Sprintf("base: %s. It was not restored, because %s. %s", a.isPending(p), plain.Inert(reason), remedy))
	}
	if obstacle := a.packets().Obstacle(ctx, p); obstacle != "" {
		return withhold(obstacle, "`base packet show` prints and consumes it.")
	}
	text := fmt.Sprintf("base: a restart packet, written %s ago by the previous session in this checkout. "+
		"It is delivered once; `base packet show --last` prints it again.\n%s", p.Age(a.Now()), plain.Inert(p.Body(a.packets().RemoteChange(ctx, p))))
	limited, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	won, err := a.packets().Consume(limited, p, func() error { return deliver(text) })
	if a.Log.Debug().Bool("won", won).Err(err).Msg("claimed the packet"); won || err == nil {
		return err
	}
	if state, _ := a.packets().Look(ctx); state.Pending == nil { // it was a rival that held the lock
		return nil
	}
	return withhold("it could not be marked as consumed: "+plain.Excerpt(err.Error(), 400), "`base packet status` prints it.")
}

func (a *App) isPending(p *packet.Packet) string {
	return fmt.Sprintf("A restart packet written %s ago is pending", p.Age(a.Now()))
}
