package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/text/plain"
)

func init() { register(handoffCommands) }

func handoffCommands() []*command {
	commands := []*command{{
		name: "handoff", category: everyday, summary: "say where a project's work was left; one is open at a time",
		details: "A new handoff archives the project's open one. For side-work, use base fork.",
	}, {
		name: "fork", category: everyday, summary: "keep side-work in view; any number are open",
	}, {
		name: "handoff to-fork", args: "SLUG", summary: "turn a handoff into a fork, and reopen the one it displaced",
		example: "base handoff to-fork dark-mode", complete: completeSlugs(handoff.Handoff, false),
		run: changeBy(func(c *call, s handoff.Service) (*handoff.Change, error) { return s.ToFork(c.ctx, c.arg(0)) }),
	}}
	commands = append(commands, lifecycleCommands(handoff.Handoff, "checkout")...)
	return append(commands, lifecycleCommands(handoff.Fork, "dark-mode")...)
}

// lifecycleCommands are the verbs that handoffs and forks share.
func lifecycleCommands(kind handoff.Kind, sample string) []*command {
	noun := string(kind)
	example := func(verb string) string { return "base " + noun + " " + verb + " " + sample }
	list := &command{
		name: noun + " list", aliases: []string{"ls"}, summary: "list the open and snoozed " + noun + "s of both tiers",
		flags:   flags(boolFlag("all", "include the archived ones"), stringFlag("project", "only those of project `NAME`")),
		example: "base " + noun + " list\nbase " + noun + " list --all --project shop --json",
		run:     func(c *call) error { return listItems(c, kind) },
	}
	reopens := "reopen an archived or snoozed fork"
	if kind == handoff.Handoff {
		list.flags = append(list.flags, stringFlag("adr", "only those of the decision record `ID`"))
		reopens = "reopen a handoff, archiving the one now open"
	}
	return []*command{list, {
		name: noun + " show", args: "REF", summary: "print a " + noun + "'s document, or its stored copy if the file is gone",
		flags:   flags(boolFlag("stored", "print the text as it was registered, not the file")),
		details: refHelp + "\nThe stored copy is also printed when the file has become a later one's document.",
		example: example("show"), complete: completeSlugs(kind, false),
		run: func(c *call) error { return showItem(c, kind) },
	}, {
		name: noun + " snooze", args: "SLUG [DAYS]", summary: "hide a " + noun + " for some days",
		flags:   flags(stringFlag("days", daysHelp)),
		example: example("snooze") + " 7", complete: completeSlugs(kind, false),
		run: changeBy(func(c *call, s handoff.Service) (*handoff.Change, error) {
			days, err := snoozeDays(c)
			if err != nil {
				return nil, err
			}
			return s.Snooze(c.ctx, kind, c.arg(0), days)
		}),
	}, {
		name: noun + " archive", args: "SLUG", summary: "stop a " + noun + " surfacing, and keep it",
		example: example("archive"), complete: completeSlugs(kind, false),
		run: changeBy(func(c *call, s handoff.Service) (*handoff.Change, error) { return s.Archive(c.ctx, kind, c.arg(0)) }),
	}, {
		name: noun + " unarchive", args: "SLUG", summary: reopens,
		example: example("unarchive"), complete: completeSlugs(kind, true),
		run: changeBy(func(c *call, s handoff.Service) (*handoff.Change, error) { return s.Unarchive(c.ctx, kind, c.arg(0)) }),
	}}
}

const (
	refHelp  = "REF is a slug, with or without its leading time, a document's path, or a project."
	daysHelp = "the `DAYS`, as 7 or 7d, if not given as an argument"
)

func (c *call) handoffs() (handoff.Service, error) {
	set, err := c.tiers()
	return handoff.Service{Tiers: set, Global: c.global, Now: c.now}, err
}

// changeBy makes a command of a write, printing what it did.
func changeBy(write func(*call, handoff.Service) (*handoff.Change, error)) func(*call) error {
	return func(c *call) error {
		service, err := c.handoffs()
		if err != nil {
			return err
		}
		change, err := write(c, service)
		if err != nil {
			return err
		}
		defer c.warnAll(change.Warnings)
		return c.printLines(change, nil)
	}
}

func snoozeDays(c *call) (int, error) {
	if (len(c.args) > 1) == c.IsSet("days") {
		return 0, usagef("give the days once: %s %s 7", c.command.typed(), plain.Quote(c.arg(0)))
	}
	typed := cmp.Or(c.arg(1), c.String("days"))
	days, err := strconv.Atoi(strings.TrimSuffix(strings.ToLower(strings.TrimSpace(typed)), "d"))
	if err != nil || days < 0 {
		return 0, plain.WithHint(fmt.Errorf("cannot read '%s' as a number of days", typed), "write 7 or 7d")
	}
	return days, nil
}

func listItems(c *call, kind handoff.Kind) error {
	service, err := c.handoffs()
	if err != nil {
		return err
	}
	items, err := service.List(c.ctx, handoff.Filter{Kind: kind, Project: c.String("project"), ADR: c.String("adr"), All: c.Bool("all")})
	header := []string{"slug", "project", "lane", "status", "tier", "age", "until", "doc"}
	row := func(item handoff.Item) []string {
		doc, until := item.Doc, ""
		if item.Status != handoff.Archived && item.DocMissing() {
			doc += " (missing)"
		}
		if item.Status == handoff.Snoozed && !item.Deferred {
			until = item.ResurfaceAt.Local().Format(time.DateOnly)
		}
		return []string{item.Slug, item.Project, item.Lane, string(item.Status), item.Tier, plain.Age(item.CreatedAt, c.now()), until, doc}
	}
	return printList(c, items, err, fmt.Sprintf("No %ss.", kind), header, row)
}

func showItem(c *call, kind handoff.Kind) error {
	service, err := c.handoffs()
	if err != nil {
		return err
	}
	show := service.Show
	if c.Bool("stored") {
		show = service.ShowStored
	}
	shown, err := show(c.ctx, kind, c.arg(0))
	if err != nil {
		return err
	}
	defer c.warnAll(shown.Warnings)
	return c.print(shown, func() { c.printText(shown.Text) })
}

func completeSlugs(kind handoff.Kind, archivedToo bool) func(*call) []string {
	return func(c *call) (slugs []string) {
		service, err := c.handoffs()
		if err != nil {
			return nil
		}
		items, _ := service.List(c.ctx, handoff.Filter{Kind: kind, All: archivedToo}) // a fault just leaves no candidates
		for _, item := range items {
			slugs = append(slugs, item.Slug)
		}
		return slugs
	}
}
