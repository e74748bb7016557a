package tiers_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/query"
	"github.com/base/base/tiers"
)

// Make a workspace, write to it, and read both tiers.
func Example() {
	check := func(err error) {
		if err != nil {
			log.Panic(err)
		}
	}
	home, err := os.MkdirTemp("", "tiers-example-")
	check(err)
	defer func() { check(os.RemoveAll(home)) }()
	check(os.Setenv("BASE_HOME", home)) // keeps the example off your own global tier

	shop := filepath.Join(home, "shop")
	_, _, err = tiers.Scaffold(shop)
	check(err)
	set, err := tiers.Find(shop)
	check(err)
	defer func() { check(set.Close()) }()

	ctx := context.Background()
	workspace, err := set.Writing(false)
	check(err)
	check(workspace.Update(ctx, func(tx *graph.Tx) error {
		return tx.Add(rdf.Quad{
			Subject: rdf.IRI("urn:shop"), Predicate: rdf.IRI("urn:sells"), Object: rdf.String("tea"), Graph: workspace.Graph(),
		})
	}))
	for _, tier := range set.Reading(false) {
		check(tier.View(ctx, func(tx *graph.Tx) error {
			fmt.Println(tier.Name(), tx.Len())
			return nil
		}))
	}
	// Output:
	// workspace 1
	// global 0
}

// Ask one query of both tiers, as `base query` does.
func ExampleSet_View() {
	set, err := tiers.Find(".")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = set.Close() }()
	q, err := query.Prepare(`ASK { ?handoff <http://ops-sys.local/ontology#status> "open" }`, query.Options{})
	if err == nil {
		err = set.View(context.Background(), false, func(txs ...*graph.Tx) error {
			found, err := q.Ask(context.Background(), query.RunOptions{UnionDefaultGraph: true}, txs...)
			fmt.Println(found)
			return err
		})
	}
	if err != nil {
		log.Print(err)
	}
}
