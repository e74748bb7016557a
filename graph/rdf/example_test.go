package rdf_test

import (
	"fmt"

	"github.com/base/base/graph/rdf"
)

func ExampleTriple() {
	claim := rdf.Triple(rdf.IRI("urn:cat"), rdf.IRI("urn:name"), rdf.DirLangString("Tom", "en", rdf.LTR))
	_, _, name := claim.Triple()
	fmt.Println(claim)
	fmt.Println(name.Language(), name.Direction())
	// Output:
	// <<( <urn:cat> <urn:name> "Tom"@en--ltr )>>
	// en ltr
}

func ExampleTerm_Int64() {
	fmt.Println(rdf.Typed("007", rdf.XSDNamespace+"int").Int64())
	fmt.Println(rdf.String("7").Int64())
	// Output:
	// 7 <nil>
	// 0 "7" is not an integer that fits in 64 bits
}

func ExampleTerm_Float64() {
	fmt.Println(rdf.Double(1250).Value())
	fmt.Println(rdf.Typed("4.50", rdf.XSDDecimal).Float64())
	// Output:
	// 1.25E3
	// 4.5 <nil>
}

func ExampleTerm_Bool() {
	fmt.Println(rdf.Typed("1", rdf.XSDBoolean).Bool())
	// Output: true <nil>
}

func ExampleTerm_Time() {
	fmt.Println(rdf.Typed("2026-03-01T09:30:00", rdf.XSDDateTime).Time())
	// Output: 2026-03-01 09:30:00 +0000 UTC <nil>
}
