// Package worklock keeps work locks: names that one agent holds at a time, and
// gives back only by handing off or by saying why it does not.
//
// Make a [Service] and call [Service.Claim].
package worklock

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

//go:embed *.rq *.ru
var sparql embed.FS

var statements = node.Statements{Files: &sparql}

const kind = "lock"

// Status says whether a lock is held, or how it was last given up.
type Status string

// The statuses.
const (
	Held      Status = "held"
	Released  Status = "released"
	Abandoned Status = "abandoned"
)

// Lock is a work lock as its last claim left it.
type Lock struct {
	Name      string    `json:"name"`
	Agent     string    `json:"agent"`
	Status    Status    `json:"status"`
	Tier      string    `json:"tier"`
	ClaimedAt time.Time `json:"claimedAt"`
	Handoff   string    `json:"handoff,omitempty"` // the slug of the one that released it
	Category  string    `json:"category,omitempty"`
	Reason    string    `json:"reason,omitempty"`

	claimed time.Time // ClaimedAt with its fraction
	tier    *tiers.Tier
}

// Service claims and releases locks.
type Service struct {
	Tiers  *tiers.Set
	Global bool // write to the global tier, and read no other
	Now    func() time.Time
}

// List returns the locks that are held, or with all every lock, by tier and name.
func (s Service) List(ctx context.Context, all bool) ([]Lock, error) {
	var locks []Lock
	for _, tier := range s.Tiers.Reading(s.Global) {
		err := tier.View(ctx, func(tx *graph.Tx) error {
			found, err := read(ctx, tier, tx)
			locks = append(locks, found...)
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(locks, func(l Lock) bool { return !all && l.Status != Held }), nil
}

// Claim takes a lock for an agent, unless another holds it in either tier.
// Claiming one's own lock again changes nothing.
func (s Service) Claim(ctx context.Context, name, agent string) (Lock, error) {
	name, agent = strings.TrimSpace(name), strings.TrimSpace(agent)
	if name == "" || agent == "" || !utf8.ValidString(name+agent) {
		return Lock{}, errors.New("a lock needs a name and an agent, in UTF-8")
	}
	tier, err := s.Tiers.Writing(s.Global)
	if err != nil {
		return Lock{}, err
	}
	elsewhere := s.elsewhere(ctx, tier)
	var lock Lock
	err = tier.Update(ctx, func(tx *graph.Tx) error {
		locks, err := read(ctx, tier, tx)
		if err != nil {
			return err
		}
		var held bool
		if lock, held = holding(append(locks, elsewhere...), name); held {
			return lock.mustBelongTo(agent)
		}
		now := s.Now()
		lock = Lock{Name: name, Agent: agent, Status: Held, Tier: tier.Name(), ClaimedAt: now.Truncate(time.Second), claimed: now, tier: tier}
		return lock.write(ctx, tx, now)
	})
	return lock, err
}

// elsewhere returns the locks of the other tier. If that cannot be read, nobody
// can be relying on its locks, and a claim here goes ahead.
func (s Service) elsewhere(ctx context.Context, here *tiers.Tier) (locks []Lock) {
	for _, tier := range s.Tiers.Reading(false) {
		if tier != here {
			_ = tier.View(ctx, func(tx *graph.Tx) (err error) {
				locks, err = read(ctx, tier, tx)
				return err
			})
		}
	}
	return locks
}

// Release gives a lock back. The agent must have registered a CREATE or RESUME
// handoff since its claim, or else give abandon as "category:reason".
func (s Service) Release(ctx context.Context, name, agent, abandon string) (Lock, error) {
	lock, err := s.find(ctx, strings.TrimSpace(name))
	if err != nil {
		return Lock{}, err
	}
	if err := lock.mustBelongTo(strings.TrimSpace(agent)); err != nil {
		return Lock{}, err
	}
	if abandon != "" {
		err = lock.abandon(abandon)
	} else {
		err = s.handOff(ctx, &lock)
	}
	if err != nil {
		return Lock{}, err
	}
	return lock, lock.tier.Update(ctx, func(tx *graph.Tx) error {
		locks, err := read(ctx, lock.tier, tx)
		if err != nil {
			return err
		}
		if current, held := holding(locks, lock.Name); !held || current.Agent != lock.Agent || !current.claimed.Equal(lock.claimed) {
			return plain.WithHint(fmt.Errorf("the lock '%s' was released meanwhile", lock.Name), "see base lock list")
		}
		return lock.write(ctx, tx, s.Now())
	})
}

func (s Service) find(ctx context.Context, name string) (Lock, error) {
	locks, err := s.List(ctx, false)
	if err != nil {
		return Lock{}, err
	}
	if lock, held := holding(locks, name); held {
		return lock, nil
	}
	var names []string
	for _, lock := range locks {
		names = append(names, lock.Name)
	}
	return Lock{}, node.Unknown(kind, name, names)
}

// handOff marks the lock as released by its agent's latest departure, in either tier.
func (s Service) handOff(ctx context.Context, lock *Lock) error {
	latest := lock.claimed
	for _, tier := range s.Tiers.Reading(false) {
		err := tier.View(ctx, func(tx *graph.Tx) error {
			rows, err := statements.Select(ctx, "departure.rq", query.Bindings{"agent": rdf.String(lock.Agent)}, tx)
			for _, row := range rows {
				if at := row.Time("at"); at.After(latest) && !at.After(s.Now()) {
					latest, lock.Status, lock.Handoff = at, Released, node.Slug("handoff", row.Get("handoff"))
				}
			}
			return err
		})
		if err != nil || lock.Status == Released {
			return err
		}
	}
	return plain.WithHint(
		fmt.Errorf("'%s' has registered no CREATE or RESUME handoff since claiming '%s', and a checkpoint does not count", lock.Agent, lock.Name),
		"hand off with "+plain.Command("base", "handoff", "create", "--agent", lock.Agent)+" …, or pass --abandon category:reason")
}

func (l *Lock) abandon(why string) error {
	category, reason, _ := strings.Cut(strings.ToValidUTF8(why, "\uFFFD"), ":")
	l.Status, l.Category, l.Reason = Abandoned, strings.TrimSpace(category), strings.TrimSpace(reason)
	if l.Category == "" || l.Reason == "" {
		return plain.WithHint(fmt.Errorf("--abandon takes category:reason, not '%s'", why), `for example --abandon "blocked:waiting for review"`)
	}
	return nil
}

func (l *Lock) mustBelongTo(agent string) error {
	if l.Agent == agent {
		return nil
	}
	return plain.WithHint(
		fmt.Errorf("the lock '%s' has been held by '%s' since %s", l.Name, l.Agent, l.ClaimedAt.Format(time.RFC3339)),
		"if that agent is gone: "+plain.Command("base", "lock", "release", l.Name, "--agent", l.Agent, "--abandon", "category:reason"))
}

func holding(locks []Lock, name string) (Lock, bool) {
	for _, lock := range locks {
		if strings.EqualFold(lock.Name, name) && lock.Status == Held {
			return lock, true
		}
	}
	return Lock{}, false
}

func read(ctx context.Context, tier *tiers.Tier, tx *graph.Tx) ([]Lock, error) {
	nodes, err := statements.Nodes(ctx, "locks.rq", nil, tx)
	locks := make([]Lock, len(nodes))
	for i, n := range nodes {
		claimed := n.Latest("createdAt")
		locks[i] = Lock{
			Name: node.Slug(kind, n.IRI), Agent: n.Text("agent"), Status: Status(n.Text("status")), Tier: tier.Name(),
			ClaimedAt: claimed.Truncate(time.Second), Handoff: n.Text("releasedBy"),
			Category: n.Text("abandonCategory"), Reason: n.Text("abandonReason"), claimed: claimed, tier: tier,
		}
	}
	slices.SortFunc(locks, func(a, b Lock) int { return strings.Compare(a.Name, b.Name) })
	return locks, err
}

func (l *Lock) write(ctx context.Context, tx *graph.Tx, now time.Time) error {
	return statements.Update(ctx, "set.ru", query.Bindings{
		"node": node.IRI(kind, l.Name), "graph": l.tier.Graph(), "now": node.Time(now),
		"name": rdf.String(l.Name), "agent": rdf.String(l.Agent), "status": rdf.String(string(l.Status)),
		"claimed": node.Instant(l.claimed), "handoff": node.Optional(l.Handoff),
		"category": node.Optional(l.Category), "reason": node.Optional(l.Reason),
	}, tx)
}
