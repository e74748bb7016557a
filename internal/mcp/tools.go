package mcp

import (
	"cmp"
	"context"
	"strconv"

	"github.com/base/base/internal/node/note"
	"github.com/base/base/internal/node/reminder"
	"github.com/base/base/sessionstart"
	"github.com/base/base/tiers"
)

type briefInput struct {
	scope
	Full bool `json:"full,omitempty" jsonschema:"everything, with no size limit"`
}

func (s *server) addBriefTool() {
	addTool(s, "brief", reads, "What a starting session is told: open handoffs, forks, due reminders, notes and tasks. "+
		"The commands that it names are tools here: `base fork show` is fork_show.",
		func(ctx context.Context, c call, in briefInput) (result, error) {
			// This client may have had no hook, so nothing is skipped as already told.
			options := sessionstart.Options{Now: c.Now, GlobalOnly: c.Global, Full: in.Full, Source: "clear"}
			return result{text: cmp.Or(sessionstart.Compose(ctx, (*tiers.Set)(c.Tiers.Handle()), options).Text, "Nothing is open."), hasWarnings: true}, nil
		})
}

type allInput struct {
	scope
	All bool `json:"all,omitempty" jsonschema:"add those that are archived or resolved"`
}

type reminderInput struct {
	scope
	Name string `json:"name" jsonschema:"the text to be told"`
	In   string `json:"in,omitempty" jsonschema:"after a duration: 45m, 2h, 3d or 2w"`
	At   string `json:"at,omitempty" jsonschema:"at a time, in RFC 3339"`
	Due  string `json:"due,omitempty" jsonschema:"at local midnight as a date begins: 2030-01-31"`
}

type snoozeInput struct {
	slugInput
	Days int `json:"days" jsonschema:"how long to hide it"`
}

func (s *server) addReminderTools() {
	addTool(s, "reminder_add", writes, "Set a reminder, with exactly one of in, at and due. The same name again moves it.",
		func(ctx context.Context, c call, in reminderInput) (result, error) {
			at, err := reminder.When(in.In, in.At, in.Due, c.Now)
			if err != nil {
				return result{}, err
			}
			return changed(reminder.Service(c).Add(ctx, in.Name, at))
		})
	addTool(s, "reminder_list", reads, "List reminders, most overdue first.",
		func(ctx context.Context, c call, in allInput) (result, error) {
			return listed(reminder.Service(c).List(ctx, in.All))
		})
	addTool(s, "reminder_snooze", writes, "Hide a reminder for some days.",
		func(ctx context.Context, c call, in snoozeInput) (result, error) {
			until, err := reminder.SnoozeEnd(strconv.Itoa(in.Days), c.Now)
			if err != nil {
				return result{}, err
			}
			return changed(reminder.Service(c).Snooze(ctx, in.Slug, until))
		})
	addTool(s, "reminder_archive", writes, "Stop a reminder surfacing. It is kept.",
		func(ctx context.Context, c call, in slugInput) (result, error) {
			return changed(reminder.Service(c).Archive(ctx, in.Slug))
		})
	addTool(s, "reminder_unarchive", writes, "Bring an archived or snoozed reminder back.",
		func(ctx context.Context, c call, in slugInput) (result, error) {
			return changed(reminder.Service(c).Unarchive(ctx, in.Slug))
		})
}

type noteInput struct {
	scope
	Text string `json:"text"`
	Kind string `json:"kind,omitempty" jsonschema:"followup, question, insight (the default), correction or decision"`
}

func (s *server) addNoteTools() {
	addTool(s, "note_add", writes, "Add a note for later sessions. A followup or question recurs until it is resolved.",
		func(ctx context.Context, c call, in noteInput) (result, error) {
			kind, err := note.ParseKind(in.Kind)
			if err != nil {
				return result{}, err
			}
			return changed(note.Service(c).Add(ctx, in.Text, kind))
		})
	addTool(s, "note_list", reads, "List notes, newest first.",
		func(ctx context.Context, c call, in allInput) (result, error) {
			return listed(note.Service(c).List(ctx, "", in.All))
		})
	addTool(s, "note_resolve", writes, "Stop a note surfacing. It is kept.",
		func(ctx context.Context, c call, in slugInput) (result, error) {
			return changed(note.Service(c).Resolve(ctx, in.Slug))
		})
}
