package worklock

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/query"
)

// Service claims and releases locks.
type Service node.Scope

func (s Service) read(ctx context.Context, tier *tiers.Tier, tx *graph.Tx) ([]Lock, error) {
	locks, err := Read(ctx, tier, tx)
	for i, l := range locks {
		locks[i].Dead = l.Status == Held && l.IsDead(tier, s.Now())
	}
	return locks, err
}

// List returns the locks that are held, or with all every lock, by tier and
// name, as [node.List] does.
func (s Service) List(ctx context.Context, all bool) ([]Lock, error) {
	locks, err := node.List(ctx, s.Tiers.Reading(s.Global), s.read)
	return slices.DeleteFunc(locks, func(l Lock) bool { return !all && l.Status != Held }), err
}

// Claim takes a lock, unless another holds it in either tier and is not dead.
// Claiming one's own lock again changes nothing.
func (s Service) Claim(ctx context.Context, name string, h Holder) (Lock, error) {
	if name == "" || h.Agent == "" || !utf8.ValidString(name+h.Agent) {
		return Lock{}, errors.New("a lock needs a name and an agent, in UTF-8")
	}
	tier, err := s.Tiers.Writing(s.Global)
	if err != nil {
		return Lock{}, err
	}
	release, err := takeTurn(ctx, s.Tiers.Workspace)
	if err != nil {
		return Lock{}, err
	}
	defer release()
	elsewhere, _ := node.List(ctx, node.Others(s.Tiers, tier), s.read) // nobody can be relying on locks that cannot be read
	if old, held := holding(elsewhere, name); held && old.Dead {       // it is taken over where it is
		tier, elsewhere = old.tier, nil
	}
	if h.Registry != "" {
		h.Registry = tier.Relative(h.Registry)
	}
	var lock Lock
	err = tier.Update(ctx, func(tx *graph.Tx) error {
		locks, err := s.read(ctx, tier, tx)
		if err != nil {
			return err
		}
		var held bool
		var takenFrom string
		switch lock, held = holding(append(locks, elsewhere...), name); {
		case held && lock.Dead:
			takenFrom = lock.String()
		case held && lock.Session != "" && h.Session == "": // a name alone is not that session
			return (*HeldError)(&lock)
		case held:
			return lock.mustBelongTo(h)
		}
		if i := slices.IndexFunc(locks, func(l Lock) bool { return strings.EqualFold(l.Name, name) }); i >= 0 {
			name = locks[i].Name
		}
		now := s.Now()
		lock = Lock{Name: name, Holder: h, TakenFrom: takenFrom, Status: Held, Tier: tier.Name(), ClaimedAt: now.Truncate(time.Second), claimed: now, tier: tier}
		return lock.write(ctx, tx, now)
	})
	return lock, err
}

// Release gives a lock back. The agent must have registered a CREATE or RESUME
// handoff since its claim, or else give a category and a reason for abandoning it.
func (s Service) Release(ctx context.Context, name string, h Holder, category, reason string) (Lock, error) {
	lock, err := s.find(ctx, strings.TrimSpace(name))
	if err != nil {
		return Lock{}, err
	}
	if err := lock.mustBelongTo(h); err != nil {
		return Lock{}, err
	}
	if lock.Dead = false; category != "" {
		lock.Status, lock.Category, lock.Reason = Abandoned, category, reason
	} else if err := s.handOff(ctx, &lock); err != nil {
		return Lock{}, err
	}
	return lock, lock.tier.Update(ctx, func(tx *graph.Tx) error {
		locks, err := s.read(ctx, lock.tier, tx)
		if err != nil {
			return err
		}
		if current, held := holding(locks, lock.Name); !held || current.Holder != lock.Holder || !current.claimed.Equal(lock.claimed) {
			return node.NoSuch.Errorf(node.Ref{Kind: kind.Name}, "the lock '%s' was released meanwhile", lock.Name)
		}
		return lock.write(ctx, tx, s.Now())
	})
}

func (s Service) find(ctx context.Context, name string) (Lock, error) {
	locks, err := node.Search(ctx, s.Tiers.Reading(s.Global), s.read, func(l Lock) bool { return l.isHeldAs(name) })
	if err != nil {
		return Lock{}, err
	}
	if lock, held := holding(locks, name); held {
		return lock, nil
	}
	var names []string
	for _, lock := range locks {
		if lock.Status == Held {
			names = append(names, lock.Name)
		}
	}
	return Lock{}, node.Unknown(kind.Name, name, names)
}

// handOff marks the lock as released by its agent's latest departure, in either tier.
func (s Service) handOff(ctx context.Context, lock *Lock) error {
	latest := lock.claimed
	for _, tier := range s.Tiers.Reading(false) {
		err := tier.View(ctx, func(tx *graph.Tx) error {
			rows, err := statements.Select(ctx, "departure.rq", query.Bindings{"agent": rdf.String(lock.Agent), "session": rdf.String(lock.Session)}, tx)
			for _, row := range rows {
				if at, _ := ops.ParseTime(row.Text("at")); at.After(latest) && !at.After(s.Now()) {
					latest, lock.Status, lock.Handoff = at, Released, node.Slug("handoff", row.Get("handoff"))
				}
			}
			return err
		})
		if err != nil || lock.Status == Released {
			return err
		}
	}
	return node.NoDeparture.Errorf(node.Ref{Name: lock.Agent},
		"'%s' has registered no CREATE or RESUME handoff since claiming '%s', and a checkpoint does not count", lock.Agent, lock.Name)
}
