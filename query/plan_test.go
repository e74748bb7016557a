package query

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/base/base/graph"
)

// busiestStep returns the most rows that any step of a query yields.
func busiestStep(t *testing.T, text string, tx *graph.Tx) (rows int, plan string) {
	t.Helper()
	plan = must(must(Prepare(text, testOptions)).Explain(t.Context(), RunOptions{}, tx))
	for line := range strings.Lines(plan) {
		if fields := strings.Fields(line); len(fields) > 2 {
			if actual, err := strconv.Atoi(fields[1]); err == nil {
				rows = max(rows, actual)
			}
		}
	}
	return rows, plan
}

func TestPlansTouchFewRows(t *testing.T) {
	store := memoryStore(t, []string{
		numbered(1000, `:n# a :Item ; :next :n+ ; :name "item #" ; :hub :centre ; :id # ; :ref 0# . `),
		numbered(50, `:n# a :Loop ; :state "closed" . `), `:n77 a :Loop .`, numbered(200, `GRAPH :g# { :n# :link :n+ } `),
		numbered(300, `:n# :next :n+ {| :by # |} . `),
	})
	view(t, store, func(tx *graph.Tx) {
		for _, c := range []struct {
			name, where string
			most        int
		}{
			{"the rarest pattern goes first", `?s a :Item ; :next ?o ; :name "item 5"`, 1},
			{"a join moves ahead of an optional", `?s a :Item OPTIONAL { ?s :next ?o } ?s :name "item 5"`, 1},
			{"a filter's terms enter the index", `?s :name ?name FILTER(?name IN ("item 1", "item 2"))`, 2},
			{"a few predicates match many quads", `?s a :Loop ; ?p ?o FILTER(?p IN (:name, :next, :id))`, 200},
			{"an equality joins", `?a a :Loop ; :name ?x . ?b :name ?y FILTER(?x = ?y)`, 51},
			{"so does one of numbers, however spelled", `?a :id ?x . ?b :ref ?y FILTER(?x = ?y)`, 9000},
			{"so does sameTerm", `?a a :Loop ; :name ?x . ?b :name ?y FILTER(sameTerm(?x, ?y))`, 51},
			{"an optional's equality joins", `?a a :Loop ; :name ?x OPTIONAL { ?b :name ?y FILTER(?x = ?y) }`, 51},
			{"an equality in exists joins", `?a a :Loop ; :name ?x FILTER EXISTS { ?b :name ?y FILTER(?y = ?x) }`, 51},
			{"so does an equality of expressions", `?a :name ?x . ?b :name ?y ; :id ?i FILTER(UCASE(?x) = UCASE(?y))`, 1000},
			{"in an optional too", `?a :id ?x OPTIONAL { ?b :id ?y FILTER(?x + 1 = ?y) }`, 1000},
			{"and in exists", `?a :name ?x FILTER EXISTS { ?b :name ?y FILTER(LCASE(?y) = ?x) }`, 1000},
			{"computed values join by hash", `{ ?a :name ?x BIND(UCASE(?x) AS ?k) } { ?b :name ?y BIND(UCASE(?y) AS ?k) }`, 1000},
			{"so they do in an optional", `?a :name ?x OPTIONAL { ?b :name ?y BIND(LCASE(?y) AS ?x) }`, 1000},
			{"a path visits only its start's graphs", `?a a :Loop GRAPH ?g { ?a :link* ?b }`, 153},
			{"a filtered optional precedes growth", `?s a :Loop OPTIONAL { ?s :state ?x } ?s ?p ?o FILTER(!BOUND(?x))`, 51},
			{"a triple term enters the index", `?s :name "item 5" ; :next ?o {| :by ?by |}`, 1},
			{"so does its reifier", `<< ?s ?p ?o >> :by 5`, 1},
			{"some of its parts join by hash", `?s a :Loop . << ?s ?p ?o >>`, 300},
			{"so they do in exists", `?s a :Loop FILTER EXISTS { << ?s ?p ?o >> }`, 300},
			{"lateral enters the index for each row", `?s a :Loop LATERAL { SELECT * { ?s ?p ?o } LIMIT 1 }`, 51},
			{"a limit stops every loop", `{ SELECT * { ?s :hub ?h . ?t :hub ?h } LIMIT 3 }`, 3},
			{"a path starts at its known end", `?s :next+ ?o . ?o :name "item 3"`, 3},
		} {
			if rows, plan := busiestStep(t, `SELECT * {`+c.where+`}`, tx); rows > c.most || rows == 0 {
				t.Errorf("%s: a step yields %d rows, want at most %d\n%s", c.name, rows, c.most, plan)
			}
		}
	})
}

// Random datasets are too small for most scans to turn into hash joins, or for a
// sort to cut back.
func TestLargerJoinsAgreeWithThePlannerOff(t *testing.T) {
	var quads []string
	for i := range 700 {
		quads = append(quads, fmt.Sprintf(`GRAPH :g%d { :n%d :to :n%d , :n%d ; :size %d ; :stamp %d . :n%d :to :n0 }`,
			i%3, i, i*7%700, i/2, i%13, 1<<40+i%50, i%9))
	}
	view(t, memoryStore(t, quads), func(tx *graph.Tx) {
		for _, text := range []string{
			`SELECT * { ?a :to ?b . ?b :to ?a }`,
			`SELECT * { ?a :size ?n . ?b :to ?a . ?b :stamp ?t }`,
			`SELECT * { ?a :size 3 ; :stamp ?t . ?b :stamp ?t }`,
			`SELECT * { GRAPH ?g { ?a :to ?b . ?b :to ?c } GRAPH ?h { ?c :size ?n } }`,
			`SELECT * { ?a :size ?n OPTIONAL { ?a :to ?b FILTER(?n > 0) } ?b :size 1 }`,
			`SELECT * { ?a :size ?n . ?a :to+ ?a }`,
			`SELECT ?n (COUNT(DISTINCT ?b) AS ?c) (SUM(?m) AS ?s) { ?a :size ?n ; :to ?b . ?b :size ?m } GROUP BY ?n`,
			`SELECT ?a ?n { ?a :size ?n } ORDER BY DESC(?n) ?a OFFSET 3 LIMIT 20`,
		} {
			o := RunOptions{UnionDefaultGraph: true}
			if got, want := answer(t, text, false, o, tx), answer(t, text, true, o, tx); got != want || want == "" {
				t.Errorf("%s\nplanned:    %.300s\nas written: %.300s", text, got, want)
			}
		}
	})
}

func TestEqualityJoinsEverySpellingOfAValue(t *testing.T) {
	values := `0, -0.0e0, 1, 01, 1.0, 1e0, "1"^^xsd:int, 0.1, 1e-1, 9007199254740993, 9007199254740992e0, "NaN"^^xsd:double, true, "1"^^xsd:boolean,
		"a", "a"@en, "a"@EN, "a"@fr, "a"^^:t, "a"^^xsd:integer, :a, "PT60S"^^xsd:duration, "PT1M"^^xsd:dayTimeDuration, "2026-01-01"^^xsd:date,
		"2026-01-02+14:00"^^xsd:date, "2026-01-01-10:00"^^xsd:date, "2026-01-01T01:00:00+01:00"^^xsd:dateTime, "2026-01-01T00:00:00"^^xsd:dateTime`
	for _, more := range []string{"", `:c :p "0.1"^^xsd:float .`, `:c :q "0.1"^^xsd:float .`} {
		view(t, memoryStore(t, []string{numbered(10, `:first :p 100# ; :q 100# . `), `:a :p ` + values + ` . :b :q ` + values + ` .`, more}), func(tx *graph.Tx) {
			for _, where := range []string{
				`?a :p ?x . ?b :q ?y FILTER(?x = ?y)`, `?a :p ?x . ?b :q ?y FILTER(sameTerm(?x, ?y))`,
				`?a :p ?x OPTIONAL { ?b :q ?y FILTER(?y = ?x) }`, `?a :p ?x FILTER NOT EXISTS { ?b :q ?y FILTER(?x = ?y) }`,
			} {
				text := `SELECT * {` + where + `}`
				if got, want := answer(t, text, false, RunOptions{}, tx), answer(t, text, true, RunOptions{}, tx); got != want {
					t.Errorf("%s %s\nplanned:    %s\nas written: %s", text, more, got, want)
				}
			}
		})
	}
}

func TestJoinByAFilterKeepsEveryEqualPair(t *testing.T) {
	const xsd = "^^<http://www.w3.org/2001/XMLSchema#"
	values := `1, 01, 1.0, 1e0, "1"` + xsd + `float>, 0.1, "0.1"` + xsd + `float>, -0e0, 0, "1", "a"@en, "a"@EN, :a, true, "1"` + xsd + `boolean>,
		"x"` + xsd + `integer>, "2020-01-01T00:00:00Z"` + xsd + `dateTime>, "2020-01-01T01:00:00+01:00"` + xsd + `dateTime>,
		"P1D"` + xsd + `duration>, "PT24H"` + xsd + `dayTimeDuration>, <<( :a :p 1 )>>, <<( :a :p 1.0 )>>, []`
	view(t, memoryStore(t, []string{`:a :p ` + values + ` . :b :q ` + values + ` . GRAPH :g { :a :p 1, 2, 3, 4, 5 ; :q 2.0, 3 }`}), func(tx *graph.Tx) {
		for _, where := range []string{
			`?a :p ?x . ?b :q ?y FILTER(COALESCE(?x) = COALESCE(?y))`, `?a :p ?x . ?b :q ?y FILTER(sameTerm(COALESCE(?x), ?y))`,
			`?a :p ?x OPTIONAL { ?b :q ?y FILTER(?x + 1 = ?y + 1) }`, `?a :p ?x FILTER NOT EXISTS { ?b :q ?y FILTER(?x + 1 = ?y) }`,
			`?c :p ?z GRAPH ?g { ?a :p ?x . ?b :q ?y FILTER(?x + 1 = ?y) }`,
		} {
			text := `SELECT * {` + where + `}`
			if got, want := answer(t, text, false, RunOptions{}, tx), answer(t, text, true, RunOptions{}, tx); got != want {
				t.Errorf("%s:\ngot %s\nwant %s", where, got, want)
			}
			if _, plan := busiestStep(t, text, tx); !strings.Contains(plan, "hash join on") {
				t.Errorf("%s tries every pair:\n%s", where, plan)
			}
		}
	})
}
