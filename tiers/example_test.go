package tiers_test

import (
	"context"
	"fmt"
	"log"

	"github.com/base/base/graph"
	"github.com/base/base/tiers"
)

// Count the quads that base would read from the working folder.
func ExampleFind() {
	set, err := tiers.Find(".")
	if err != nil {
		log.Print(err)
		return
	}
	defer func() { _ = set.Close() }()
	for _, tier := range set.Reading(false) {
		err := tier.View(context.Background(), func(tx *graph.Tx) error {
			fmt.Println(tier.Name(), tx.Len())
			return nil
		})
		if err != nil {
			log.Print(err)
		}
	}
}
