package query

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// generator writes random datasets and queries over so few terms and variables
// that patterns match, and scopes collide, all the time.
type generator struct {
	*rand.Rand
	fresh int
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// either calls one of the functions.
func (g *generator) either(choices ...func() string) string { return choices[g.IntN(len(choices))]() }

func (g *generator) repeat(least, most int, separator string, item func() string) string {
	items := make([]string, least+g.IntN(most-least+1))
	for i := range items {
		items[i] = item()
	}
	return strings.Join(items, separator)
}

func (g *generator) variable() string  { return g.pick("?a", "?a", "?b", "?b", "?c", "?d") }
func (g *generator) resource() string  { return g.pick(":n1", ":n2", ":n3", ":n4", ":g1") }
func (g *generator) predicate() string { return g.pick(":p", ":q", ":r") }
func (g *generator) literal() string   { return g.pick("1", "2", "3", `"x"`, `"y"@en`) }
func (g *generator) graph() string     { return g.pick(":g1", ":g2") }
func (g *generator) absent() string    { return g.pick(":absent", `"z"`, "7") }

func (g *generator) term() string {
	return g.either(g.resource, g.resource, g.resource, g.literal, g.absent, g.tripleTerm)
}

func (g *generator) tripleTerm() string {
	return "<<( " + g.pick(":n1", ":n2") + " :p " + g.pick(":n1", ":n2", "1", "01", `"y"@en`, "<<( :n1 :q :n2 )>>") + " )>>"
}

func (g *generator) triplePattern() string {
	nested := func() string { return "<<( " + g.variable() + " :q " + g.variable() + " )>>" }
	return "<<( " + g.either(g.variable, g.variable, g.resource) + " " + g.pick(":p", ":p", g.variable()) + " " +
		g.either(g.variable, g.variable, g.variable, g.resource, g.literal, nested) + " )>>"
}

func (g *generator) quad() string {
	triple := g.resource() + " " + g.predicate() + " " + g.either(g.resource, g.resource, g.resource, g.literal, g.tripleTerm) + " ."
	return g.pick(triple, "GRAPH "+g.graph()+" { "+triple+" }")
}

func (g *generator) triple() string {
	path := func() string { return g.path(2) }
	return g.either(g.variable, g.variable, g.variable, g.resource) + " " +
		g.either(g.predicate, g.predicate, g.predicate, g.predicate, g.predicate, path, path, g.variable) + " " +
		g.either(g.variable, g.variable, g.variable, g.variable, g.variable, g.term, g.triplePattern) + " ."
}

func (g *generator) path(depth int) string {
	if depth == 0 {
		return g.predicate()
	}
	a, b := g.path(depth-1), g.path(depth-1)
	return "(" + g.pick(a, a, "^"+a, a+"/"+b, a+"|"+b, a+"*", a+"+", a+"?", "!(:p|^:q)") + ")"
}

func (g *generator) value(depth int) string {
	v, w := g.variable(), g.variable()
	condition := func() string { return g.condition(depth) }
	computed := func() string {
		return g.pick(v+" + 1", "STR("+v+")", "COALESCE("+v+", "+w+")", "IRI(STR("+v+"))", "OBJECT("+v+")", "<<( "+v+" :p "+w+" )>>")
	}
	return g.either(g.variable, g.term, computed, computed, condition)
}

func (g *generator) condition(depth int) string {
	v, w := g.variable(), g.variable()
	simple := func() string {
		return g.pick("BOUND("+v+")", "!BOUND("+v+")", v+" = "+w, v+" != "+w, "sameTerm("+v+", "+w+")", v+" = "+g.term(),
			v+" != "+g.term(), v+" IN ("+g.term()+", "+g.term()+")", v+" > 1", "isIRI("+v+")", "isTRIPLE("+v+")", "STR("+v+") = STR("+w+")",
			v+" + 0 = "+w, "COALESCE("+v+") = "+w)
	}
	if depth == 0 {
		return simple()
	}
	exists := func() string { return g.pick("", "NOT ") + "EXISTS " + g.group(depth-1) }
	both := func() string { return "(" + g.condition(depth-1) + g.pick(" && ", " || ") + g.condition(depth-1) + ")" }
	return g.either(simple, simple, exists, both)
}

func (g *generator) values() string {
	cell := func() string { return g.either(g.term, g.term, g.term, func() string { return "UNDEF" }) }
	row := func() string { return "(" + cell() + " " + cell() + ")" }
	return "VALUES (" + g.pick("?a ?b", "?b ?c", "?a ?d") + ") { " + g.repeat(0, 7, " ", row) + " }"
}

func (g *generator) group(depth int) string {
	if depth == 0 {
		return "{ " + g.repeat(1, 2, " ", g.triple) + " }"
	}
	inner := func(before string) func() string {
		return func() string { return before + g.group(depth-1) }
	}
	element := func() string {
		return g.either(g.triple, g.triple, g.triple, g.values, inner(""), inner("OPTIONAL "), inner("OPTIONAL "), inner("MINUS "),
			func() string {
				return inner("GRAPH " + g.either(g.variable, g.graph, func() string { return "?g" }) + " ")()
			},
			func() string { return g.group(depth-1) + " UNION " + g.group(depth-1) },
			func() string { return "FILTER(" + g.condition(depth) + ")" },
			func() string { return "{ " + g.selection(depth-1, "") + " }" },
			func() string { return g.lateral(depth - 1) },
			func() string { return g.service(depth - 1) },
			func() string { return g.bind(depth - 1) })
	}
	return "{ " + g.repeat(g.IntN(2), 3, " ", element) + " }"
}

// lateral tries until the right side assigns no variable that the left could have.
func (g *generator) lateral(depth int) string {
	for {
		right := g.pick(g.group(depth), "{ "+g.selection(depth, "")+" }")
		if _, err := Prepare("ASK { ?a ?b ?c . ?d ?g ?n LATERAL "+right+" }", testOptions); err == nil {
			return "LATERAL " + right
		}
	}
}

func (g *generator) service(depth int) string {
	return g.pick("", "OPTIONAL ") + "{ SERVICE :far " + g.group(depth) + " }"
}

// bind assigns either a new variable, or a used one in a group of its own.
func (g *generator) bind(depth int) string {
	g.fresh++
	return g.pick(
		fmt.Sprintf("BIND(%s AS ?v%d)", g.value(depth), g.fresh),
		fmt.Sprintf("{ ?a %s ?b BIND(%s AS %s) }", g.predicate(), g.value(depth), g.pick("?c", "?d")))
}

// selection writes a SELECT. A slice always follows a total order.
func (g *generator) selection(depth int, dataset string) string {
	slice := g.pick("", " LIMIT 3", " OFFSET 1 LIMIT 2", " OFFSET 2")
	where := dataset + " " + g.group(depth)
	aggregate := g.pick("COUNT(*)", "COUNT(DISTINCT *)", "COUNT(?c)", "COUNT(DISTINCT ?c)", "SUM(?c)", "MIN(?c)", "MAX(?c + 1)", "COUNT(DISTINCT STR(?c))")
	distinct := g.pick("", "DISTINCT ")
	return "SELECT " + g.pick(
		distinct+"*"+where,
		"*"+where+" "+g.values(),
		distinct+"?a ?c"+where,
		distinct+"?a ?b"+where+" ORDER BY DESC(?b) ?a"+slice,
		distinct+"?b"+where+" ORDER BY STR(?c) ?b"+slice,
		"("+aggregate+" AS ?n)"+where,
		"?a ("+aggregate+" AS ?n)"+where+" GROUP BY ?a"+g.pick("", " HAVING(COUNT(*) > 1)"))
}

func (g *generator) query() string {
	dataset := g.pick("", "", "", "", " FROM :g1 FROM NAMED :g2", " FROM :g1 FROM :g2 FROM NAMED :g1")
	depth := 1 + g.IntN(3)
	switch g.IntN(12) {
	case 0:
		return "ASK" + dataset + " " + g.group(depth)
	case 1:
		return "CONSTRUCT { ?a :made ?b . ?b ?c ?d . ?a :says <<( ?b :p ?c )>> }" + dataset + " WHERE " + g.group(depth)
	case 2, 3, 4, 5:
		return "SELECT *" + dataset + " " + g.group(depth)
	}
	return g.selection(depth, dataset)
}
