package web

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/node/message"
	"github.com/base/base/internal/node/nexus"
	"github.com/base/base/internal/node/note"
	"github.com/base/base/internal/node/reminder"
	"github.com/base/base/internal/node/worklock"
	"github.com/base/base/internal/session"
)

// placed is something with the place that it is in.
type placed[T any] struct {
	In   place
	Item T
}

func within[T any](p place, items []T) (all []placed[T]) {
	for _, item := range items {
		all = append(all, placed[T]{p, item})
	}
	return all
}

// attention is what waits for a person, in every place.
type attention struct {
	Stopped   []placed[nexus.Entry]
	Due       []placed[reminder.Reminder]
	Questions []placed[note.Note]
	Handoffs  []placed[handoff.Item]
	Sessions  []placed[session.Session]
	Forks     []placed[int]
}

// Waiting counts what only a person can move on.
func (a attention) Waiting() int { return len(a.Stopped) + len(a.Due) + len(a.Questions) }

func attentionPage(v *visit) (content, error) {
	v.Title, v.Section = "Overview", "overview"
	var all attention
	for _, p := range v.Places {
		err := v.with(p, func(a *app.App) error {
			at, err := a.Attention(v.Context())
			all.Stopped = append(all.Stopped, within(p, at.Stopped)...)
			all.Due = append(all.Due, within(p, at.Due)...)
			all.Questions = append(all.Questions, within(p, at.Questions)...)
			all.Handoffs = append(all.Handoffs, within(p, at.Handoffs)...)
			all.Sessions = append(all.Sessions, within(p, at.Sessions)...)
			if at.Forks > 0 {
				all.Forks = append(all.Forks, placed[int]{p, at.Forks})
			}
			return err
		})
		if err != nil {
			v.Warnings = append(v.Warnings, p.Name+" is not shown: "+app.Explain(err))
		}
	}
	return content{"overview", all}, nil
}

// hit is a result of a search, with its passage cut at the matches.
type hit struct {
	app.Found
	In      place
	Link    string
	Passage []passagePart
}

type passagePart struct {
	Text    string
	Matches bool
}

func searchPage(v *visit) (content, error) {
	v.Title, v.Section = "Search", "search"
	var hits []hit
	if strings.TrimSpace(v.Param("q")) == "" {
		return content{"search", hits}, nil
	}
	err := v.with(v.Place, func(a *app.App) error {
		found, err := a.Search(v.Context(), app.Search{Query: v.Param("q"), Kind: v.Param("kind"), Open: v.Param("open") != "", Limit: 50, Everywhere: true})
		for _, f := range found {
			in := v.Places[max(0, slices.IndexFunc(v.Places, func(p place) bool { return p.Root == f.Root }))]
			hits = append(hits, hit{f, in, linkTo(in, f), passageOf(f)})
		}
		return err
	})
	return content{"search", hits}, err
}

func linkTo(in place, f app.Found) string {
	switch kind := string(cmp.Or(f.RevisionOf, f.Kind)); kind {
	case "handoff", "fork", "report":
		return in.To("item", "kind", kind, "slug", f.Slug)
	case "ruling":
		return ""
	default:
		return in.To(kind+"s", "status", "all", "q", f.Slug)
	}
}

func passageOf(f app.Found) (parts []passagePart) {
	at := 0
	for _, mark := range f.Marks {
		parts, at = append(parts, passagePart{f.Snippet[at:mark.Start], false}, passagePart{f.Snippet[mark.Start:mark.End], true}), mark.End
	}
	return append(parts, passagePart{f.Snippet[at:], false})
}

func briefPage(v *visit) (content, error) {
	v.Title, v.Section = "Next session", "brief"
	var brief app.Brief
	err := v.with(v.Place, func(a *app.App) (err error) {
		brief, err = a.Brief(v.Context(), app.BriefRequest{})
		return err
	})
	return content{"brief", brief}, err
}

// company is who is at work in a place.
type company struct {
	Sessions []session.Session
	Locks    []worklock.Lock
	Messages []message.Message
	Lanes    []string
}

func sessionsPage(v *visit) (content, error) {
	const latest = 30
	v.Title, v.Section = "Sessions", "sessions"
	var c company
	err := v.with(v.Place, func(a *app.App) error {
		sessions, sessionsErr := a.ListSessions(v.Context(), app.None{})
		locks, locksErr := a.ListLocks(v.Context(), app.Listing{})
		mail, err := a.Inbox(v.Context(), app.Inbox{All: true})
		slices.Reverse(mail.Value)
		c = company{sessions, locks, mail.Value[:min(latest, len(mail.Value))], a.Lanes(v.Context())}
		return errors.Join(sessionsErr, locksErr, err)
	})
	return content{"sessions", c}, err
}
