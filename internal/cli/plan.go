package cli

import (
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/text/plain"
)

func init() { register(planCommands) }

func planCommands() []*command {
	return []*command{
		{name: "plan", category: moreHandoffs, summary: "say what the tasks work towards, and what follows"},
		{
			name: "plan set", args: "[PATH]", summary: "set some of the plan's fields",
			details: "A field that is not given stays as it is, and an empty value clears it.\n" + proseHelp,
			example: "base plan set --path docs/vat.md --summary 'Charge VAT by country' --phase P1\n" +
				"base plan set --successor P2 --preconditions 'Rates are signed off' --deferred-scope Refunds",
			flags: flags(
				stringFlag("path", "the `PATH` of the plan's document"),
				stringFlag("summary", "the plan in one line of `TEXT`"),
				stringFlag("phase", "the `ID` of the current phase"),
				stringFlag("successor", "the `ID` of the phase that may follow, or none"),
				&cli.StringSliceFlag{Name: "preconditions", Aliases: []string{"precondition"}, KeepSpace: true, Usage: "`TEXT` that must hold before the successor starts"},
				&cli.StringFlag{Name: "deferred-scope", Aliases: []string{"deferred"}, Usage: "`TEXT` that says what is left for later"},
			),
			run: withService(setPlan),
		},
		{
			name: "plan show", summary: "show the plan and the ledger's revision", example: "base plan show --json",
			run: withService(func(c *call, s task.Service) error {
				ledger, err := s.Ledger(c.ctx)
				if err != nil {
					return err
				}
				return c.printPlan(ledger)
			}),
		},
	}
}

// planFlags pairs each flag of plan set with its field, in the order shown.
func planFlags(p *task.Plan) []planFlag {
	return []planFlag{
		{"path", &p.Path}, {"summary", &p.Summary}, {"phase", &p.Phase},
		{"successor", &p.Successor}, {"preconditions", &p.Preconditions}, {"deferred-scope", &p.DeferredScope},
	}
}

type planFlag struct {
	name  string
	field *string
}

func setPlan(c *call, s task.Service) error {
	given := map[string]string{}
	for _, flag := range planFlags(&task.Plan{}) {
		if !c.IsSet(flag.name) && (flag.name != "path" || len(c.args) == 0) {
			continue
		}
		value, err := c.planValue(s, flag.name)
		if err != nil {
			return err
		}
		given[flag.name] = value
	}
	if len(given) == 0 {
		return usagef("plan set needs a field to set, such as --path or --summary")
	}
	ledger, err := s.SetPlan(c.ctx, func(plan *task.Plan) {
		for _, flag := range planFlags(plan) {
			if value, ok := given[flag.name]; ok {
				*flag.field = value
			}
		}
	})
	if err != nil {
		return err
	}
	c.followLedger(s.Tiers)
	return c.printPlan(ledger)
}

func (c *call) planValue(s task.Service, flag string) (string, error) {
	switch flag {
	case "path":
		if c.IsSet(flag) && len(c.args) > 0 {
			return "", usagef("give the plan's path once, as PATH or with --path")
		}
		return planPath(s, c.String(flag)+c.arg(0)), nil
	case "preconditions":
		each, err := c.proseList(flag)
		return strings.Join(each, "; "), err
	case "successor":
		if strings.EqualFold(c.String(flag), "none") {
			return "", nil
		}
	}
	return c.prose(flag)
}

// planPath is relative to the checkout where it can be, so that it holds in every worktree.
func planPath(s task.Service, typed string) string {
	if typed == "" || strings.Contains(typed, "://") {
		return typed
	}
	path := files.From(s.Tiers.Dir, typed)
	if s.Global || s.Tiers.Workspace == nil {
		return path
	}
	if relative, ok := files.Within(s.Tiers.Checkout, path); ok {
		return filepath.ToSlash(relative)
	}
	return s.Tiers.Workspace.Relative(path)
}

func (c *call) printPlan(ledger *task.Ledger) error {
	if c.json {
		return c.printJSON(struct {
			task.Plan
			Revision string `json:"revision"`
		}{ledger.Plan, ledger.Revision()})
	}
	if ledger.Plan == (task.Plan{}) {
		c.say("No plan is set.")
	}
	var rows [][]string
	for _, flag := range planFlags(&ledger.Plan) {
		if *flag.field != "" {
			rows = append(rows, []string{flag.name + ":", *flag.field})
		}
	}
	steps := plain.Count(ledger.CountOpen(), "open task") + ", " + plain.Count(len(ledger.With(task.Completed)), "completed task")
	c.printf("%s", plain.Table(append(rows, []string{"steps:", steps}, []string{"revision:", ledger.Revision()})))
	return nil
}
