package item

import (
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/ops"
)

// A kind is a class of items.
type kind struct {
	class, path string // an item's IRI is ops:path/slug
	travels     bool   // to other machines
	// identity tells two things apart that took one slug. Without it, one slug is one thing.
	identity []string
}

var kinds = []kind{
	{"Handoff", "handoff", true, []string{"project", "lane", "author", "handoffDoc", "documentText"}},
	{"Revision", "revision", true, nil},
	{"Ruling", "ruling", true, nil},
	{"Reminder", "reminder", true, []string{"name", "author"}},
	{"Note", "note", true, []string{"noteText"}},
	{"Task", "task", true, []string{"name"}},
	{"Plan", "plan", true, nil},
	{"Report", "report", true, nil},
	{"Removal", "removal", true, nil},
	{"Packet", "packet", false, nil},
	{"PacketEntry", "packet", false, nil},
	{"WorkLock", "lock", false, nil},
	{"Mirror", "mirror", false, nil},
	{"Message", "message", false, nil},
}

// kindOf gives the zero kind for a node that is no item. One of several classes
// travels only if they all do.
func kindOf(n ops.Node) (found kind) {
	for _, k := range kinds {
		if (found.class == "" || !k.travels) && n.IsA(k.class) {
			found = k
		}
	}
	return found
}

// Is reports whether a node is an item.
func Is(n ops.Node) bool { return kindOf(n).class != "" }

// KindName returns what a user calls an item: "fork", "note".
func KindName(n ops.Node) string {
	if n.IsA("Handoff") && n.Has("kind", "fork") {
		return "fork"
	}
	return kindOf(n).path
}

// Travels reports whether a node is an item that goes to other machines. Among
// base's own IRIs it must have one of its kind, so that it cannot pose as a mirror.
func Travels(n ops.Node) bool {
	k := kindOf(n)
	name, ours := strings.CutPrefix(n.IRI.Value(), ops.Namespace)
	return k.travels && n.IRI.Kind() == rdf.KindIRI && (!ours || strings.HasPrefix(name, k.path+"/"))
}

// InProject reports whether a quad puts a task in a project. It counts as part of
// the task, so that a project's node, which may hold anything, can stay at home.
func InProject(q rdf.Quad) bool {
	return ops.Is(q.Predicate, "hasTask") && strings.HasPrefix(q.Subject.Value(), ops.Namespace+"project/")
}

// Target returns the node that one of an item's quads refers to, or the zero term.
func Target(q rdf.Quad) rdf.Term {
	switch {
	case ops.Is(q.Predicate, "dependsOn") && q.Object.Kind() == rdf.KindLiteral:
		return ops.IRI("task/" + q.Object.Value())
	case q.Object.Kind() == rdf.KindIRI && !InProject(q):
		return q.Object
	}
	return rdf.Term{}
}

// Received marks a handoff whose document was last registered on another machine.
// Its path means nothing here, so no file is read or written for it. The mark stays at home.
const Received = "received"
