package reminder

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

// Service runs the reminder verbs.
type Service node.Scope

// Change is a reminder as a verb left it.
type Change struct {
	Reminder
	lines []string
}

// Lines says what was done.
func (c *Change) Lines() []string { return c.lines }

// List returns the reminders of the tiers being read, as [node.List] does.
func (s Service) List(ctx context.Context, archived bool) ([]Reminder, error) {
	all, err := node.List(ctx, s.Tiers.Reading(s.Global), s.reader(archived))
	slices.SortStableFunc(all, soonestFirst)
	return all, err
}

func (s Service) reader(archived bool) node.Reader[Reminder] {
	return func(ctx context.Context, tier *tiers.Tier, tx *graph.Tx) ([]Reminder, error) {
		return Read(ctx, tier, tx, archived, s.Now)
	}
}

// Add sets a reminder. One of the same name, whatever its case and spacing, is
// moved to the new time and reopened.
func (s Service) Add(ctx context.Context, name string, at time.Time) (*Change, error) {
	if name = plain.Trimmed(name); plain.Line(name) == "" {
		return nil, errors.New("a reminder needs a name")
	}
	tier, err := s.Tiers.Writing(s.Global)
	if err != nil {
		return nil, err
	}
	r, verb := Reminder{Name: name, Status: Open, Tier: tier.Name(), ResurfaceAt: at.Truncate(time.Second)}, "set"
	err = tier.Update(ctx, func(tx *graph.Tx) error {
		known, err := Read(ctx, tier, tx, true, s.Now)
		if err != nil {
			return err
		}
		b := query.Bindings{"graph": tier.Graph(), "name": rdf.String(name), "at": node.Time(at), "now": node.Time(s.Now)}
		if i := slices.IndexFunc(known, r.sameName); i >= 0 {
			r.iri, verb = known[i].iri, "moved"
		} else if r.iri, err = kind.NewIRI(ctx, tx, name); err != nil {
			return err
		} else {
			b["created"] = b["now"]
		}
		b["node"] = r.iri
		return statements.Update(ctx, "add.ru", b, tx)
	})
	if err != nil {
		return nil, err
	}
	r.Slug = node.Slug(kind.Name, r.iri)
	lines := []string{fmt.Sprintf("Reminder '%s' %s — surfaces at session start on/after %s (slug: %s)",
		name, verb, r.ResurfaceAt.Format(time.RFC3339), r.Slug)}
	others, _ := node.List(ctx, node.Others(s.Tiers, tier), s.reader(false)) // the reminder is set, whatever they hold
	if i := slices.IndexFunc(others, r.sameName); i >= 0 {
		lines = append(lines, fmt.Sprintf("The %s tier has a reminder of this name too, which was left alone.", others[i].Tier))
	}
	return &Change{r, lines}, nil
}

func (r Reminder) sameName(other Reminder) bool {
	return strings.EqualFold(plain.Line(r.Name), plain.Line(other.Name))
}

// A step is what a verb does to a reminder in some state: how to word that, and
// the update to run, if any.
type step struct {
	done, update string
	at           time.Time
}

// Snooze hides a reminder until a time, and reopens it if it was archived.
func (s Service) Snooze(ctx context.Context, slug string, until time.Time) (*Change, error) {
	return s.change(ctx, slug, func(r Reminder) step {
		done := "snoozed until " + until.Format(time.RFC3339)
		if r.Status == Archived {
			done = "reopened and " + done
		}
		if r.ResurfaceAt.After(until) {
			done += ", which is sooner than its " + r.ResurfaceAt.Format(time.RFC3339)
		}
		return step{done, "snooze.ru", until}
	})
}

// Archive stops a reminder surfacing, and keeps it.
func (s Service) Archive(ctx context.Context, slug string) (*Change, error) {
	return s.change(ctx, slug, func(r Reminder) step {
		if r.Status == Archived {
			return step{done: "is already archived"}
		}
		return step{done: "archived", update: "archive.ru"}
	})
}

// Unarchive undoes Archive, or ends a snooze by making it due.
func (s Service) Unarchive(ctx context.Context, slug string) (*Change, error) {
	return s.change(ctx, slug, func(r Reminder) step {
		switch {
		case r.Status == Open:
			return step{done: "is already open"}
		case r.Status == Snoozed && !r.Deferred:
			return step{"is no longer snoozed, and is due now", "snooze.ru", s.Now}
		}
		return step{done: "unarchived", update: "unarchive.ru"}
	})
}

// Remove deletes a reminder.
func (s Service) Remove(ctx context.Context, slug string) (*Change, error) {
	return s.change(ctx, slug, func(Reminder) step { return step{done: "removed", update: "remove.ru"} })
}

func (s Service) change(ctx context.Context, slug string, decide func(Reminder) step) (*Change, error) {
	var c Change
	var chosen step
	place, err := kind.Change(ctx, s.Tiers.Reading(s.Global), slug, func(p node.Place, tx *graph.Tx) error {
		read := func() error {
			all, err := Read(ctx, p.Tier, tx, true, s.Now)
			if i := slices.IndexFunc(all, func(r Reminder) bool { return r.iri == p.IRI }); i >= 0 {
				c.Reminder = all[i]
			} else {
				c.Status = Removed
			}
			return err
		}
		if err := read(); err != nil {
			return err
		}
		if chosen = decide(c.Reminder); chosen.update == "" {
			return nil
		}
		b := query.Bindings{"node": p.IRI, "graph": p.Tier.Graph(), "now": node.Time(s.Now), "at": node.Time(chosen.at)}
		if err := statements.Update(ctx, chosen.update, b, tx); err != nil {
			return err
		}
		return read()
	})
	if err != nil {
		return nil, err
	}
	c.lines = place.Lines(fmt.Sprintf("Reminder '%s' %s", slug, chosen.done))
	return &c, nil
}
