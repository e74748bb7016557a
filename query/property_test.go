package query

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/base/base/graph"
)

var datasets = flag.Uint64("datasets", 20, "how many random datasets each property is tried on")

const queriesPerDataset = 200

func memoryStore(t *testing.T, quads []string) *graph.Store {
	t.Helper()
	store := graph.InMemory()
	if err := apply(t, store, "INSERT DATA {"+strings.Join(quads, "\n")+"}", RunOptions{}); err != nil {
		t.Fatal(err)
	}
	return store
}

func randomQuads(seed uint64) (*generator, []string) {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	return g, strings.Split(g.repeat(5, 50, "\n", g.quad), "\n")
}

func TestPlannerNeverChangesAnAnswer(t *testing.T) {
	answered := 0
	for seed := range *datasets {
		g, quads := randomQuads(seed)
		far := memoryStore(t, quads)
		view(t, far, func(tx *graph.Tx) {
			for range queriesPerDataset {
				text, o := g.query(), RunOptions{UnionDefaultGraph: g.IntN(2) == 0, Service: endpoint(far, nil)}
				if v := g.variable(); g.IntN(8) == 0 && strings.Contains(text, v) {
					o.Bindings = Bindings{v[1:]: iri(g.resource()[1:])}
				}
				got, want := answer(t, text, false, o, tx), answer(t, text, true, o, tx)
				if got != want {
					t.Fatalf("seed %d, %+v\n%s\nplanned:    %.500s\nas written: %.500s\n%s",
						seed, o, text, got, want, must(must(Prepare(text, testOptions)).Explain(t.Context(), o, tx)))
				}
				if want != "" {
					answered++
				}
			}
		})
	}
	if total := int(*datasets) * queriesPerDataset; answered < total/3 {
		t.Errorf("only %d of %d queries had an answer: the generator no longer tests much", answered, total)
	}
}

func TestSeveralStoresReadAsOne(t *testing.T) {
	for seed := range *datasets {
		g, quads := randomQuads(seed)
		cut, far := len(quads)/2, memoryStore(t, quads)
		view(t, memoryStore(t, quads), func(whole *graph.Tx) {
			view(t, memoryStore(t, quads[:cut+1]), func(first *graph.Tx) {
				view(t, memoryStore(t, quads[cut:]), func(second *graph.Tx) {
					for range queriesPerDataset / 4 {
						text, o := g.query(), RunOptions{UnionDefaultGraph: g.IntN(2) == 0, Service: endpoint(far, nil)}
						if got, want := answer(t, text, false, o, first, second), answer(t, text, false, o, whole); got != want {
							t.Fatalf("seed %d, %+v\n%s\ntwo stores: %.500s\none store:  %.500s", seed, o, text, got, want)
						}
					}
				})
			})
		})
	}
}

// A SERVICE on a copy of the data must answer as its pattern does here, wherever it stands.
func TestServiceAnswersAsTheSamePatternDoesLocally(t *testing.T) {
	for seed := range *datasets {
		g, quads := randomQuads(seed)
		far := memoryStore(t, quads)
		view(t, far, func(tx *graph.Tx) {
			for range queriesPerDataset / 4 {
				outer := "SELECT * { " + g.triple() + g.pick(" %s", " OPTIONAL { %s }", " MINUS { %s }", " { %s } UNION {}") + " " + g.triple() + " }"
				inner, o := g.group(g.IntN(3)), RunOptions{Service: endpoint(far, nil)}
				text := fmt.Sprintf(outer, "SERVICE :far "+inner)
				if got, want := answer(t, text, false, o, tx), answer(t, fmt.Sprintf(outer, inner), false, o, tx); got != want {
					t.Fatalf("seed %d\n%s\nremote: %.500s\nlocal:  %.500s", seed, text, got, want)
				}
			}
		})
	}
}
