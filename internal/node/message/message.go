// Package message keeps what one session says to another. There is a node for
// each recipient, which waits until its text has been written out to a session.
// Start with [Put] and [Waiting].
package message

import (
	"cmp"
	"context"
	"embed"
	"slices"
	"strconv"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/session"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/query"
)

//go:embed *.rq *.ru
var sparql embed.FS

var statements = node.Statements{Files: &sparql}

var nodes = node.Kind{Name: "message", Class: "Message"}

// keptFor is how long a delivered message can be read again.
const keptFor = 14 * 24 * time.Hour

// Message is one recipient's copy of a text.
type Message struct {
	ID          string    `json:"id"` // the same in each copy
	From        string    `json:"from"`
	To          string    `json:"to"` // a session's name, or the lane that it waits in
	Text        string    `json:"text"`
	SentAt      time.Time `json:"sentAt"`
	Delivered   bool      `json:"delivered"`
	DeliveredAt time.Time `json:"deliveredAt,omitzero"`
	DeliveredTo string    `json:"deliveredTo,omitempty"` // a session's name

	// Sender and Recipient are sessions' ids. The recipient is "" while it waits
	// in a lane, and once it is delivered is whoever got it.
	Sender, Recipient string `json:"-"`
	Project, Lane     string `json:"-"` // where its recipient is or was
	// Replies counts the messages that led to this one with no person in between.
	Replies int `json:"-"`

	iri rdf.Term
}

// Key names the flag that stays up while the message waits.
func (m Message) Key() string { return cmp.Or(m.Recipient, session.LaneKey(m.Lane)) }

// IsFor reports whether a session is to get a waiting message: its own, one left
// in its lane, or one whose recipient there has gone since, before it started.
func (m Message) IsFor(r *session.Record, isLive func(id string) bool) bool {
	if m.Recipient == r.ID {
		return true
	}
	sameLane := ops.Caseless(m.Lane) == ops.Caseless(r.Lane) && (m.Lane != "" || ops.Caseless(m.Project) == ops.Caseless(r.Project))
	return sameLane && m.Sender != r.ID && (m.Recipient == "" || !isLive(m.Recipient) && !r.StartedAt.Before(m.SentAt))
}

// Put stores the copies of a message, and removes those delivered long ago.
func Put(ctx context.Context, tier *tiers.Tier, tx *graph.Tx, copies []Message) error {
	for i, m := range copies {
		err := statements.Update(ctx, "send.ru", query.Bindings{
			"graph": tier.Graph(), "node": node.IRI(nodes.Name, m.ID+"-"+strconv.Itoa(i+1)), "id": rdf.String(m.ID), "text": rdf.String(m.Text),
			"from": rdf.String(m.From), "to": rdf.String(m.To), "sender": node.Optional(m.Sender), "recipient": node.Optional(m.Recipient),
			"project": node.Optional(m.Project), "lane": node.Optional(m.Lane), "replies": rdf.Integer(int64(m.Replies)), "now": node.Instant(m.SentAt),
		}, tx)
		if err != nil {
			return err
		}
	}
	return statements.Update(ctx, "sweep.ru", query.Bindings{"before": node.Time(copies[0].SentAt.Add(-keptFor))}, tx)
}

// Waiting returns the messages that nobody has had, oldest first.
func Waiting(ctx context.Context, _ *tiers.Tier, tx *graph.Tx) ([]Message, error) {
	return decode(statements.Nodes(ctx, "waiting.rq", nil, tx))
}

// All returns every message, oldest first.
func All(ctx context.Context, _ *tiers.Tier, tx *graph.Tx) ([]Message, error) {
	return decode(nodes.All(ctx, tx))
}

func decode(found []*node.Node, err error) ([]Message, error) {
	all := make([]Message, len(found))
	for i, n := range found {
		all[i] = Message{
			ID: n.Text("messageId"), From: n.Text("agent"), To: n.Text("addressee"), Text: n.Text("messageText"), SentAt: n.Earliest("createdAt"),
			Delivered: !n.Has("status", "waiting"), DeliveredAt: n.Earliest("deliveredAt"), DeliveredTo: n.Text("deliveredTo"),
			Sender: n.Text("session"), Recipient: n.Text("recipient"), Project: n.Text("project"), Lane: n.Text("lane"), Replies: n.Int("replies"), iri: n.IRI,
		}
	}
	slices.SortFunc(all, func(a, b Message) int {
		return cmp.Or(a.SentAt.Compare(b.SentAt), cmp.Compare(a.iri.Value(), b.iri.Value()))
	})
	return all, err
}

// MarkDelivered notes that a session has had the message.
func (m *Message) MarkDelivered(ctx context.Context, tx *graph.Tx, to *session.Record, now time.Time) error {
	m.Delivered, m.DeliveredAt, m.DeliveredTo, m.Recipient = true, now, to.Name, to.ID
	return statements.Update(ctx, "deliver.ru", query.Bindings{"node": m.iri, "recipient": rdf.String(to.ID), "name": rdf.String(to.Name), "now": node.Time(now)}, tx)
}
