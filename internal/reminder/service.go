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
	"github.com/base/base/internal/plain"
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
	all, err := node.List(ctx, s.Tiers.Reading(s.Global), func(ctx context.Context, tier *tiers.Tier, tx *graph.Tx) ([]Reminder, error) {
		return Read(ctx, tier, tx, archived, s.Now)
	})
	slices.SortStableFunc(all, soonestFirst)
	return all, err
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
	return &Change{r, []string{fmt.Sprintf("Reminder '%s' %s — surfaces at session start on/after %s (slug: %s)",
		name, verb, r.ResurfaceAt.Format(time.RFC3339), r.Slug)}}, nil
}

func (r Reminder) sameName(other Reminder) bool {
	return strings.EqualFold(plain.Line(r.Name), plain.Line(other.Name))
}

// Snooze hides a reminder until a time, and reopens it if it was archived.
func (s Service) Snooze(ctx context.Context, slug string, until time.Time) (*Change, error) {
	return s.change(ctx, slug, "snoozed until "+until.Format(time.RFC3339), "snooze.ru", query.Bindings{"at": node.Time(until)})
}

// Archive stops a reminder surfacing, and keeps it.
func (s Service) Archive(ctx context.Context, slug string) (*Change, error) {
	return s.change(ctx, slug, "archived", "archive.ru", query.Bindings{})
}

// Unarchive undoes Archive.
func (s Service) Unarchive(ctx context.Context, slug string) (*Change, error) {
	return s.change(ctx, slug, "unarchived", "unarchive.ru", query.Bindings{})
}

// Remove deletes a reminder.
func (s Service) Remove(ctx context.Context, slug string) (*Change, error) {
	return s.change(ctx, slug, "removed", "remove.ru", query.Bindings{})
}

func (s Service) change(ctx context.Context, slug, done, update string, b query.Bindings) (*Change, error) {
	c := &Change{}
	place, err := kind.Change(ctx, s.Tiers.Reading(s.Global), slug, func(p node.Place, tx *graph.Tx) error {
		b["node"], b["graph"], b["now"] = p.IRI, p.Tier.Graph(), node.Time(s.Now)
		if err := statements.Update(ctx, update, b, tx); err != nil {
			return err
		}
		c.Reminder = Reminder{Slug: slug, Status: Removed, Tier: p.Tier.Name()}
		after, err := Read(ctx, p.Tier, tx, true, s.Now)
		if i := slices.IndexFunc(after, func(r Reminder) bool { return r.iri == p.IRI }); i >= 0 {
			c.Reminder = after[i]
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.lines = place.Lines(fmt.Sprintf("Reminder '%s' %s", slug, done))
	return c, nil
}
