package cli

import (
	"context"
	"time"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/reminder"
	"github.com/base/base/internal/text/plain"
)

func reminderCommands() []*command {
	bySlug := func(verb, summary string, change func(*app.App, context.Context, app.Targets) (app.ReminderChanges, error)) *command {
		return &command{
			name: "reminder " + verb, args: "SLUG...", details: allOrNothing, summary: summary, example: "base reminder " + verb + " rotate-the-keys", complete: reminderSlugs,
			run: func(c *call) error { return c.tell(change(c.app, c.ctx, c.targets())) },
		}
	}
	return []*command{
		{name: "reminder", aliases: []string{"r"}, summary: "have sessions told of something from a set time on"},
		{
			name: "reminder add", mainFlag: "name", summary: "set a reminder, or move the one of that name", prose: true,
			example: "base reminder add --name 'Rotate the keys' --in 3d\nbase reminder add -g --name 'Renew the domain' --due 2030-01-31",
			flags: flags(
				stringFlag("name", "the `TEXT` to be told"),
				stringFlag("in", "after a `DURATION`: 30s, 45m, 2h, 3d, 2w or 1h30m"),
				stringFlag("at", "at a `TIME`: RFC 3339, or '2030-01-31 09:00' in local time"),
				stringFlag("due", "at local midnight as `DATE` begins: 2030-01-31"),
			),
			run: addReminder,
		},
		{
			name: "reminder list", aliases: []string{"ls"}, summary: "list reminders, most overdue first", example: "base reminder list --all",
			flags: flags(boolFlag("all", "include the archived ones"), olderThanFlag()), details: "A reminder's age runs from when it fell due.", run: listReminders,
		},
		{
			name: "reminder snooze", args: "SLUG... [DURATION]", summary: "hide a reminder for a while",
			details: "DURATION is days (7 or 7d), or 45m, 2h or 2w.", example: "base reminder snooze rotate-the-keys 2d",
			flags: flags(stringFlag("days", daysHelp)), complete: reminderSlugs, run: snoozeReminder,
		},
		{
			name: "reminder archive", args: "[SLUG...]", summary: "stop a reminder surfacing, and keep it", details: sweepHelp,
			example: "base reminder archive rotate-the-keys", flags: sweepFlags(), complete: reminderSlugs,
			run: func(c *call) error { return c.tell(c.app.ArchiveReminder(c.ctx, c.archiving())) },
		},
		bySlug("unarchive", "bring an archived or snoozed reminder back", (*app.App).UnarchiveReminder),
		bySlug("remove", "delete a reminder", (*app.App).RemoveReminder),
	}
}

func addReminder(c *call) error {
	if !c.IsSet("name") {
		return usagef("reminder add needs --name")
	}
	return c.tell(c.app.AddReminder(c.ctx, app.NewReminder{Name: c.String("name"), In: c.String("in"), At: c.String("at"), Due: c.String("due")}))
}

func snoozeReminder(c *call) error {
	r, err := c.snooze()
	if err != nil {
		return err
	}
	return c.tell(c.app.SnoozeReminder(c.ctx, r))
}

func listReminders(c *call) error {
	reminders, err := c.app.ListReminders(c.ctx, app.ReminderListing{Listing: c.listing(), Aged: c.aged()})
	header := []string{"slug", "name", "status", "tier", "due", "surfaces at"}
	row := func(r reminder.Reminder) []string {
		due, at := dueCells(r, c.now())
		return []string{r.Slug, r.Name, string(r.Status), r.Tier, due, at}
	}
	return printList(c, reminders, err, "No reminders.", header, row)
}

// dueCells says when a reminder surfaces, from now and by the clock.
func dueCells(r reminder.Reminder, now time.Time) (due, at string) {
	at = r.ResurfaceAt.Format(time.RFC3339)
	switch {
	case r.Deferred:
		return "deferred", ""
	case r.ResurfaceAt.IsZero():
		return "now", "?"
	case node.Due(r.HiddenUntil, now):
		return plain.Age(r.ResurfaceAt, now) + " ago", at
	}
	return "in " + plain.Duration(r.ResurfaceAt.Sub(now)), at
}

func reminderSlugs(c *call) (slugs []string) {
	reminders, _ := c.app.ListReminders(c.ctx, app.ReminderListing{Listing: app.Listing{All: true}}) // completion offers what it can
	for _, r := range reminders {
		slugs = append(slugs, r.Slug)
	}
	return slugs
}
