package search

import (
	"cmp"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers/ops"
)

// An item's project may be written on another node, so the index does not hold
// it. A revision has its handoff's, a ruling that of a handoff that booked it,
// and a task that of the node that lists it.

// ownersOf returns the nodes that may name an item's project.
func ownersOf(tx *storage.Tx, subject storage.ID) []storage.ID {
	iri := tx.Term(subject)
	owners := []storage.ID{subject}
	for key := range tx.Match(rdf.Quad{Subject: iri, Predicate: ops.IRI("revisionOf")}, false) {
		owners = append(owners, key[2])
	}
	for _, link := range []string{"booksRuling", "hasTask"} {
		for key := range tx.Match(rdf.Quad{Predicate: ops.IRI(link), Object: iri}, false) {
			owners = append(owners, key[0])
		}
	}
	return owners
}

// projectOf returns an item's project, or "". Of several it prefers the wanted one.
func projectOf(tx *storage.Tx, subject storage.ID, wanted string) (project string) {
	for _, owner := range ownersOf(tx, subject) {
		n := readItem(tx, owner)
		name := n.Text("project")
		if n.name == "Handoff" || owner != subject {
			name = cmp.Or(name, n.Text("name"), n.Slug())
		}
		if project = cmp.Or(project, name); name != "" && (wanted == "" || ops.Caseless(name) == ops.Caseless(wanted)) {
			return name
		}
	}
	return project
}

// inProject returns the items of a project, among other nodes. It reads no document.
func inProject(tx *storage.Tx, project string) map[storage.ID]bool {
	edges := func(property string) func(func(storage.Key) bool) {
		return tx.Match(rdf.Quad{Predicate: ops.IRI(property)}, false)
	}
	isNamed := map[storage.ID]bool{}
	names := func(text storage.ID) bool {
		named, seen := isNamed[text]
		if !seen {
			named = ops.Caseless(tx.Term(text).Value()) == ops.Caseless(project)
			isNamed[text] = named
		}
		return named
	}
	members := map[storage.ID]bool{}
	for key := range edges("project") {
		members[key[0]] = members[key[0]] || names(key[2])
	}
	for key := range edges("name") { // of a project's node, or of an adopted handoff
		if _, hasProject := members[key[0]]; !hasProject && names(key[2]) {
			kind := readItem(tx, key[0]).kind
			members[key[0]] = kind != Task && kind != Reminder
		}
	}
	if id, ok := tx.Lookup(node.IRI("project", ops.Slugify(project))); ok {
		members[id] = true
	}
	for key := range edges("revisionOf") {
		members[key[0]] = members[key[0]] || members[key[2]]
	}
	for _, link := range []string{"booksRuling", "hasTask"} {
		for key := range edges(link) {
			members[key[2]] = members[key[2]] || members[key[0]]
		}
	}
	return members
}
