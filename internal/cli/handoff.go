package cli

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/text/plain"
)

func handoffCommands() []*command {
	return slices.Concat([]*command{{
		name: "handoff", summary: "say where a project's work was left; one is open at a time",
		details: "A new handoff archives the project's open one. For side-work, use base fork.",
	}, createHandoffCommand()}, resumeCommands(), lifecycleCommands(handoff.Handoff, "checkout"), []*command{{
		name: "handoff to-fork", args: "SLUG", summary: "turn a handoff into a fork, and reopen the one it displaced",
		example: "base handoff to-fork dark-mode", complete: completeSlugs(handoff.Handoff, false),
		run: func(c *call) error { return c.tell(c.app.HandoffToFork(c.ctx, c.one())) },
	}}, chainCommands(), []*command{mirrorCommand()})
}

func forkCommands() []*command {
	group := &command{name: "fork", summary: "keep side-work in view; any number are open"}
	return append([]*command{group, createForkCommand(), resumeForkCommand()}, lifecycleCommands(handoff.Fork, "dark-mode")...)
}

// lifecycleCommands are the verbs that handoffs and forks share.
func lifecycleCommands(kind handoff.Kind, sample string) []*command {
	noun := string(kind)
	example := func(verb string) string { return "base " + noun + " " + verb + " " + sample }
	list := &command{
		name: noun + " list", aliases: []string{"ls"}, summary: "list the open and snoozed " + noun + "s of both tiers",
		flags:   flags(boolFlag("all", "include the archived ones"), olderThanFlag()),
		example: "base " + noun + " list\nbase " + noun + " list --all --project shop --json",
		run:     func(c *call) error { return listItems(c, kind) },
	}
	filters := flags(stringFlag("project", "only those of project `NAME`"))
	reopens := "reopen an archived or snoozed fork"
	if kind == handoff.Handoff {
		list.flags = append(list.flags, stringFlag("adr", "only those of the decision record `ID`"))
		filters = append(filters, stringFlag("lane", "only those of lane `NAME`; '' for the laneless"))
		reopens = "reopen a handoff, archiving the one now open"
	}
	list.flags = append(list.flags, filters...)
	return []*command{list, {
		name: noun + " show", args: "REF", summary: "print a " + noun + "'s document, or its stored copy if the file is gone",
		flags:   flags(boolFlag("stored", "print the text as it was registered, not the file")),
		details: refHelp + "\nIf the file has changed since it was registered, both texts are printed.",
		example: example("show"), complete: completeSlugs(kind, false),
		run: func(c *call) error { return showItem(c, kind) },
	}, {
		name: noun + " snooze", details: allOrNothing, args: "SLUG... [DAYS]", summary: "hide a " + noun + " for some days",
		flags:   flags(stringFlag("days", daysHelp)),
		example: example("snooze") + " 7", complete: completeSlugs(kind, false),
		run: func(c *call) error {
			r, err := c.snooze()
			if err != nil {
				return err
			}
			return c.tell(c.app.Items(kind).Snooze(c.ctx, r))
		},
	}, {
		name: noun + " archive", args: "[SLUG...]", summary: "stop a " + noun + " surfacing, and keep it",
		details: sweepHelp, flags: sweepFlags(filters...),
		example: example("archive") + "\nbase " + noun + " archive --older-than 30d --dry-run", complete: completeSlugs(kind, false),
		run: func(c *call) error { return c.tell(c.app.Items(kind).Archive(c.ctx, c.archiving())) },
	}, {
		name: noun + " unarchive", details: allOrNothing, args: "SLUG...", summary: reopens,
		example: example("unarchive"), complete: completeSlugs(kind, true),
		run: func(c *call) error { return c.tell(c.app.Items(kind).Unarchive(c.ctx, c.targets())) },
	}, historyCommand(kind, sample)}
}

const (
	refHelp  = "REF is a slug, with or without its leading time, a document's path, or a project."
	daysHelp = "the `DAYS`, as 7 or 7d, if not given as an argument"
)

func listItems(c *call, kind handoff.Kind) error {
	items, err := c.app.Items(kind).List(c.ctx, app.ItemListing{Listing: c.listing(), Aged: c.aged(), Lane: c.lane(), Project: c.String("project"), ADR: c.String("adr")})
	header := []string{"slug", "project", "lane", "status", "tier", "age", "until", "title", "doc"}
	row := func(item handoff.Item) []string {
		doc, until := item.Doc, ""
		if item.Status != handoff.Archived && item.DocMissing() {
			doc += " (missing)"
		} else if item.Received {
			doc += " (from " + cmp.Or(item.Teammate, "another machine") + ")"
		}
		if item.Status == handoff.Snoozed && !item.Deferred {
			until = item.ResurfaceAt.Local().Format(time.DateOnly)
		}
		return []string{item.Slug, item.Project, item.Lane, string(item.Status), item.Tier, plain.Age(item.CreatedAt, c.now()), until, plain.Excerpt(item.Title, 60), doc}
	}
	return printList(c, items, err, fmt.Sprintf("No %ss.", kind), header, row)
}

func showItem(c *call, kind handoff.Kind) error {
	shown, err := c.app.Items(kind).Show(c.ctx, app.Showing{One: c.one(), Stored: c.Bool("stored")})
	if err != nil {
		return err
	}
	return c.print(shown, func() { c.printText(app.BothTexts(shown)) })
}

func completeSlugs(kind handoff.Kind, archivedToo bool) func(*call) []string {
	return func(c *call) (slugs []string) {
		items, _ := c.app.Items(kind).List(c.ctx, app.ItemListing{Listing: app.Listing{All: archivedToo}}) // a fault just leaves no candidates
		for _, item := range items {
			slugs = append(slugs, item.Slug)
		}
		return slugs
	}
}
