package graph_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
)

func Example() {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	store, err := graph.Open(dir, nil)
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = store.Close() }()

	name := rdf.IRI("http://example.org/name")
	err = store.Update(context.Background(), func(tx *graph.Tx) error {
		return tx.Add(rdf.Quad{Subject: rdf.IRI("http://example.org/mars"), Predicate: name, Object: rdf.LangString("Mars", "en")})
	})
	if err != nil {
		log.Fatal(err)
	}

	err = store.View(func(tx *graph.Tx) error {
		for quad, err := range tx.Match(graph.Pattern{Predicate: name}) {
			if err != nil {
				return err
			}
			fmt.Println(quad)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: <http://example.org/mars> <http://example.org/name> "Mars"@en .
}

func ExampleBatch() {
	ctx := context.Background()
	file := strings.NewReader(`@prefix : <http://example.org/> . :mars :moon :phobos, :deimos .`)

	// Read the file first: a syntax error then costs nothing, and no writer waits.
	var batch graph.Batch
	if err := batch.Read(ctx, syntax.Read(file, syntax.Turtle, syntax.Options{})); err != nil {
		log.Fatal(err)
	}
	err := graph.InMemory().Update(ctx, func(tx *graph.Tx) error {
		err := tx.AddBatch(&batch)
		fmt.Println(tx.Len(), "quads")
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 2 quads
}

// planets returns a store with two quads in the graph <urn:sky>.
func planets() *graph.Store {
	store, is, sky := graph.InMemory(), rdf.IRI(rdf.RDFType), rdf.IRI("urn:sky")
	err := store.Update(context.Background(), func(tx *graph.Tx) error {
		return tx.Add(
			rdf.Quad{Subject: rdf.IRI("urn:mars"), Predicate: is, Object: rdf.IRI("urn:Planet"), Graph: sky},
			rdf.Quad{Subject: rdf.IRI("urn:venus"), Predicate: is, Object: rdf.IRI("urn:Planet"), Graph: sky})
	})
	if err != nil {
		log.Fatal(err)
	}
	return store
}

func ExampleTx_Count() {
	err := planets().View(func(tx *graph.Tx) error {
		count, err := tx.Count(graph.Pattern{Graph: rdf.IRI("urn:sky")})
		fmt.Println(count)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 2
}

func ExampleTx_DropGraph() {
	err := planets().Update(context.Background(), func(tx *graph.Tx) error {
		if err := tx.DropGraph(rdf.IRI("urn:sky")); err != nil {
			return err
		}
		names, err := tx.Graphs()
		fmt.Println(tx.Len(), names)
		return err
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 0 []
}

func ExampleStore_Snapshot() {
	store := planets()
	before, err := store.Snapshot()
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = before.Close() }()
	if err := store.Update(context.Background(), func(tx *graph.Tx) error { return tx.DropGraph(rdf.IRI("urn:sky")) }); err != nil {
		log.Fatal(err)
	}
	err = before.View(func(tx *graph.Tx) error {
		fmt.Println(tx.Len())
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 2
}
