package update

import (
	"fmt"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/algebra"
	"github.com/base/base/query/internal/budget"
	"github.com/base/base/query/internal/dataset"
)

// existing returns the id of a graph of the store; the zero term is the default graph.
func (r *runner) existing(name rdf.Term) (storage.ID, error) {
	if name.IsZero() {
		return 0, nil
	}
	if id, ok := r.tx.Lookup(name); ok && r.tx.HasGraph(id) {
		return id, nil
	}
	return 0, fmt.Errorf("there is no graph %s: check its IRI, or add SILENT", name)
}

// ensure returns the id of a graph, which it creates if need be.
func (r *runner) ensure(name rdf.Term) storage.ID {
	if name.IsZero() {
		return 0
	}
	id := r.tx.Intern(name)
	r.tx.CreateGraph(id)
	return id
}

func (r *runner) create(name rdf.Term) error {
	if _, err := r.existing(name); err == nil {
		return fmt.Errorf("the graph %s exists already: drop it first, or add SILENT", name)
	}
	r.ensure(name)
	return nil
}

// quadsOf lists the quads of some graphs.
func (r *runner) quadsOf(d *dataset.Dataset, graphs ...storage.ID) (keys []storage.Key) {
	cursor := r.tx.Cursor(storage.GSPO)
	for _, graph := range graphs {
		for cursor.Seek(storage.Key{graph}, 1); d.Budget.Alive() && cursor.Next(); {
			keys = budget.Append(d.Budget, keys, storage.GSPO.Quad(cursor.Key()))
		}
	}
	return keys
}

func (r *runner) clear(d *dataset.Dataset, o *algebra.Clear) error {
	var graphs []storage.ID
	switch o.Scope {
	case algebra.OneGraph, algebra.DefaultGraph:
		id, err := r.existing(o.Graph)
		if err != nil {
			return err
		}
		graphs = append(graphs, id)
	case algebra.NamedGraphs:
		graphs = append(graphs, r.tx.NamedGraphs()...)
	case algebra.AllGraphs:
		graphs = append(append(graphs, 0), r.tx.NamedGraphs()...)
	}
	r.empty(d, o.Drop, graphs...)
	return nil
}

// empty deletes the quads of some graphs, and with drop their names too.
func (r *runner) empty(d *dataset.Dataset, drop bool, graphs ...storage.ID) {
	r.delete(d, r.quadsOf(d, graphs...))
	for _, graph := range graphs {
		if graph != 0 && drop {
			r.tx.DropGraph(graph)
		}
	}
}

func (r *runner) transfer(d *dataset.Dataset, o *algebra.Transfer) error {
	from, err := r.existing(o.From)
	if err != nil || o.From == o.To {
		return err
	}
	to := r.ensure(o.To)
	if o.Mode != algebra.AddGraph {
		r.empty(d, false, to)
	}
	keys := r.quadsOf(d, from)
	for i := range keys {
		keys[i][dataset.Graph] = to
	}
	r.insert(d, keys)
	if o.Mode == algebra.MoveGraph {
		r.empty(d, true, from)
	}
	return nil
}
