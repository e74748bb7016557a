package eval

import (
	"slices"

	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/dataset"
	"github.com/base/base/query/internal/plan"
)

func (m *machine) graphs(o *plan.Graphs, next step) step {
	return func() bool {
		if graph := m.row[o.Slot]; graph != 0 {
			return !m.data.IsNamed(graph) || next()
		}
		defer func() { m.row[o.Slot] = 0 }()
		for _, m.row[o.Slot] = range m.graphsFor(o.Path) {
			if !m.budget.Alive() || !next() {
				return false
			}
		}
		return true
	}
}

// graphsFor returns the named graphs, or where that is quicker only those that
// hold a known end of the path, which may be nil.
func (m *machine) graphsFor(path *plan.Closure) []storage.ID {
	all := m.data.NamedGraphs()
	if path == nil || m.plan.AsWritten || m.matchesAnyTerm(path) {
		return all
	}
	end := storage.Key{max(m.at(path.From), m.at(path.To))}
	if end[0] == 0 {
		return all
	}
	_, asSubject := m.data.Tx.Rank(storage.SPOG, end, 1)
	_, asObject := m.data.Tx.Rank(storage.OSPG, end, 1)
	if asSubject+asObject > len(all) {
		return all
	}
	var graphs []storage.ID
	for _, order := range []storage.Order{storage.SPOG, storage.OSPG} {
		cursor := m.data.Tx.Cursor(order)
		for cursor.Seek(end, 1); cursor.Next(); {
			graphs = append(graphs, cursor.At(dataset.Graph))
		}
	}
	slices.Sort(graphs)
	return slices.DeleteFunc(slices.Compact(graphs), func(graph storage.ID) bool { return !m.data.IsNamed(graph) })
}
