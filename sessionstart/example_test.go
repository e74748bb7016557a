package sessionstart_test

import (
	"context"
	"fmt"
	"log"

	"github.com/base/base/sessionstart"
	"github.com/base/base/tiers"
)

// A host of your own composes the text, hands it over, and only then records it.
func ExampleCompose() {
	set, err := tiers.Find(".")
	if err != nil {
		log.Fatal(err)
	}
	brief := sessionstart.Compose(context.Background(), set, sessionstart.Options{Source: "startup"})
	fmt.Println(brief.Text)
	if err := brief.Delivered(); err != nil {
		log.Print(err)
	}
	if err := set.Close(); err != nil {
		log.Fatal(err)
	}
}

// Without a call of Delivered, composing only looks.
func ExampleVerdict() {
	set, err := tiers.Find(".")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = set.Close() }()
	for _, v := range sessionstart.Compose(context.Background(), set, sessionstart.Options{}).Verdicts {
		fmt.Printf("%s: %s (%s)\n", v.Signal, v.Outcome, v.Reason)
	}
}
