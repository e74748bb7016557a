package results_test

import (
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/query/results"
)

func ExampleWriter() {
	w, err := results.NewWriter(os.Stdout, results.JSON, []string{"book", "pages"}, nil)
	if err != nil {
		log.Fatal(err)
	}
	for _, solution := range [][]rdf.Term{
		{rdf.String("Emma"), rdf.Integer(474)},
		{rdf.LangString("Candide", "fr"), {}},
	} {
		if err := w.Write(solution); err != nil {
			log.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// {"head":{"vars":["book","pages"]},"results":{"bindings":[
	// {"book":{"type":"literal","value":"Emma"},"pages":{"type":"literal","value":"474","datatype":"http://www.w3.org/2001/XMLSchema#integer"}},
	// {"book":{"type":"literal","value":"Candide","xml:lang":"fr"}}
	// ]}}
}

func ExampleWriteBoolean() {
	if err := results.WriteBoolean(os.Stdout, results.JSON, true); err != nil {
		log.Fatal(err)
	}
	// Output: {"head":{},"boolean":true}
}

func ExampleReader() {
	r, err := results.NewReader(strings.NewReader("?book\t?pages\n\"Emma\"\t474\n"), results.TSV)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(r.Variables())
	for solution, err := range r.Solutions() {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(solution[0], solution[1].Value())
	}
	// Output:
	// [book pages]
	// "Emma" 474
}
