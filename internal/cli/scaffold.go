package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/plain"
	"github.com/base/base/internal/tiers"
)

func init() { register(scaffoldCommands) }

func scaffoldCommands() []*command {
	return []*command{
		{
			name: "scaffold", aliases: []string{"init"}, category: setup, args: "[DIR]",
			summary: "make a folder a workspace",
			details: "Creates .base/ with a config that names the project after the folder.\nWhatever is already there is kept, so it is safe to run twice.",
			example: "base scaffold\nbase scaffold ~/code/shop",
			run:     scaffold,
		},
		{
			name: "adopt", category: upkeep,
			summary: "take in later changes from the original base's graph.nq",
			details: "A tier's .base/graph.nq is adopted by itself on first use. This takes in the\nnodes that it has gained or changed since. A node changed here too keeps our\nversion. The file is never changed. It covers both tiers; -g only the global.",
			example: "base adopt",
			run:     adoptChanges,
		},
	}
}

func scaffold(c *call) error {
	if c.global {
		return usagef("the global tier needs no scaffold: its first write makes it")
	}
	root, err := files.Resolve(cmp.Or(c.arg(0), "."))
	if err != nil {
		return err
	}
	created, err := tiers.Scaffold(root)
	if err != nil {
		return err
	}
	set, err := tiers.Find(root)
	if err != nil {
		return err
	}
	c.opened = openedTiers{set: set, warn: c.warnf}
	if set.Workspace != nil && set.Workspace.Root() != root {
		c.warnf("this git worktree uses the workspace in %s until a config says worktrees = %q", set.Workspace.Root(), tiers.WorktreesSeparate)
	}
	result := struct {
		Root    string `json:"root"`
		Project string `json:"project"`
		Created bool   `json:"created"`
	}{root, set.Config.Project, created}
	if !created {
		return c.printResult(result, "%s is already a workspace (project: %s)", root, result.Project)
	}
	return c.printResult(result, "Workspace created in %s (project: %s)", root, result.Project)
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
		for _, warning := range a.Warnings() {
			c.warnf("%s", warning)
		}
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

// sayEach prints a labelled line for each of the first few items, and counts the rest.
func (c *call) sayEach(label string, items []string) {
	const shown = 10
	for _, item := range items[:min(len(items), shown)] {
		c.say("%s: %s", label, item)
	}
	if rest := len(items) - shown; rest > 0 {
		c.say("%s: %d more (--json lists them all)", label, rest)
	}
}
