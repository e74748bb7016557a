package handoff

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
)

// stampLayout starts the name of an authored document, and so its slug.
const stampLayout = "20060102T150405Z-"

func isStamped(name string) bool {
	_, err := time.Parse(stampLayout, name[:min(len(name), len(stampLayout))])
	return err == nil && len(name) > len(stampLayout)
}

// shortSlug is the slug without such a stamp.
func (i Item) shortSlug() string {
	if isStamped(i.Slug) {
		return i.Slug[len(stampLayout):]
	}
	return i.Slug
}

// matcher is one way in which a user may name an item.
type matcher func(item Item, ref string) bool

func bySlug(item Item, ref string) bool      { return item.Slug == ref }
func byShortSlug(item Item, ref string) bool { return item.shortSlug() == ref }

// byListedSlug takes a slug as lists print it, with its white space tidied.
func byListedSlug(item Item, ref string) bool {
	return plain.Line(item.Slug) == ref || plain.Line(item.shortSlug()) == ref
}

// byFileName takes a document's name in any folder, since documents are copied about.
func byFileName(item Item, ref string) bool {
	return item.Doc != "" && filepath.Base(item.Doc) == filepath.Base(ref)
}

func byProject(item Item, ref string) bool {
	return item.Status != Archived && sameName(item.Project, ref)
}

func (s Service) byPath(item Item, ref string) bool {
	return item.Doc == files.From(s.Tiers.Dir, ref)
}

// findToRead guesses generously, which harms nothing in a read. An archived item
// of the workspace gives way to an open one of the global tier, since that is the
// one that a session was told of.
func (s Service) findToRead(ctx context.Context, kind Kind, ref string) (Item, error) {
	matchers := []matcher{bySlug, byShortSlug, byListedSlug, s.byPath, byFileName, byProject}
	target, err := s.find(ctx, kind, ref, matchers...)
	if err == nil && target.Status == Archived && target.alsoGlobal {
		s.Global = true
		if global, err := s.find(ctx, kind, ref, matchers...); err == nil && global.Status != Archived {
			return global.Item, nil
		}
	}
	return s.chosen(target), err
}

// found is the item that a reference names.
type found struct {
	Item
	alsoGlobal bool // the global tier has a match too, which was passed over
}

// chosen returns the item, and warns of one that was passed over.
func (s Service) chosen(f found) Item {
	if f.alsoGlobal {
		s.Warn(node.InBothTiers.Errorf(f.ref(), "both tiers hold '%s'", f.Slug))
	}
	return f.Item
}

// find resolves a reference over the tiers that are read.
func (s Service) find(ctx context.Context, kind Kind, ref string, matchers ...matcher) (found, error) {
	all, err := node.Search(ctx, s.Tiers.Reading(s.Global), s.reader("all.rq"), func(item Item) bool {
		return slices.ContainsFunc(matchers, func(matches matcher) bool { return matches(item, ref) })
	})
	if err != nil {
		return found{}, err
	}
	return pick(all, cmp.Or(kind, Handoff), ref, matchers)
}

// pick tries each matcher in turn. The workspace's items come first in all.
func pick(all []Item, kind Kind, ref string, matchers []matcher) (found, error) {
	ofKind := keep(all, Filter{Kind: kind}.admits)
	for _, matches := range matchers {
		hits := keep(ofKind, func(item Item) bool { return matches(item, ref) })
		nearest := keep(hits, func(item Item) bool { return item.tier == hits[0].tier })
		if len(nearest) == 0 {
			continue
		}
		if slices.ContainsFunc(nearest, func(item Item) bool { return item.Slug != nearest[0].Slug }) {
			return found{}, ambiguous(ref, nearest)
		}
		// Imported nodes can share a slug, and then no reference tells them apart.
		return found{slices.MinFunc(nearest, listOrder), len(hits) > len(nearest)}, nil
	}
	var known []string
	for _, item := range all {
		if item.Kind == kind {
			known = append(known, item.shortSlug())
		} else if bySlug(item, ref) || byShortSlug(item, ref) {
			return found{}, node.ShowInstead.Errorf(item.ref(), "%w %s: '%s' is a %s", node.ErrUnknown, kind, ref, item.Kind)
		}
	}
	return found{}, node.Unknown(string(kind), ref, known)
}

func ambiguous(ref string, hits []Item) error {
	const named = 5
	var slugs []string
	for _, item := range hits[:min(named, len(hits))] {
		slugs = append(slugs, fmt.Sprintf("%s (%s)", plain.Quote(item.Slug), item.Status))
	}
	if len(hits) > named {
		slugs = append(slugs, "…")
	}
	err := fmt.Errorf("'%s' is ambiguous: it names %s", ref, plain.Count(len(hits), string(hits[0].Kind)))
	return plain.WithHint(err, "give the whole slug: "+strings.Join(slugs, ", "))
}

// nearest returns one of the items that a filter admits, or the zero Item. It
// prefers what is not archived, then this project, this lane and the workspace.
func (s Service) nearest(ctx context.Context, filter Filter) (Item, error) {
	items, err := s.List(ctx, filter)
	if len(items) == 0 {
		return Item{}, err
	}
	project, lane := s.project(""), s.lane("")
	distance := func(item Item) (d int) {
		for _, far := range []bool{item.Status == Archived, !sameName(item.Project, project), !sameName(item.Lane, lane), item.tier != s.Tiers.Workspace} {
			if d *= 2; far {
				d++
			}
		}
		return d
	}
	item := slices.MinFunc(items, func(a, b Item) int { return cmp.Compare(distance(a), distance(b)) })
	if item.tier == s.Tiers.Workspace { // as in find, the global tier's fault does not hide it
		return item, nil
	}
	return item, err
}
