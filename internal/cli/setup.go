package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/host"
)

func setupCommands() []*command {
	where := func(more ...cli.Flag) []cli.Flag {
		return append(flags(
			listFlag("host", "`HOST`: claude, codex, gemini or cursor"),
			boolFlag("project", "use this project's settings, not your own"),
			boolFlag("dry-run", "say what would change, and change nothing"),
		), more...)
	}
	return []*command{{
		name: "scaffold", aliases: []string{"init"}, args: "[DIR]", summary: "make a folder a workspace",
		details: "Creates .base/ with a config that names the project after the folder.\nWhatever is already there is kept, so it is safe to run twice.",
		example: "base scaffold\nbase scaffold ~/code/shop",
		run:     func(c *call) error { return c.tell(c.app.Scaffold(c.arg(0))) },
	}, {
		name: "install", summary: "have your coding agents run base at session start",
		details: "Adds base's hooks and skills to each host that it finds, or to those named.\n" +
			"The rest of a settings file stays as it is, and a second run changes nothing.",
		example:   "base install\nbase install --host claude --project",
		flags:     where(boolFlag("nexus", "also check subagents' NEXUS reports (Claude Code)")),
		exclusive: []string{"global", "project"},
		run:       func(c *call) error { return c.changeHosts(c.app.Install, "installed", "already installed") },
	}, {
		name: "uninstall", summary: "remove the hooks and skills that install added",
		details:   "Your handoffs and the rest of the graph are kept.",
		example:   "base uninstall\nbase uninstall --host codex --dry-run",
		flags:     where(),
		exclusive: []string{"global", "project"},
		run:       func(c *call) error { return c.changeHosts(c.app.Uninstall, "uninstalled", "nothing to remove") },
	}}
}

func (c *call) changeHosts(change func(app.Installation) ([]*host.Plan, error), done, unchanged string) error {
	plans, err := change(app.Installation{Hosts: c.StringSlice("host"), Project: c.Bool("project"), Nexus: c.Bool("nexus"), DryRun: c.Bool("dry-run")})
	switch {
	case err != nil:
		return err
	case c.json:
		return c.printJSON(plans)
	case len(plans) == 0:
		c.say("Nothing to remove: found no host.")
	}
	wrote, deleted := "wrote", "deleted"
	if c.Bool("dry-run") {
		done, wrote, deleted = "would be "+done, "would write", "would delete"
	}
	for _, p := range plans {
		if len(p.Changes) == 0 {
			c.say("%s: %s (%s)", p.Title, unchanged, p.Settings)
		} else {
			c.say("%s: %s", p.Title, done)
		}
		for _, change := range p.Changes {
			verb := wrote
			if change.Delete {
				verb = deleted
			}
			c.say("  %s %s", verb, change.Path)
		}
		for _, note := range p.Notes {
			c.say("  left to you: %s", note)
		}
	}
	return nil
}
