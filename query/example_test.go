package query_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/query"
)

var options = query.Options{Prefixes: map[string]string{"": "http://example.org/"}}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// library returns a store with a few books. [graph.Open] gives one on disk.
func library() *graph.Store {
	store := graph.InMemory()
	insert, err := query.PrepareUpdate(`INSERT DATA {
		:emma :title "Emma" ; :year 1815 .
		:dracula :title "Dracula" ; :year 1897 .
		:ulysses :title "Ulysses" ; :year 1922 }`, options)
	check(err)
	ctx := context.Background()
	check(store.Update(ctx, func(tx *graph.Tx) error { return insert.Run(ctx, query.RunOptions{}, tx) }))
	return store
}

func ExampleQuery_Select() {
	since, err := query.Prepare(`SELECT ?title { ?book :title ?title ; :year ?year FILTER(?year >= ?since) } ORDER BY ?year`, options)
	check(err)
	run := query.RunOptions{Bindings: query.Bindings{"since": rdf.Integer(1850)}}
	check(library().View(func(tx *graph.Tx) error {
		for solution, err := range since.Select(context.Background(), run, tx) {
			if err != nil {
				return err
			}
			fmt.Println(solution.Get("title").Value())
		}
		return nil
	}))
	// Output:
	// Dracula
	// Ulysses
}

func ExampleQuery_Triples() {
	describe, err := query.Prepare(`DESCRIBE :emma`, options)
	check(err)
	check(library().View(func(tx *graph.Tx) error {
		for triple, err := range describe.Triples(context.Background(), query.RunOptions{}, tx) {
			if err != nil {
				return err
			}
			fmt.Println(triple)
		}
		return nil
	}))
	// Unordered output:
	// <http://example.org/emma> <http://example.org/title> "Emma" .
	// <http://example.org/emma> <http://example.org/year> "1815"^^<http://www.w3.org/2001/XMLSchema#integer> .
}

func ExampleQuery_Explain() {
	year, err := query.Prepare(`SELECT ?year { ?book :year ?year ; :title "Emma" }`, options)
	check(err)
	check(library().View(func(tx *graph.Tx) error {
		plan, err := year.Explain(context.Background(), query.RunOptions{}, tx)
		fmt.Print(plan)
		return err
	}))
	// Output:
	//    estimated       actual  step
	//            1            1  scan ?book <http://example.org/title> "Emma"
	//            1            1  scan ?book <http://example.org/year> ?year
}

func ExampleUpdate_Run() {
	retitle, err := query.PrepareUpdate(`DELETE { ?book :title ?old } INSERT { ?book :title ?new } WHERE { ?book :title ?old }`, options)
	check(err)
	run := query.RunOptions{Bindings: query.Bindings{
		"book": rdf.IRI("http://example.org/emma"),
		"new":  rdf.String(`Emma: "A Novel"`), // needs no escaping
	}}
	ctx := context.Background()
	check(library().Update(ctx, func(tx *graph.Tx) error {
		if err := retitle.Run(ctx, run, tx); err != nil {
			return err
		}
		fmt.Println(tx.Changes())
		return nil
	}))
	// Output: 1 1
}

// printAnswer prints the values of each solution of a query on the library.
func printAnswer(text string, o query.Options) {
	q, err := query.Prepare(text, o)
	check(err)
	check(library().View(func(tx *graph.Tx) error {
		for solution, err := range q.Select(context.Background(), query.RunOptions{}, tx) {
			if err != nil {
				return err
			}
			fmt.Println(solution.Get("answer").Value())
		}
		return nil
	}))
}

func ExampleFunction() {
	century := func(_ context.Context, arguments []rdf.Term) (rdf.Term, error) {
		if len(arguments) != 1 {
			return rdf.Term{}, errors.New("it takes one year")
		}
		year, err := arguments[0].Int64()
		return rdf.Integer((year + 99) / 100), err
	}
	printAnswer(`SELECT (:century(?year) AS ?answer) { :ulysses :year ?year }`, query.Options{
		Prefixes: options.Prefixes, Functions: map[string]query.Function{"http://example.org/century": century},
	})
	// Output: 20
}

// median is a [query.Aggregate] of numbers.
type median []float64

func (m *median) Add(value rdf.Term) error {
	number, err := value.Float64()
	*m = append(*m, number)
	return err
}

func (m *median) Result() (rdf.Term, error) {
	if len(*m) == 0 {
		return rdf.Term{}, nil
	}
	slices.Sort(*m)
	return rdf.Double((*m)[len(*m)/2]), nil
}

func ExampleAggregate() {
	printAnswer(`SELECT (:median(?year) AS ?answer) { ?book :year ?year }`, query.Options{
		Prefixes:   options.Prefixes,
		Aggregates: map[string]func() query.Aggregate{"http://example.org/median": func() query.Aggregate { return new(median) }},
	})
	// Output: 1.897E3
}
