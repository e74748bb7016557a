package app

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/reminder"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// NewReminder asks for a reminder, at exactly one of three times.
type NewReminder struct {
	Name string `json:"name" jsonschema:"the text to be told"`
	In   string `json:"in,omitempty" jsonschema:"45m, 2h, 3d or 2w"`
	At   string `json:"at,omitempty" jsonschema:"RFC 3339"`
	Due  string `json:"due,omitempty" jsonschema:"2030-01-31"`
}

// AddReminder sets a reminder, or moves the one of that name.
func (a *App) AddReminder(ctx context.Context, r NewReminder) (s Said[reminder.Reminder], err error) {
	at, err := when(r.In, r.At, r.Due, a.Now())
	if err != nil {
		return s, err
	}
	if err := a.storable(&r.Name); err != nil {
		return s, err
	}
	if r.Name = plain.Name(plain.Valid(r.Name)); plain.Line(r.Name) == "" {
		return s, errors.New("a reminder needs a name")
	}
	var others []*tiers.Tier
	err = a.write(ctx, func(tier *tiers.Tier, tx *graph.Tx) error {
		set, moved, err := reminder.Put(ctx, tier, tx, r.Name, at, a.Now())
		s = said(set, "Reminder '%s' %s — surfaces at session start on/after %s (slug: %s)",
			set.Name, either(moved, "moved", "set"), set.ResurfaceAt.Format(time.RFC3339), set.Slug)
		others = node.Others(a.Tiers, tier)
		return err
	})
	elsewhere, _ := a.reminders(ctx, others, false) // the reminder is set, whatever they hold
	if i := slices.IndexFunc(elsewhere, s.Value.SameName); i >= 0 {
		s.say("The %s tier has a reminder of this name too, which was left alone.", elsewhere[i].Tier)
	}
	return s, err
}

func either(condition bool, yes, no string) string {
	if condition {
		return yes
	}
	return no
}

// ReminderListing asks for a list of reminders. One's age runs from when it fell due.
type ReminderListing struct {
	Listing
	Aged
}

// ListReminders returns reminders, most overdue first.
func (a *App) ListReminders(ctx context.Context, r ReminderListing) ([]reminder.Reminder, error) {
	cutoff, err := ago(r.OlderThan, a.Now())
	if err != nil {
		return nil, err
	}
	all, err := a.reminders(ctx, a.reading(), r.All)
	return slices.DeleteFunc(all, func(r reminder.Reminder) bool { return isNewer(r.ResurfaceAt, cutoff) }), err
}

func (a *App) reminders(ctx context.Context, from []*tiers.Tier, archived bool) ([]reminder.Reminder, error) {
	all, err := node.List(ctx, from, func(ctx context.Context, tier *tiers.Tier, tx *graph.Tx) ([]reminder.Reminder, error) {
		return reminder.Read(ctx, tier, tx, archived, a.Now())
	})
	slices.SortStableFunc(all, reminder.SoonestFirst)
	return all, err
}

// Snooze asks for items to be hidden for some days.
type Snooze struct {
	Targets
	Days int `json:"days"`
	// For is the time as it was typed, which stands for Days: 7 or 7d, and for a reminder also 2h.
	For string `json:"-"`
}

// SnoozeReminder hides a reminder, and reopens it if it was archived.
func (a *App) SnoozeReminder(ctx context.Context, r Snooze) (s ReminderChanges, err error) {
	until, err := snoozeEnd(cmp.Or(r.For, strconv.Itoa(r.Days)), a.Now())
	if err != nil {
		return s, err
	}
	return a.changeReminder(ctx, r.Targets, func(old reminder.Reminder) (string, reminder.Step) {
		done := either(old.Status == reminder.Archived, "reopened and snoozed", "snoozed") + " until " + until.Format(time.RFC3339)
		if old.ResurfaceAt.After(until) {
			done += ", which is sooner than its " + old.ResurfaceAt.Format(time.RFC3339)
		}
		return done, reminder.Snooze(until)
	})
}

// ArchiveReminder stops reminders surfacing, and keeps them.
func (a *App) ArchiveReminder(ctx context.Context, r Archiving) (s ReminderChanges, err error) {
	archive := func(old reminder.Reminder) (string, reminder.Step) {
		if old.Status == reminder.Archived {
			return "is already archived", reminder.Step{}
		}
		return "archived", reminder.Archive
	}
	if _, err := r.cutoff(a.Now()); err != nil {
		return s, err
	} else if r.OlderThan == "" {
		return a.changeReminder(ctx, r.Targets, archive)
	}
	old, err := a.ListReminders(ctx, ReminderListing{Aged: r.Aged})
	if err != nil {
		return s, err
	}
	old = slices.DeleteFunc(old, func(r reminder.Reminder) bool { return r.Status != reminder.Open })
	old, slugs, left, err := oldOnes(a, old, func(r reminder.Reminder) (string, string) { return r.Tier, r.Slug })
	if err != nil {
		return s, err
	}
	if r.DryRun || len(old) == 0 {
		s.Value.Items = old
		for _, r := range old {
			s.say("%s (%s) %s", r.Slug, plain.Age(r.ResurfaceAt, a.Now()), plain.Excerpt(r.Name, 80))
		}
	} else {
		s, err = a.changeReminder(ctx, Targets{Slugs: slugs}, archive)
	}
	finishSweep(&s, a, r, reminder.Nodes.Name, slugs, left)
	return s, err
}

// UnarchiveReminder undoes an archive, or ends a snooze by making it due.
func (a *App) UnarchiveReminder(ctx context.Context, r Targets) (ReminderChanges, error) {
	return a.changeReminder(ctx, r, func(old reminder.Reminder) (string, reminder.Step) {
		switch {
		case old.Status == reminder.Open:
			return "is already open", reminder.Step{}
		case old.Status == reminder.Snoozed && !old.Deferred:
			return "is no longer snoozed, and is due now", reminder.Snooze(a.Now())
		}
		return "unarchived", reminder.Unarchive
	})
}

// RemoveReminder deletes a reminder.
func (a *App) RemoveReminder(ctx context.Context, r Targets) (ReminderChanges, error) {
	return a.changeReminder(ctx, r, func(reminder.Reminder) (string, reminder.Step) { return "removed", reminder.Remove })
}

// ReminderChanges is the answer of a verb on reminders.
type ReminderChanges = Said[Several[reminder.Reminder]]

// changeReminder takes the step that decide chooses for each, and reports it in decide's words.
func (a *App) changeReminder(ctx context.Context, r Targets, decide func(reminder.Reminder) (string, reminder.Step)) (s ReminderChanges, err error) {
	slugs, err := r.all()
	if err != nil {
		return s, err
	}
	var each []Said[reminder.Reminder]
	err = reminder.Nodes.Change(ctx, a.reading(), slugs, func(p node.Place, tx *graph.Tx) (err error) {
		var one Said[reminder.Reminder]
		one.Value, err = reminder.Change(ctx, p, tx, a.Now(), func(old reminder.Reminder) reminder.Step {
			done, step := decide(old)
			one.sayAt(p, "Reminder '%s' %s", p.Slug, done)
			return step
		})
		each = append(each, one)
		return err
	})
	return gather(slugs, each), err
}
