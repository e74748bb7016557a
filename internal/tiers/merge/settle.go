package merge

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/ops"
)

// settle restores the rules that span nodes.
func (m *merger) settle() (err error) {
	changed := func(class string) (nodes []ops.Node) {
		for _, c := range m.Changes {
			if c.After.IsA(class) {
				nodes = append(nodes, c.After)
			}
		}
		return nodes
	}
	if handoffs := changed("Handoff"); len(handoffs) > 0 {
		m.Yielding = map[rdf.Term]bool{}
		for _, n := range handoffs {
			m.Yielding[n.IRI] = m.Suffix != ""
		}
		if m.Settled, err = m.Settle(m.tx); err != nil {
			return err
		}
	}
	for _, n := range m.Settled {
		if m.ToFork {
			m.conflict(n, "a newer handoff was opened apart in its project and lane: this one is now a fork")
		}
	}
	return cmp.Or(m.renumber(changed("Task"), "Task", "stepNumber"), m.renumber(changed("Ruling"), "Ruling", "sequence"))
}

// renumber puts a class in one order again, if a newcomer has a number that is taken.
func (m *merger) renumber(newcomers []ops.Node, class, property string) error {
	shared := false
	for _, n := range newcomers {
		holders := 0
		for quad, err := range m.tx.Match(graph.Pattern{Predicate: ops.IRI(property), Object: rdf.Integer(int64(n.Int(property)))}) {
			if err != nil {
				return err
			} else if quad.Subject != n.IRI && path.Dir(quad.Subject.Value()) == path.Dir(n.IRI.Value()) {
				holders++
			}
		}
		shared = shared || holders > 0
	}
	if !shared {
		return nil
	}
	all, err := item.All(m.tx, class)
	slices.SortFunc(all, func(a, b ops.Node) int {
		return cmp.Or(cmp.Compare(a.Int(property), b.Int(property)), a.Earliest("createdAt").Compare(b.Earliest("createdAt")), strings.Compare(a.IRI.Value(), b.IRI.Value()))
	})
	var changes []item.Change
	last := 0
	for _, n := range all {
		if number := n.Int(property); number > last {
			last = number
		} else if number > 0 {
			last++
			changes = append(changes, item.Unasked(n, item.With(n, property, rdf.Integer(int64(last)))))
			if class == "Task" {
				m.conflict(n, "its number, %d, was given out twice: it is now %d", number, last)
			}
		}
	}
	return cmp.Or(err, item.Apply(m.tx, changes...))
}
