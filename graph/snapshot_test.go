package graph_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
)

func TestSnapshot_OutlivesUpdatesAndItsStore(t *testing.T) {
	store := open(t, t.TempDir())
	add(t, store, numbered(0, 100))
	snapshot, err := store.Snapshot()
	must(t, err)
	var readers sync.WaitGroup
	read := func() {
		err := snapshot.View(func(tx *graph.Tx) error {
			if got := len(collect(t, tx.Sorted())); got != 100 {
				t.Errorf("got %d quads", got)
			}
			return nil
		})
		if err != nil {
			t.Error(err)
		}
	}
	for i := range 4 {
		readers.Go(read)
		add(t, store, numbered(100+i, 101+i))
	}
	must(t, errors.Join(store.Compact(t.Context()), store.Close()))
	readers.Wait()
	must(t, snapshot.View(func(tx *graph.Tx) error {
		read()
		must(t, snapshot.Close())
		_, err := tx.Count(graph.Pattern{Object: rdf.String("value 7")})
		return err
	}))
	if err := snapshot.View(func(*graph.Tx) error { return nil }); !errors.Is(err, graph.ErrClosed) || snapshot.Close() != nil {
		t.Errorf("after Close: %v", err)
	}
}

func TestCount_AgreesWithMatch(t *testing.T) {
	store, quads := graph.InMemory(), numbered(0, 30)
	for i := range 10 {
		quads[i*3].Graph = rdf.Term{}
	}
	add(t, store, quads)
	must(t, store.View(func(tx *graph.Tx) error {
		for mask := range 64 {
			terms := [...]rdf.Term{quads[1].Subject, quads[1].Predicate, quads[1].Object, quads[1].Graph}
			for i := range terms {
				if mask>>i&1 == 0 {
					terms[i] = rdf.Term{}
				}
			}
			if mask&32 != 0 {
				terms[0] = rdf.IRI("urn:absent")
			}
			p := graph.Pattern{Subject: terms[0], Predicate: terms[1], Object: terms[2], Graph: terms[3], DefaultGraph: mask&16 != 0}
			if got, err := tx.Count(p); err != nil || got != len(collect(t, tx.Match(p))) {
				t.Errorf("%v: got %d, %v", p, got, err)
			}
		}
		return nil
	}))
}
