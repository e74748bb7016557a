package cli

import (
	"cmp"

	"github.com/base/base/internal/files"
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
	}
}

func scaffold(c *call) error {
	if c.global {
		return usagef("the global tier needs no scaffold: its first write makes it")
	}
	dir, err := files.Resolve(cmp.Or(c.arg(0), "."))
	if err != nil {
		return err
	}
	root, created, err := tiers.Scaffold(dir)
	if err != nil {
		return err
	}
	set, err := c.findTiers(root)
	if err != nil {
		return err
	}
	c.opened.set = set
	if root != dir {
		c.warnf("a git worktree uses the workspace of its main checkout, until a config says worktrees = %q", tiers.WorktreesSeparate)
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
