package app

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/base/base/internal/host"
	"github.com/base/base/internal/text/plain"
)

// Installation says which hosts' settings to change.
type Installation struct {
	Hosts   []string // by default all that are found
	Project bool     // the project's settings, not the user's
	Nexus   bool
	DryRun  bool
}

// Install adds base's hooks and skills to hosts.
func (a *App) Install(r Installation) ([]*host.Plan, error) {
	program, warning := a.Env.Program()
	plans, err := a.changeHosts(r, program, host.Host.PlanInstall)
	if err == nil && len(plans) == 0 {
		return nil, plain.WithHint(errors.New("found none of Claude Code, Codex, Gemini CLI and Cursor"), "name one: base install --host claude")
	}
	if err == nil && warning != "" {
		a.Warn(errors.New(warning))
	}
	return plans, err
}

// Uninstall removes what Install added.
func (a *App) Uninstall(r Installation) ([]*host.Plan, error) {
	program, _ := a.Env.Program()
	return a.changeHosts(r, program, host.Host.PlanUninstall)
}

// changeHosts plans for every host before it changes any, so that one file
// that cannot be parsed leaves them all as they were.
func (a *App) changeHosts(r Installation, program string, plan func(host.Host, host.Options) (*host.Plan, error)) ([]*host.Plan, error) {
	project := either(r.Project, cmp.Or(a.Tiers.Checkout, a.Tiers.Dir), "")
	hosts, err := chosenHosts(a.Env, r.Hosts, project)
	if err != nil {
		return nil, err
	}
	plans := []*host.Plan{}
	for _, h := range hosts {
		p, err := plan(h, host.Options{Project: project, Program: program, Nexus: r.Nexus})
		if err != nil {
			err = fmt.Errorf("cannot edit %s's settings: %w", h.Title, err)
			return nil, plain.WithHint(err, "nothing was changed: mend the file, or choose other hosts with --host")
		}
		plans = append(plans, p)
	}
	if r.DryRun {
		return plans, nil
	}
	for _, p := range plans {
		if err := p.Apply(); err != nil {
			return nil, plain.WithHint(err, "mend that and run it again, which is safe")
		}
	}
	return plans, nil
}

func chosenHosts(env host.Env, names []string, project string) ([]host.Host, error) {
	if len(names) == 0 {
		return slices.DeleteFunc(env.Hosts(), func(h host.Host) bool { return !h.Present(project) }), nil
	}
	var hosts []host.Host
	for _, name := range names {
		h, err := env.Named(name)
		if err != nil {
			return nil, UsageError{err}
		}
		if !slices.ContainsFunc(hosts, func(other host.Host) bool { return other.Name == h.Name }) {
			hosts = append(hosts, h)
		}
	}
	return hosts, nil
}
