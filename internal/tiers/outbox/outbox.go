// Package outbox is a store's record of what it last synced and has changed since.
// It is in the store itself, so that it rolls back with a restored one.
//
// It only saves work: a sync that cannot trust it compares every item instead.
package outbox

import (
	"cmp"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage/pages"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/ops"
)

const (
	// Subject names the record's node.
	Subject = ops.Namespace + "sync/state"

	maxUnsent = 256 // past that it is as cheap to compare everything
)

// State is the record. The zero value is that of a store that has never synced.
type State struct {
	Replica string // the workspace that it is true of
	Commit  string // which the store matches, but for Unsent
	// Unsent has the items changed since. Of Removal nodes it has all that a user caused here.
	Unsent map[rdf.Term]bool
	// Unsure says that other items may have changed too.
	Unsure bool
}

// Read returns the record of a store, as of the start of tx or as tx has written it.
func Read(tx *graph.Tx) (State, error) {
	n, err := item.Read(tx, rdf.IRI(Subject))
	s := State{Replica: n.Text("replica"), Commit: n.Text("commit"), Unsent: map[rdf.Term]bool{}}
	// A write that did not pass the door, as one with --store, has left the count behind.
	s.Unsure = n.Text("unsure") != "" || uint64(n.Int("commits")) < pages.Sequence(tx.Revision()) || len(n.Terms("commits")) != 1
	for _, iri := range n.Terms("unsent") {
		s.Unsent[iri] = true
	}
	return s, err
}

// Removals returns the Removal nodes that await sending, less those of forgetting.
func (s State) Removals() (iris []rdf.Term) {
	for iri := range s.Unsent {
		if item.IsRemoval(iri) && !item.IsForgetting(iri) {
			iris = append(iris, iri)
		}
	}
	return iris
}

// Note adds the changes of a write, which is a user's or else a merge.
func (s *State) Note(changes []item.Change, byUser bool) {
	for _, c := range changes {
		switch iri := c.After.IRI; {
		case !item.Travels(c.Before) && !item.Travels(c.After):
		case !item.Travels(c.After): // it may have been forgotten, and so cannot be named
			s.Unsure = true
			delete(s.Unsent, iri)
		case item.IsRemoval(iri):
			if s.Unsure = true; byUser {
				s.Unsent[iri] = true
			}
		case len(s.Unsent) < maxUnsent:
			s.Unsent[iri] = true
		default:
			s.Unsure = true
		}
	}
}

// Write stores the record, as of the commit of tx.
func (s State) Write(tx *graph.Tx) error {
	old, err := item.Read(tx, rdf.IRI(Subject))
	n := ops.Node{IRI: old.IRI}
	add := func(property string, value rdf.Term) {
		n.Quads = append(n.Quads, rdf.Quad{Subject: n.IRI, Predicate: ops.IRI(property), Object: value, Graph: ops.IRI("graph/sync")})
	}
	add("replica", rdf.String(s.Replica))
	add("commit", rdf.String(s.Commit))
	add("commits", rdf.Integer(int64(pages.Sequence(tx.Revision())+1)))
	if s.Unsure {
		add("unsure", rdf.Boolean(true))
	}
	for iri := range s.Unsent {
		add("unsent", iri)
	}
	return cmp.Or(err, item.Apply(tx, item.Change{Before: old, After: n}))
}
