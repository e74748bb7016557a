package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

func init() { register(adoptCommands) }

func adoptCommands() []*command {
	return []*command{{
		name: "adopt", category: upkeep,
		summary: "take in later changes from the original base's graph.nq",
		details: "A tier's .base/graph.nq is adopted by itself on first use. This takes in the\nnodes that it has gained or changed since. A node changed here too keeps our\nversion. The file is never changed. It covers both tiers; -g only the global.",
		example: "base adopt",
		run:     adoptChanges,
	}}
}

func adoptChanges(c *call) error {
	set, err := c.tiers()
	if err != nil {
		return err
	}
	var adoptions []tiers.Adoption
	var errs []error
	for _, tier := range set.Reading(c.global) {
		adoption, err := tier.Adopt(c.ctx)
		switch {
		case err == nil:
			adoptions = append(adoptions, adoption)
		case !errors.Is(err, fs.ErrNotExist):
			errs = append(errs, err)
		}
	}
	if len(adoptions)+len(errs) == 0 {
		return plain.WithHint(fmt.Errorf("there is no graph.nq in %s", set.Reading(c.global)[0].Dir()),
			"run this in a workspace of the original base; `base import FILE` reads any other RDF file")
	}
	if len(adoptions) > 0 {
		c.followLedger(set)
		errs = append(errs, c.printAdoptions(adoptions))
	}
	return errors.Join(errs...)
}

func (c *call) printAdoptions(adoptions []tiers.Adoption) error {
	for _, a := range adoptions {
		c.warnAll(a.Warnings())
	}
	if c.json {
		return c.printJSON(adoptions)
	}
	for _, a := range adoptions {
		if a.Added+a.Updated+len(a.Kept) == 0 {
			c.say("Nothing new in %s (%s tier)", a.File, a.Tier)
			continue
		}
		c.say("Adopted %s (%s tier): %s added, %d updated", a.File, a.Tier, plain.Count(a.Added, "node"), a.Updated)
		c.sayEach("kept our version, changed on both sides", a.Kept)
		c.sayEach("archived for a newer handoff", a.Archived)
	}
	return nil
}
