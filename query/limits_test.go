package query

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/base/base/graph"
)

// numbered joins n copies of a format, filled in with 0, 1, 2 and their successors.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("#", fmt.Sprint(i), "+", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

// endless has more solutions on a chain of nodes than any test could wait for.
const endless = `?a :next ?b . ?c :next ?d . ?e :next ?f . ?g :next ?h . ?i :next ?j`

func chain(t *testing.T) *graph.Store {
	t.Helper()
	return memoryStore(t, []string{numbered(2000, ":n# :next :n+ ; :rank # . ")})
}

func TestCancellingEndsEveryLoop(t *testing.T) {
	view(t, chain(t), func(tx *graph.Tx) {
		for _, text := range []string{
			`SELECT (COUNT(*) AS ?n) {` + endless + `}`,
			`SELECT * {` + endless + `} ORDER BY DESC(?j) LIMIT 1`,
			`SELECT * {` + endless + `} OFFSET 999999999999999`,
			`SELECT * {` + endless + ` FILTER(RAND() > 2) }`,
			`SELECT * { FILTER NOT EXISTS {` + endless + ` FILTER(RAND() > 2) } }`,
			`SELECT (COUNT(*) AS ?n) { ?a (:next*/^:next*)* ?b . ?c :next+ ?d }`,
			`SELECT (COUNT(*) AS ?n) {` + numbered(60, "VALUES ?v# { 1 2 } ") + `}`,
			`SELECT (COUNT(*) AS ?n) {` + strings.Repeat("{} UNION {} ", 60) + `}`,
			`SELECT * { FILTER REGEX("` + strings.Repeat("a", 8<<20) + `", "(a|aa){1,400}(a|b){500}[^a]") }`,
		} {
			q := must(Prepare(text, testOptions))
			ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
			var last error
			for _, last = range q.Select(ctx, RunOptions{}, tx) {
				if last == nil {
					t.Errorf("%s: a cancelled query gave a solution", text)
				}
			}
			if cancel(); !errors.Is(last, context.DeadlineExceeded) {
				t.Errorf("%s: got %v, want the context's error", text, last)
			}
		}
	})
}

func TestMemoryLimitEndsAQuery(t *testing.T) {
	view(t, chain(t), func(tx *graph.Tx) {
		for _, text := range []string{
			`SELECT * {` + endless + `} ORDER BY ?a`,
			`SELECT DISTINCT * {` + endless + `}`,
			`SELECT (COUNT(DISTINCT *) AS ?n) {` + endless + `}`,
			`SELECT (GROUP_CONCAT(STR(?a)) AS ?all) {` + endless + `}`,
			`SELECT (COUNT(*) AS ?n) {` + endless + `} GROUP BY (STRUUID())`,
			`SELECT * { :n0 :rank ?r { SELECT * {` + endless + `} OFFSET 1 } }`,
			`CONSTRUCT { [] :p ?a } {` + endless + `}`,
		} {
			_, err := results(t, must(Prepare(text, testOptions)), RunOptions{MemoryLimit: 1 << 20}, tx)
			if !errors.Is(err, ErrMemoryLimit) || !strings.Contains(err.Error(), "1 MiB") {
				t.Errorf("%s: got %v, want ErrMemoryLimit", text, err)
			}
		}
	})
}

func TestStreamingNeedsLittleMemory(t *testing.T) {
	view(t, chain(t), func(tx *graph.Tx) {
		for text, want := range map[string]string{
			`SELECT (COUNT(?t) AS ?n) { ?a :next ?b ; :rank ?r BIND(CONCAT(STR(?a), STR(?b)) AS ?t) }`: "2000",
			`SELECT ?r { ?a :rank ?r } ORDER BY DESC(?r) OFFSET 1 LIMIT 2`:                             "1998, 1997",
			`SELECT (1 AS ?one) {` + endless + `} LIMIT 2`:                                             "1, 1",
		} {
			if got := answer(t, text, false, RunOptions{MemoryLimit: 32 << 10}, tx); got != want {
				t.Errorf("%s: got %q, want %q", text, got, want)
			}
		}
	})
}

func TestLargeQueries(t *testing.T) {
	view(t, chain(t), func(tx *graph.Tx) {
		for name, c := range map[string]struct{ where, want string }{
			"a long chain":    {`VALUES ?v0 { :n0 :n1500 }` + numbered(1000, "?v# :next ?v+ . "), "1"},
			"a wide star":     {`?s :rank 7 .` + numbered(1000, "?s :next ?v# . FILTER(?v# != :n0) "), "1"},
			"many optionals":  {`?v0 :rank 7 ` + numbered(1000, "OPTIONAL { ?v# :next ?v+ } ?v0 :rank ?r# "), "1"},
			"many branches":   {numbered(1000, "{ :n# :next ?o } UNION ") + "{}", "1001"},
			"huge values":     {`?s :rank ?r VALUES ?r {` + numbered(50_000, "# ") + `}`, "2000"},
			"deep subqueries": {strings.Repeat("{ SELECT DISTINCT ?s { ?s :rank 7 ", 200) + strings.Repeat("} } ", 200), "1"},
			"deep exists":     {strings.Repeat("?s :rank 7 FILTER EXISTS { ", 200) + strings.Repeat("} ", 200), "1"},
			"deep closures":   {":n1999 " + strings.Repeat("(", 100) + ":next" + strings.Repeat("|:other)?", 100) + " ?o", "2"},
		} {
			t.Run(name, func(t *testing.T) {
				if got := answer(t, `SELECT (COUNT(*) AS ?n) {`+c.where+`}`, false, RunOptions{}, tx); got != c.want {
					t.Errorf("got %s solutions, want %s", got, c.want)
				}
			})
		}
		_, err := results(t, must(Prepare(`ASK {`+strings.Repeat("?s ?p ?o . ", 50_001)+`}`, testOptions)), RunOptions{}, tx)
		if err == nil || !strings.Contains(err.Error(), "more than 50000") {
			t.Errorf("got %v, want a refusal that names the limit", err)
		}
	})
}

func TestOneQueryRunsConcurrently(t *testing.T) {
	store, q := storeOf(t, numbered(2000, ":n# :next :n+ ; :rank # . ")), must(Prepare(`SELECT ?r { ?s :next/:rank ?r }`, testOptions))
	var group sync.WaitGroup
	for i := range 8 {
		group.Go(func() {
			view(t, store, func(tx *graph.Tx) {
				got, err := results(t, q, RunOptions{Bindings: Bindings{"s": iri(fmt.Sprint("n", i))}}, tx)
				if err != nil || len(got) != 1 || got[0] != fmt.Sprint(i+1) {
					t.Errorf("from n%d: got %v, %v", i, got, err)
				}
			})
		})
	}
	group.Wait()
}

func TestWrongFormIsAnError(t *testing.T) {
	view(t, graph.InMemory(), func(tx *graph.Tx) {
		if _, err := must(Prepare(`SELECT * {}`, Options{})).Ask(t.Context(), RunOptions{}, tx); err == nil {
			t.Error("Ask ran a SELECT query")
		}
	})
}

func TestMemoryLimitBoundsThePagesThatAnUpdateChanges(t *testing.T) {
	store := memoryStore(t, []string{numbered(30_000, ":n# :next :n+ ; :rank # . ")})
	var scattered strings.Builder // few quads, in every leaf
	for n := 0; n < 30_000; n += 200 {
		fmt.Fprintf(&scattered, "INSERT DATA { :n%d :next :n%[1]d };", n)
	}
	before, small := must(store.Revision()), RunOptions{MemoryLimit: 200 << 10}
	for _, text := range []string{scattered.String(), numbered(30, `INSERT DATA { :a :b "#`+strings.Repeat("x", 10<<10)+`" };`), "CLEAR ALL"} {
		if err := apply(t, store, text, small); !errors.Is(err, ErrMemoryLimit) || must(store.Revision()) != before {
			t.Errorf("%.50s: got %v, want ErrMemoryLimit and no change", text, err)
		}
	}
	if err := errors.Join(apply(t, store, "INSERT DATA { :n5 :next :n5 }", small), apply(t, store, scattered.String(), RunOptions{})); err != nil {
		t.Error(err)
	}
}
