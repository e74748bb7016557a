// Package loops is what the tiers must know about open loops to adopt, copy and
// mend a graph: which nodes are open ([Open]), and that a project has one open
// handoff in each lane ([Surplus], [Settle]).
//
// It works on whole nodes as quads, because its callers move nodes between
// graphs. The everyday lifecycle belongs to the node packages.
package loops

import (
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/ops"
)

// Node is all the quads of one subject, in any graph.
type Node struct {
	IRI   rdf.Term
	Quads []rdf.Quad
}

// Read returns a subject's node, which has no quads if the graph lacks it.
func Read(tx *graph.Tx, subject rdf.Term) (Node, error) {
	node := Node{IRI: subject}
	for quad, err := range tx.Match(graph.Pattern{Subject: subject}) {
		if err != nil {
			return Node{}, err
		}
		node.Quads = append(node.Quads, quad)
	}
	return node, nil
}

// Group gathers quads into nodes, in the order of their first appearance.
func Group(quads []rdf.Quad) []Node {
	var nodes []Node
	places := make(map[rdf.Term]int)
	for _, quad := range quads {
		place, known := places[quad.Subject]
		if !known {
			place = len(nodes)
			places[quad.Subject] = place
			nodes = append(nodes, Node{IRI: quad.Subject})
		}
		nodes[place].Quads = append(nodes[place].Quads, quad)
	}
	return nodes
}

func is(quad rdf.Quad, property string) bool {
	name, ok := strings.CutPrefix(quad.Predicate.Value(), ops.Namespace)
	return ok && name == property
}

// Texts returns the values of an ops: property, sorted.
func (n Node) Texts(property string) []string {
	var texts []string
	for _, quad := range n.Quads {
		if is(quad, property) {
			texts = append(texts, quad.Object.Value())
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// Text returns the least value of an ops: property, or "".
func (n Node) Text(property string) string {
	if texts := n.Texts(property); len(texts) > 0 {
		return texts[0]
	}
	return ""
}

// Time returns the latest readable value of an ops: property, or the zero time.
func (n Node) Time(property string) time.Time {
	var latest time.Time
	for _, text := range n.Texts(property) {
		if t, ok := ops.ParseTime(text); ok && t.After(latest) {
			latest = t
		}
	}
	return latest
}

// Slug returns the last part of the node's IRI, for messages.
func (n Node) Slug() string {
	_, slug, _ := strings.Cut(strings.TrimPrefix(n.IRI.Value(), ops.Namespace), "/")
	if unescaped, err := url.PathUnescape(slug); err == nil {
		return unescaped
	}
	return slug
}

// Open returns the handoffs, forks and reminders that are not archived.
func Open(tx *graph.Tx) ([]Node, error) {
	return unarchived(tx, "Handoff", "Reminder")
}

func unarchived(tx *graph.Tx, classes ...string) ([]Node, error) {
	var nodes []Node
	seen := make(map[rdf.Term]bool)
	for _, class := range classes {
		for quad, err := range tx.Match(graph.Pattern{Predicate: rdf.IRI(rdf.RDFType), Object: ops.IRI(class)}) {
			if err != nil {
				return nil, err
			}
			if seen[quad.Subject] {
				continue
			}
			seen[quad.Subject] = true
			node, err := readIfOpen(tx, quad.Subject)
			if err != nil {
				return nil, err
			}
			if len(node.Quads) > 0 {
				nodes = append(nodes, node)
			}
		}
	}
	return nodes, nil
}

// readIfOpen looks at the status first, to leave archived documents unread.
func readIfOpen(tx *graph.Tx, subject rdf.Term) (Node, error) {
	closed := false
	for quad, err := range tx.Match(graph.Pattern{Subject: subject, Predicate: ops.IRI("status")}) {
		if err != nil {
			return Node{}, err
		}
		if status := quad.Object.Value(); status == "open" || status == "deferred" {
			return Read(tx, subject)
		}
		closed = true
	}
	if closed {
		return Node{}, nil
	}
	return Read(tx, subject)
}
