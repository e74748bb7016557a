package graph_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
)

// model is what a store should hold.
type model map[rdf.Quad]bool

func (m model) matching(p graph.Pattern) []string {
	fits := func(wanted, term rdf.Term) bool { return wanted.IsZero() || wanted == term }
	var lines []string
	for q := range m {
		if fits(p.Subject, q.Subject) && fits(p.Predicate, q.Predicate) && fits(p.Object, q.Object) && fits(p.Graph, q.Graph) &&
			(!p.DefaultGraph || q.Graph == p.Graph) {
			lines = append(lines, q.String())
		}
	}
	slices.Sort(lines)
	return lines
}

// quadSource draws from few enough terms that quads repeat and patterns match.
type quadSource struct{ *rand.Rand }

func (r quadSource) resource(of int) rdf.Term {
	n := r.IntN(of)
	if n%7 == 6 {
		return rdf.Blank("b_" + strconv.Itoa(n))
	}
	return rdf.IRI(fmt.Sprintf("http://example.org/%d/r%d", n%100, n))
}

func (r quadSource) object() rdf.Term {
	n := r.IntN(300)
	switch r.IntN(9) {
	case 0:
		return rdf.Integer(int64(n-150) << (n % 64 * r.IntN(2)))
	case 1:
		return rdf.Typed([]string{"0", "+", "-0"}[n%3]+strconv.Itoa(n), rdf.XSDInteger)
	case 2:
		return rdf.LangString(strconv.Itoa(n/3), []string{"en", "EN", "de-CH"}[n%3])
	case 3:
		return rdf.String(strings.Repeat("é\n\"", n%5*(n/290*4000+1)))
	case 4:
		return rdf.Typed("x", "urn:type:"+strconv.Itoa(n))
	}
	return r.resource(400)
}

func (r quadSource) quad() rdf.Quad {
	q := rdf.Quad{Subject: r.resource(400), Predicate: r.resource(6), Object: r.object()}
	if r.IntN(3) > 0 {
		q.Graph = r.resource(7)
	}
	return q
}

func (r quadSource) pattern() graph.Pattern {
	q := r.quad()
	p := graph.Pattern{Subject: q.Subject, Predicate: q.Predicate, Object: q.Object, Graph: q.Graph, DefaultGraph: r.IntN(4) == 0}
	for _, term := range []*rdf.Term{&p.Subject, &p.Predicate, &p.Object, &p.Graph} {
		if r.IntN(3) > 0 {
			*term = rdf.Term{}
		}
	}
	return p
}

// change makes one random write to both tx and the model.
func (r quadSource) change(t *testing.T, tx *graph.Tx, m model) {
	t.Helper()
	quads := make([]rdf.Quad, []int{1, 3, 40, 2500}[r.IntN(4)])
	for i := range quads {
		quads[i] = r.quad()
	}
	before := len(m)
	addedBefore, removedBefore := tx.Changes()
	switch operation := r.IntN(5); operation {
	case 0:
		quads = append(quads, collect(t, tx.Match(r.pattern()))...)
		must(t, tx.Remove(quads...))
		for _, q := range quads {
			delete(m, q)
		}
	default:
		if operation%2 == 0 {
			must(t, tx.Add(quads...))
		} else {
			must(t, tx.AddBatch(batchOf(t, quads)))
		}
		for _, q := range quads {
			m[q] = true
		}
	}
	if added, removed := tx.Changes(); added-addedBefore != max(0, len(m)-before) || removed-removedBefore != max(0, before-len(m)) {
		t.Fatalf("%d added and %d removed, but the model went from %d to %d", added-addedBefore, removed-removedBefore, before, len(m))
	}
}

func (r quadSource) compare(t *testing.T, tx *graph.Tx, m model) {
	t.Helper()
	if tx.Len() != len(m) {
		t.Fatalf("the store has %d quads, the model %d", tx.Len(), len(m))
	}
	p := r.pattern()
	if got, want := slices.Sorted(slices.Values(lines(t, tx.Match(p)))), m.matching(p); !slices.Equal(got, want) {
		t.Fatalf("%v matches %d quads, want %d", p, len(got), len(want))
	}
}

func TestStore_AgreesWithAMap(t *testing.T) {
	slow(t)
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			r, dir, committed := quadSource{rand.New(rand.NewPCG(seed, 0))}, t.TempDir(), model{}
			store := graph.InMemory()
			for step := range 20 {
				if seed > 0 && step%4 == 0 {
					store = open(t, dir)
				}
				m, rollback := maps.Clone(committed), r.IntN(6) == 0
				err := store.Update(t.Context(), func(tx *graph.Tx) error {
					for range 1 + r.IntN(3) {
						r.change(t, tx, m)
					}
					if r.compare(t, tx, m); rollback {
						return errRollback
					}
					return nil
				})
				if rollback != errors.Is(err, errRollback) || !rollback && err != nil {
					t.Fatal(err)
				}
				if !rollback {
					committed = m
				}
				if r.IntN(12) == 0 {
					must(t, store.Compact(t.Context()))
				}
				must(t, store.Check(t.Context()))
				must(t, store.View(func(tx *graph.Tx) error { r.compare(t, tx, committed); return nil }))
			}
			if !slices.Equal(contents(t, store), committed.matching(graph.Pattern{})) {
				t.Fatal("the sorted quads differ from the model's")
			}
		})
	}
}
