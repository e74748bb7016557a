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
	"github.com/base/base/internal/tiers/ops"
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

func is(quad rdf.Quad, property string) bool {
	name, ok := strings.CutPrefix(quad.Predicate.Value(), ops.Namespace)
	return ok && name == property
}

// IsReminder tells a reminder from a handoff or fork.
func (n Node) IsReminder() bool {
	class := ops.IRI("Reminder")
	return slices.ContainsFunc(n.Quads, func(q rdf.Quad) bool { return q.Object == class })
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
