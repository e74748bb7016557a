package handoff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

// stampLayout starts the name of an authored document, and so its slug.
const stampLayout = "20060102T150405Z-"

func isStamped(name string) bool {
	_, err := time.Parse(stampLayout, name[:min(len(name), len(stampLayout))])
	return err == nil && len(name) > len(stampLayout)
}

// ShortSlug is the slug without such a stamp.
func (i Item) ShortSlug() string {
	if isStamped(i.Slug) {
		return i.Slug[len(stampLayout):]
	}
	return i.Slug
}

// matcher is one way in which a user may name an item.
type matcher func(item Item, ref string) bool

func bySlug(item Item, ref string) bool      { return node.SameSlug(item.Slug, ref) }
func byShortSlug(item Item, ref string) bool { return node.SameSlug(item.ShortSlug(), ref) }

// byListedSlug takes a slug as lists print it, with its white space tidied.
func byListedSlug(item Item, ref string) bool {
	return plain.Line(item.Slug) == ref || plain.Line(item.ShortSlug()) == ref
}

// byFileName takes a document's name in any folder, since documents are copied about.
func byFileName(item Item, ref string) bool {
	return item.Doc != "" && filepath.Base(item.Doc) == filepath.Base(ref)
}

func byProject(item Item, ref string) bool {
	return item.Status != Archived && sameName(item.Project, ref)
}

func (s Service) byPath(item Item, ref string) bool { return slices.Contains(s.paths(ref), item.Doc) }

// paths is where a reference may lead: from the working folder, or as the brief gives it.
func (s Service) paths(ref string) []string {
	paths := []string{files.From(s.Tiers.Dir, ref)}
	if s.Tiers.Workspace != nil && !files.IsRegular(paths[0]) {
		paths = append(paths, files.From(s.Tiers.Checkout, ref), files.From(s.Tiers.Workspace.Root(), ref))
	}
	return slices.Compact(paths)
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

// find resolves a reference over the tiers that are read. It asks the indexes
// first, and reads more only on a miss, so that a long history costs nothing.
func (s Service) find(ctx context.Context, kind Kind, ref string, matchers ...matcher) (f found, err error) {
	indexed := func(ctx context.Context, tier *tiers.Tier, tx *graph.Tx) ([]Item, error) {
		return transaction{tier, tx, s.Now()}.named(ctx, ref, s.paths(ref))
	}
	for _, read := range []node.Reader[Item]{indexed, s.reader("unarchived.rq"), s.reader("all.rq")} {
		var items []Item
		items, err = node.Search(ctx, s.Tiers.Reading(s.Global), read, func(item Item) bool {
			return slices.ContainsFunc(matchers, func(matches matcher) bool { return matches(item, ref) })
		})
		if err == nil {
			f, err = pick(items, cmp.Or(kind, Handoff), ref, matchers)
		}
		if err == nil || errors.Is(err, errAmbiguous) {
			break
		}
	}
	return f, err
}

// named returns the items that have a slug, a short slug or one of some documents.
func (t transaction) named(ctx context.Context, ref string, paths []string) ([]Item, error) {
	item, found, err := t.holder(ctx, ref)
	if found || err != nil {
		return []Item{item}, err
	}
	var items []Item
	for _, path := range paths {
		more, err := t.items(ctx, "named.rq", query.Bindings{"ref": rdf.String(plain.Name(plain.Valid(ref))), "doc": rdf.String(plain.Valid(t.tier.Relative(path)))})
		if err != nil {
			return nil, err
		}
		items = append(items, keep(more, func(item Item) bool { return !slices.Contains(slugsOf(items), item.Slug) })...)
	}
	return items, nil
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
			known = append(known, item.ShortSlug())
		} else if bySlug(item, ref) || byShortSlug(item, ref) {
			return found{}, node.ShowInstead.Errorf(item.ref(), "%w %s: '%s' is a %s", node.ErrUnknown, kind, ref, item.Kind)
		}
	}
	return found{}, node.Unknown(string(kind), ref, known)
}

var errAmbiguous = errors.New("is ambiguous")

func ambiguous(ref string, hits []Item) error {
	const named = 5
	var slugs []string
	for _, item := range hits[:min(named, len(hits))] {
		slugs = append(slugs, fmt.Sprintf("%s (%s)", plain.Quote(item.Slug), item.Status))
	}
	if len(hits) > named {
		slugs = append(slugs, "…")
	}
	err := fmt.Errorf("'%s' %w: it names %s", ref, errAmbiguous, plain.Count(len(hits), string(hits[0].Kind)))
	return plain.WithHint(err, "give the whole slug: "+strings.Join(slugs, ", "))
}

// nearest returns one of the items that a filter admits, and how near it is. It
// prefers what is not archived, then the nearest, then the workspace's.
func (s Service) nearest(ctx context.Context, filter Filter) (best Item, nearness Nearness, err error) {
	for _, tier := range s.Tiers.Reading(s.Global) {
		tier.RecheckAuthor(ctx)
	}
	items, err := s.List(ctx, filter)
	for _, tier := range s.Tiers.Reading(s.Global) {
		ours := keep(items, func(item Item) bool { return item.tier == tier })
		here := s.locate(filter.Project, "").In(tier, keep(ours, func(item Item) bool { return item.Status != Archived }))
		for _, item := range ours {
			near := here.Nearness(ctx, item)
			if best.node == nil || near < nearness && (item.Status != Archived || best.Status == Archived) || item.Status != Archived && best.Status == Archived {
				best, nearness = item, near
			}
		}
	}
	if best.tier == s.Tiers.Workspace && best.node != nil { // as in find, the global tier's fault does not hide it
		err = nil
	}
	return best, nearness, err
}
