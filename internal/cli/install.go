package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/host"
	"github.com/base/base/internal/text/plain"
)

func init() { register(installCommands) }

func installCommands() []*command {
	where := func(more ...cli.Flag) []cli.Flag {
		return append(flags(
			listFlag("host", "`HOST`: claude, codex, gemini or cursor"),
			boolFlag("project", "use this project's settings, not your own"),
			boolFlag("dry-run", "say what would change, and change nothing"),
		), more...)
	}
	return []*command{{
		name: "install", category: setup, summary: "have your coding agents run base at session start",
		details: "Adds base's hooks and skills to each host that it finds, or to those named.\n" +
			"The rest of a settings file stays as it is, and a second run changes nothing.",
		example:   "base install\nbase install --host claude --project",
		flags:     where(boolFlag("nexus", "also check subagents' NEXUS reports (Claude Code)")),
		exclusive: []string{"global", "project"},
		run:       install,
	}, {
		name: "uninstall", category: setup, summary: "remove the hooks and skills that install added",
		details:   "Your handoffs and the rest of the graph are kept.",
		example:   "base uninstall\nbase uninstall --host codex --dry-run",
		flags:     where(),
		exclusive: []string{"global", "project"},
		run:       uninstall,
	}}
}

func install(c *call) error {
	program, warning := host.Program()
	plans, err := c.changeHosts(program, host.Host.PlanInstall)
	if err != nil {
		return err
	}
	if len(plans) == 0 {
		return plain.WithHint(errors.New("found none of Claude Code, Codex, Gemini CLI and Cursor"), "name one: base install --host claude")
	}
	if warning != "" {
		c.warnf("%s", warning)
	}
	return c.printPlans(plans, "installed", "already installed")
}

func uninstall(c *call) error {
	program, _ := host.Program()
	plans, err := c.changeHosts(program, host.Host.PlanUninstall)
	if err != nil {
		return err
	}
	if len(plans) == 0 && !c.json {
		c.say("Nothing to remove: found no host.")
	}
	return c.printPlans(plans, "uninstalled", "nothing to remove")
}

// changeHosts plans for every host before it changes any, so that one file
// that cannot be parsed leaves them all as they were.
func (c *call) changeHosts(program string, plan func(host.Host, host.Options) (*host.Plan, error)) ([]*host.Plan, error) {
	project, err := c.hostProject()
	if err != nil {
		return nil, err
	}
	hosts, err := chosenHosts(c.StringSlice("host"), project)
	if err != nil {
		return nil, err
	}
	plans := []*host.Plan{}
	for _, h := range hosts {
		p, err := plan(h, host.Options{Project: project, Program: program, Nexus: c.Bool("nexus")})
		if err != nil {
			err = fmt.Errorf("cannot edit %s's settings: %w", h.Title, err)
			return nil, plain.WithHint(err, "nothing was changed: mend the file, or choose other hosts with --host")
		}
		plans = append(plans, p)
	}
	if c.Bool("dry-run") {
		return plans, nil
	}
	for _, p := range plans {
		if err := p.Apply(); err != nil {
			return nil, plain.WithHint(err, "mend that and run it again, which is safe")
		}
	}
	return plans, nil
}

// hostProject returns the folder that --project means, or "" without the flag.
func (c *call) hostProject() (string, error) {
	if !c.Bool("project") {
		return "", nil
	}
	set, err := c.tiers()
	if err != nil {
		return "", err
	}
	return cmp.Or(set.Checkout, set.Dir), nil
}

func chosenHosts(names []string, project string) ([]host.Host, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(host.All(), func(h host.Host) bool { return !h.Present(project) }), nil
	}
	var hosts []host.Host
	for _, name := range names {
		h, err := host.Named(name)
		if err != nil {
			return nil, usageError{err}
		}
		if !slices.ContainsFunc(hosts, func(other host.Host) bool { return other.Name == h.Name }) {
			hosts = append(hosts, h)
		}
	}
	return hosts, nil
}

func (c *call) printPlans(plans []*host.Plan, done, unchanged string) error {
	if c.json {
		return c.printJSON(plans)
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
