package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/base/base/internal/search"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// Search asks for items by their words.
type Search struct {
	Query      string `json:"query" jsonschema:"words, a question or a \"quoted phrase\""`
	Kind       string `json:"kind,omitempty" jsonschema:"handoff, fork, revision, ruling, note, reminder, task or report"`
	Project    string `json:"project,omitempty"`
	Open       bool   `json:"open,omitempty"`
	Since      string `json:"since,omitempty" jsonschema:"30d or a date"`
	Limit      int    `json:"limit,omitempty"`
	Everywhere bool   `json:"everywhere,omitempty" jsonschema:"all workspaces"`
}

// SearchLimit is how many hits a search gives unless asked.
const SearchLimit = 10

// Found is a hit, with the command that prints it.
type Found struct {
	search.Hit
	Command string `json:"command"`
}

// Search returns the items that match best, best first.
func (a *App) Search(ctx context.Context, r Search) (found []Found, err error) {
	q := search.Query{Text: r.Query, Project: plain.Name(r.Project), Open: r.Open, Limit: cmp.Or(r.Limit, SearchLimit), Now: a.Now()}
	if q.Limit < 0 {
		return nil, Usagef("the limit must be 1 or more")
	}
	if q.Kinds, err = parseKinds(r.Kind); err != nil {
		return nil, err
	}
	if q.Since, err = ago(r.Since, q.Now); err != nil {
		return nil, err
	}
	in := a.reading()
	if r.Everywhere {
		others := a.otherWorkspaces()
		defer func() {
			for _, set := range others {
				a.Warn(set.Close())
			}
		}()
		for _, set := range others {
			in = append(in, set.Workspace)
		}
	}
	hits, err := search.Run(ctx, in, q)
	for _, hit := range hits {
		found = append(found, Found{hit, a.commandFor(hit)})
	}
	if r.Everywhere && ctx.Err() == nil {
		a.Warn(err)
		return found, nil
	}
	return found, err
}

func parseKinds(list string) (kinds []search.Kind, err error) {
	for name := range strings.FieldsSeq(strings.ReplaceAll(strings.ToLower(list), ",", " ")) {
		if kinds = append(kinds, search.Kind(name)); !slices.Contains(search.Kinds(), search.Kind(name)) {
			return nil, Usagef("unknown kind %s: use handoff, fork, revision, ruling, note, reminder, task or report", plain.Quote(name))
		}
	}
	return kinds, nil
}

// otherWorkspaces opens those that were used, and warns of each that it cannot.
func (a *App) otherWorkspaces() (sets []*tiers.Set) {
	roots, err := a.Tiers.Used()
	a.Warn(err)
	seen := a.reading()
	for _, root := range roots {
		set, err := a.Tiers.At(root)
		if err != nil {
			a.Warn(plain.WithHint(fmt.Errorf("%s was not searched: %w", root, err), either(errors.Is(err, tiers.ErrGone), "base status --forget-gone", "")))
		} else if !slices.ContainsFunc(seen, func(t *tiers.Tier) bool { return t.Root() == set.Workspace.Root() }) {
			sets, seen = append(sets, set), append(seen, set.Workspace)
		}
	}
	return sets
}

func (a *App) commandFor(hit search.Hit) string {
	place := ""
	if hit.Tier == tiers.GlobalName {
		place = "-g "
	} else if a.Tiers.Workspace == nil || hit.Root != a.Tiers.Workspace.Root() {
		place = "-C " + plain.Quote(hit.Root) + " "
	}
	switch hit.Kind {
	case search.Handoff, search.Fork:
		return plain.Verb(place+string(hit.Kind)+" show", false, hit.Slug)
	case search.Revision:
		return plain.Verb(place+string(hit.RevisionOf)+" history", false, hit.Slug)
	case search.Report:
		return plain.Verb(place+"nexus render", false, hit.Slug)
	case search.Ruling: // no command lists a withdrawn one
		return either(hit.Status != "active", "", "base "+place+"handoff rulings --search "+plain.Quote(strings.TrimSuffix(plain.Clip(hit.Title, 40), "…")))
	}
	return plain.Verb(place+string(hit.Kind)+" list --all", false)
}
