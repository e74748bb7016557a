package query

import (
	"testing"

	"github.com/base/base/graph"
)

// BenchmarkPlanner runs each query with the planner and as written, for their ratio.
func BenchmarkPlanner(b *testing.B) {
	store := storeOf(b, numbered(400, `:n# a :Item ; :next :n+ ; :rank # ; :name "item #" . `))
	for name, text := range map[string]string{
		"point":     `SELECT * { ?s a :Item ; :name ?name ; :rank 7 }`,
		"optionals": `SELECT * { ?s a :Item OPTIONAL { ?s :name ?name } OPTIONAL { ?s :rank ?rank } OPTIONAL { ?s :next ?next OPTIONAL { ?next :none ?none } } }`,
		"top":       `SELECT ?name { ?s :rank ?rank ; :name ?name FILTER NOT EXISTS { ?s :next :n9 } } ORDER BY DESC(?rank) LIMIT 5`,
	} {
		for mode, asWritten := range map[string]bool{"planned": false, "as-written": true} {
			b.Run(name+"/"+mode, func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					q := must(Prepare(text, testOptions))
					q.asWritten = asWritten
					view(b, store, func(tx *graph.Tx) {
						for _, err := range q.Select(b.Context(), RunOptions{}, tx) {
							if err != nil {
								b.Fatal(err)
							}
						}
					})
				}
			})
		}
	}
}
