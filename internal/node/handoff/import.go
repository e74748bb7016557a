package handoff

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/query"
)

// Imported is what an import added.
type Imported struct {
	Project  string   `json:"project"`
	Tier     string   `json:"tier"`
	Handoffs []string `json:"imported"` // slugs
	Present  int      `json:"present"`  // handoffs that were there already
	Rulings  int      `json:"rulings"`
	Opened   string   `json:"opened"`   // the slug left open, or ""
	Archived []string `json:"archived"` // the slugs of those that it replaced
	Skipped  []string `json:"skipped"`  // file names
}

// Import takes in a gzkit folder as a project's history, in one transaction. The
// newest handoff is left open, unless one that was not imported is. Whatever the
// tier has already stays as it is, so a repeat changes nothing.
func (s Service) Import(ctx context.Context, dir, project string) (*Imported, error) {
	template, err := s.newEntry(ctx, Handoff, project, "")
	if err != nil {
		return nil, err
	}
	folder, err := readGzFolder(files.From(s.Tiers.Dir, dir), *template)
	if err != nil {
		return nil, err
	}
	for _, warning := range folder.warnings {
		s.Warn(errors.New(warning))
	}
	node.Scope(s).Redacted(folder.secrets)
	result := &Imported{Tier: template.Tier, Handoffs: []string{}, Archived: []string{}, Skipped: append([]string{}, folder.skipped...)}
	err = s.write(ctx, template.tier, func(t transaction) error {
		open, err := t.place(ctx, template)
		if err != nil {
			return err
		}
		result.Project = template.Project
		if err := t.importDocuments(ctx, folder, result); err != nil {
			return err
		}
		if result.Rulings, err = t.importRulings(ctx, folder); err != nil || len(result.Handoffs) == 0 {
			return err
		}
		return s.openNewest(ctx, t, folder, keep(open, func(item Item) bool { return item.isOpenIn(result.Project) }), result)
	})
	return result, err
}

// openNewest has the folder's newest handoff replace and continue an older one that was imported.
func (s Service) openNewest(ctx context.Context, t transaction, folder *gzFolder, open []Item, result *Imported) error {
	newest := &folder.docs[folder.newest()]
	replaced, err := t.rivals(ctx, newest.Item)
	if err != nil {
		return err
	}
	stays := func(item Item) bool {
		inFolder := slices.ContainsFunc(folder.docs, func(doc entry) bool { return doc.iri() == item.iri() })
		return !inFolder && !item.node.Has("source", "import") || item.created.After(newest.created)
	}
	if newest.exists() || slices.ContainsFunc(replaced, stays) || len(replaced) == 0 && len(open) > 0 {
		if heir := result.Handoffs[len(result.Handoffs)-1]; len(open) > 0 && result.Rulings > 0 {
			if !newest.exists() {
				heir = newest.Slug
			}
			s.Warn(node.NotCarried.Errorf(node.Ref{Name: heir}, "the open handoff does not continue these"))
		}
		return nil
	}
	result.Opened, result.Archived = newest.Slug, slugsOf(replaced)
	for _, old := range replaced {
		edges := query.Bindings{"displaced": old.iri(), "parent": old.iri()}
		if err := cmp.Or(t.archive(ctx, old), t.update(ctx, "link.ru", newest.iri(), edges)); err != nil {
			return err
		}
	}
	return t.open(ctx, newest.Item, t.now)
}

func (t transaction) importDocuments(ctx context.Context, folder *gzFolder, result *Imported) error {
	for i := range folder.docs {
		if err := t.importDocument(ctx, &folder.docs[i], result); err != nil {
			return err
		}
	}
	for i, parents := range folder.parents() {
		for _, p := range parents {
			if err := t.update(ctx, "link.ru", folder.docs[i].iri(), query.Bindings{"parent": folder.docs[p].iri()}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t transaction) importDocument(ctx context.Context, e *entry, result *Imported) error {
	e.Project = result.Project
	holder, taken, err := t.holder(ctx, e.Slug)
	if err != nil {
		return err
	}
	// It is the same handoff even if it has become a fork, or came in from another lane.
	if taken && sameName(holder.Project, e.Project) {
		e.node = holder.node
	} else if err := t.claimSlug(ctx, e, false); err != nil {
		return err
	}
	if e.exists() {
		result.Present++
		return nil
	}
	result.Handoffs = append(result.Handoffs, e.Slug)
	return t.update(ctx, "import.ru", e.iri(), e.bindings())
}

// importRulings returns how many were new. gzkit carries its whole file of
// rulings into every successor, so the newest handoff books them all.
func (t transaction) importRulings(ctx context.Context, folder *gzFolder) (int, error) {
	index, err := t.indexRulings(ctx)
	if err != nil {
		return 0, err
	}
	bySource := map[string][]Ruling{}
	for _, ruling := range folder.rulings {
		if _, err := index.enter(ctx, ruling); err != nil {
			return 0, err
		}
		bySource[ruling.Source] = append(bySource[ruling.Source], ruling)
	}
	newest := folder.newest()
	for i := range folder.docs {
		doc := &folder.docs[i]
		name := filepath.Base(doc.Doc)
		filed := bySource[name]
		if i == newest {
			filed = folder.rulings
		}
		if err := index.add(ctx, doc.iri(), name, slices.Concat(filed, doc.rulings)); err != nil {
			return 0, err
		}
	}
	return index.added, nil
}
