// Package worklock keeps work locks: names that one agent holds at a time, and
// gives back only by handing off or by saying why it does not.
//
// Make a [Service] and call [Service.Claim].
package worklock

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/session"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

//go:embed *.rq *.ru
var sparql embed.FS

var statements = node.Statements{Files: &sparql}

var kind = node.Kind{Name: "lock", Class: "WorkLock"}

// Status says whether a lock is held, or how it was last given up.
type Status string

// The statuses.
const (
	Held      Status = "held"
	Released  Status = "released"
	Abandoned Status = "abandoned"
)

// Holder is who has a lock, or asks for one: a session where one is known, and otherwise a name.
type Holder struct {
	Agent       string `json:"agent"`
	Session     string `json:"sessionId,omitempty"`
	SessionName string `json:"session,omitempty"`
	// Registry is the folder, from the lock's tier, that knows whether the session is live. It is "" if none does.
	Registry string `json:"-"`
}

func (h Holder) String() string {
	if h.SessionName == "" || h.SessionName == h.Agent {
		return h.Agent
	}
	return h.Agent + " in the session " + h.SessionName
}

// IsDead reports whether the session is known to be over.
func (h Holder) IsDead(tier *tiers.Tier, now time.Time) bool {
	if h.Registry == "" {
		return false
	}
	registry := session.In(tier.Absolute(h.Registry), func() time.Time { return now })
	r := registry.Get(h.Session)
	return r == nil || !r.Live()
}

// Lock is a work lock as its last claim left it.
type Lock struct {
	Name string `json:"name"`
	Holder
	Dead      bool      `json:"dead,omitempty"` // it is held by a session that is over
	Status    Status    `json:"status"`
	Tier      string    `json:"tier"`
	ClaimedAt time.Time `json:"claimedAt"`
	Handoff   string    `json:"handoff,omitempty"` // the slug of the one that released it
	Category  string    `json:"category,omitempty"`
	Reason    string    `json:"reason,omitempty"`

	TakenFrom string `json:"takenFrom,omitempty"` // the dead holder, in the answer to a claim

	claimed time.Time // ClaimedAt with its fraction
	tier    *tiers.Tier
}

// HeldError is a lock that someone else has.
type HeldError Lock

func (l *HeldError) Error() string {
	return fmt.Sprintf("the lock '%s' has been held by '%s' since %s", l.Name, l.Holder, l.ClaimedAt.Format(time.RFC3339))
}

// mustBelongTo goes by session where both have one, and otherwise by name.
func (l *Lock) mustBelongTo(h Holder) error {
	if bySession := l.Session != "" && h.Session != "" && !l.Dead; bySession && l.Session == h.Session || !bySession && l.Agent == h.Agent {
		return nil
	}
	return (*HeldError)(l)
}

func (l *Lock) isHeldAs(name string) bool { return l.Status == Held && strings.EqualFold(l.Name, name) }

func holding(locks []Lock, name string) (Lock, bool) {
	for _, lock := range locks {
		if lock.isHeldAs(name) {
			return lock, true
		}
	}
	return Lock{}, false
}

// Read returns a tier's locks, by name.
func Read(ctx context.Context, tier *tiers.Tier, tx *graph.Tx) ([]Lock, error) {
	nodes, err := kind.All(ctx, tx)
	locks := make([]Lock, len(nodes))
	for i, n := range nodes {
		claimed := n.Latest("createdAt")
		locks[i] = Lock{
			Name: node.Slug(kind.Name, n.IRI), Status: Status(n.Text("status")), Tier: tier.Name(),
			Holder:    Holder{n.Text("agent"), n.Text("session"), n.Text("sessionName"), n.Text("registry")},
			ClaimedAt: claimed.Truncate(time.Second), Handoff: n.Text("releasedBy"),
			Category: n.Text("abandonCategory"), Reason: n.Text("abandonReason"), claimed: claimed, tier: tier,
		}
	}
	slices.SortFunc(locks, func(a, b Lock) int { return strings.Compare(a.Name, b.Name) })
	return locks, err
}

func (l *Lock) write(ctx context.Context, tx *graph.Tx, now time.Time) error {
	return statements.Update(ctx, "set.ru", query.Bindings{
		"node": node.IRI(kind.Name, l.Name), "graph": l.tier.Graph(), "now": node.Time(now),
		"name": rdf.String(l.Name), "agent": rdf.String(l.Agent), "status": rdf.String(string(l.Status)),
		"claimed": node.Instant(l.claimed), "handoff": node.Optional(l.Handoff),
		"session": node.Optional(l.Session), "sessionName": node.Optional(l.SessionName), "registry": node.Optional(l.Registry),
		"category": node.Optional(l.Category), "reason": node.Optional(l.Reason),
	}, tx)
}

// Outcome says how a lock was given up, or is "" for one that is held.
func (l Lock) Outcome() string {
	switch l.Status {
	case Released:
		return "handoff: " + l.Handoff
	case Abandoned:
		return l.Category + ": " + l.Reason
	default:
		return ""
	}
}
