// Package handoff keeps handoffs and forks. A project has one open handoff in
// each lane of a tier, and any number of forks.
//
// Make a [Service] and call [Service.Register] for a document that exists, or
// [Service.Author] to write one too. What registering does is in create.ru.
// Session start reads a tier with [Unarchived].
package handoff

import (
	"cmp"
	"time"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
)

// Kind tells a handoff from a fork. They share one class and one space of slugs.
type Kind string

// The kinds.
const (
	Handoff Kind = "handoff"
	Fork    Kind = "fork"
)

// Status is where an item stands at some moment.
type Status string

// The statuses. Snoozed is not stored: it is an open item that is not yet due.
const (
	Open     Status = "open"
	Snoozed  Status = "snoozed"
	Archived Status = "archived"
)

// Item is a handoff or a fork.
type Item struct {
	Slug        string    `json:"slug"`
	Kind        Kind      `json:"kind"`
	Project     string    `json:"project"`
	Lane        string    `json:"lane"`
	Status      Status    `json:"status"`
	Tier        string    `json:"tier"`
	Doc         string    `json:"doc"` // absolute
	CreatedAt   time.Time `json:"createdAt,omitzero"`
	ResurfaceAt time.Time `json:"resurfaceAt,omitzero"`
	NextStep    string    `json:"nextStep,omitempty"`
	Title       string    `json:"title,omitempty"`
	Branch      string    `json:"branch,omitempty"`
	Agent       string    `json:"agent,omitempty"`
	Head        string    `json:"-"`
	Author      string    `json:"author,omitempty"` // git's user.email
	// Teammate is Author, if that is not the user.
	Teammate string `json:"-"`
	// Received marks an item that was registered on another machine. Doc is its path there, and is never read.
	Received bool `json:"received,omitempty"`
	// HiddenUntil is ResurfaceAt if a snooze set that, and otherwise zero.
	HiddenUntil time.Time `json:"-"`
	// Deferred marks an item that the original parked: it is snoozed with no end.
	Deferred bool `json:"deferred,omitempty"`

	node    *node.Node
	folder  string // see [Here.Folder]
	tier    *tiers.Tier
	created time.Time // CreatedAt with its fraction, for ordering
}

func iriOf(slug string) rdf.Term {
	return node.IRI(string(Handoff), slug)
}

// ItemOf reads a node of the class Handoff.
func ItemOf(n *node.Node, tier *tiers.Tier, now time.Time) Item { return newItem(n, tier, now) }

func newItem(n *node.Node, tier *tiers.Tier, now time.Time) Item {
	item := Item{
		Slug:        node.Slug(string(Handoff), n.IRI),
		Kind:        Handoff,
		Project:     cmp.Or(n.Text("project"), n.Text("name")),
		Lane:        n.Text("lane"),
		Tier:        tier.Name(),
		Doc:         tier.Absolute(n.Text("handoffDoc")),
		ResurfaceAt: n.Earliest("resurfaceAt"),
		NextStep:    n.Text("nextStep"),
		Title:       n.Text("title"),
		Branch:      n.Text("branch"),
		Head:        n.Text("head"),
		Agent:       n.Text("agent"),
		Author:      n.Text("author"),
		Received:    n.Text("received") != "",
		HiddenUntil: node.HiddenUntil(n),
		folder:      n.Text("folder"),
		node:        n,
		tier:        tier,
		created:     n.Latest("createdAt"),
	}
	if n.Has("kind", string(Fork)) {
		item.Kind, item.Lane = Fork, ""
	}
	if tier.IsTeammates(*n) {
		item.Teammate = item.Author
	}
	if item.created.IsZero() {
		item.created = n.Latest("lastActive")
	}
	item.CreatedAt = item.created.Truncate(time.Second)
	if item.ResurfaceAt.IsZero() && node.Due(item.CreatedAt, now) {
		item.ResurfaceAt = item.CreatedAt
	}
	switch {
	case n.Has("status", string(Open)) || n.Text("status") == "":
	case n.Has("status", "deferred"):
		item.Deferred = true
	default:
		item.Status = Archived
	}
	item.Status = item.statusAt(now)
	return item
}

// iri names the item's node. An adopted node keeps the name that it came with.
func (i Item) iri() rdf.Term {
	if i.node != nil {
		return i.node.IRI
	}
	return iriOf(i.Slug)
}

// statusAt returns the status that the item has at another time, if nothing changes it.
func (i Item) statusAt(now time.Time) Status {
	switch {
	case i.Status == Archived:
		return Archived
	case i.Deferred || !node.Due(i.HiddenUntil, now):
		return Snoozed
	default:
		return Open
	}
}

// Created is CreatedAt with its fraction.
func (i Item) Created() time.Time { return i.created }

// Whose words the item's project and lane, and its author if that is a teammate.
func (i Item) Whose() string {
	whose := "project " + i.Project
	if i.Lane != "" {
		whose += ", lane " + i.Lane
	}
	if i.Teammate != "" {
		whose += ", author " + i.Teammate
	}
	return whose
}

// DocMissing reports whether the document's file is gone from this machine.
func (i Item) DocMissing() bool {
	return !i.Received && !files.IsRegular(i.Doc)
}

func (i Item) ref() node.Ref {
	return node.Ref{Kind: string(i.Kind), Name: i.Slug, Global: i.Tier == tiers.GlobalName}
}

// sameName compares projects and lanes, as rivals.rq does.
func sameName(a, b string) bool {
	return a == b || ops.Caseless(a) == ops.Caseless(b)
}

// isOpenIn reports whether the item is a handoff of the project that is open or snoozed.
func (i Item) isOpenIn(project string) bool {
	return i.Kind == Handoff && i.Status != Archived && sameName(i.Project, project)
}

func newestFirst(a, b Item) int {
	return cmp.Or(b.created.Compare(a.created), cmp.Compare(b.Slug, a.Slug))
}

func keep(items []Item, wanted func(Item) bool) []Item {
	var kept []Item
	for _, item := range items {
		if wanted(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

func slugsOf(items []Item) []string {
	slugs := make([]string, len(items))
	for i, item := range items {
		slugs[i] = item.Slug
	}
	return slugs
}

func byIRI(items []Item) map[rdf.Term]Item {
	index := make(map[rdf.Term]Item, len(items))
	for _, item := range items {
		index[item.node.IRI] = item
	}
	return index
}
