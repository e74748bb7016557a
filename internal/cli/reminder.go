package cli

import (
	"context"
	"errors"
	"time"

	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/reminder"
	"github.com/base/base/internal/text/plain"
)

func init() { register(reminderCommands) }

func reminderCommands() []*command {
	bySlug := func(verb, summary string, change func(reminder.Service, context.Context, string) (*reminder.Change, error)) *command {
		return &command{
			name: "reminder " + verb, args: "SLUG", summary: summary, example: "base reminder " + verb + " rotate-the-keys",
			complete: reminderSlugs,
			run: withService(func(c *call, s reminder.Service) error {
				return c.printLines(change(s, c.ctx, c.arg(0)))
			}),
		}
	}
	return []*command{
		{name: "reminder", aliases: []string{"r"}, category: everyday, summary: "have sessions told of something from a set time on"},
		{
			name: "reminder add", mainFlag: "name", summary: "set a reminder, or move the one of that name", details: proseHelp,
			example: "base reminder add --name 'Rotate the keys' --in 3d\nbase reminder add -g --name 'Renew the domain' --due 2030-01-31",
			flags: flags(
				stringFlag("name", "the `TEXT` to be told"),
				stringFlag("in", "after a `DURATION`: 30s, 45m, 2h, 3d, 2w or 1h30m"),
				stringFlag("at", "at a `TIME`: RFC 3339, or '2030-01-31 09:00' in local time"),
				stringFlag("due", "at local midnight as `DATE` begins: 2030-01-31"),
			),
			run: withService(addReminder),
		},
		{
			name: "reminder list", aliases: []string{"ls"}, summary: "list reminders, most overdue first", example: "base reminder list --all",
			flags: flags(boolFlag("all", "include the archived ones")), run: withService(listReminders),
		},
		{
			name: "reminder snooze", args: "SLUG [DURATION]", summary: "hide a reminder for a while",
			details: "DURATION is days (7 or 7d), or 45m, 2h or 2w.", example: "base reminder snooze rotate-the-keys 2d",
			flags: flags(stringFlag("days", daysHelp)), complete: reminderSlugs, run: withService(snoozeReminder),
		},
		bySlug("archive", "stop a reminder surfacing, and keep it", reminder.Service.Archive),
		bySlug("unarchive", "bring an archived or snoozed reminder back", reminder.Service.Unarchive),
		bySlug("remove", "delete a reminder", reminder.Service.Remove),
	}
}

func addReminder(c *call, s reminder.Service) error {
	if !c.IsSet("name") {
		return usagef("reminder add needs --name")
	}
	at, err := reminder.When(c.String("in"), c.String("at"), c.String("due"), s.Now)
	if errors.Is(err, reminder.ErrOneTime) {
		return plain.WithHint(usageError{err}, plain.HintOf(err))
	} else if err != nil {
		return err
	}
	name, err := c.prose("name")
	if err != nil {
		return err
	}
	return c.printLines(s.Add(c.ctx, name, at))
}

func snoozeReminder(c *call, s reminder.Service) error {
	if (len(c.args) == 2) == c.IsSet("days") {
		return usagef("reminder snooze needs either DURATION or --days")
	}
	until, err := reminder.SnoozeEnd(c.arg(1)+c.String("days"), s.Now)
	if err != nil {
		return err
	}
	return c.printLines(s.Snooze(c.ctx, c.arg(0), until))
}

func listReminders(c *call, s reminder.Service) error {
	reminders, err := s.List(c.ctx, c.Bool("all"))
	header := []string{"slug", "name", "status", "tier", "due", "surfaces at"}
	row := func(r reminder.Reminder) []string {
		due, at := dueCells(r, s.Now)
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
	case node.Due(r.ResurfaceAt, now):
		return plain.Age(r.ResurfaceAt, now) + " ago", at
	}
	return "in " + plain.Duration(r.ResurfaceAt.Sub(now)), at
}

func reminderSlugs(c *call) (slugs []string) {
	s, err := openService[reminder.Service](c)
	if err != nil {
		return nil
	}
	reminders, _ := s.List(c.ctx, true) // completion offers what it can
	for _, r := range reminders {
		slugs = append(slugs, r.Slug)
	}
	return slugs
}
