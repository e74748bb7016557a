package handoff

import (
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
	Opened   string   `json:"opened"`  // the slug left open, or ""
	Skipped  []string `json:"skipped"` // file names
}

// Import takes in a gzkit folder as a project's history, in one transaction. The
// newest handoff is left open if the project has none open. Whatever the tier
// has already stays as it is, so a repeat changes nothing.
func (s Service) Import(ctx context.Context, dir, project string) (*Imported, error) {
	template, err := s.newEntry(ctx, Handoff, project, "")
	if err != nil {
		return nil, err
	}
	folder, err := readGzFolder(files.From(s.Tiers.Dir, dir), *template)
	if err != nil {
		return nil, err
	}
	result := &Imported{
		Project: template.Project, Tier: template.Tier, Handoffs: []string{},
		Skipped: append([]string{}, folder.skipped...),
	}
	for _, warning := range folder.warnings {
		s.Warn(errors.New(warning))
	}
	err = s.write(ctx, template.tier, func(t transaction) error {
		before, err := t.items(ctx, "unarchived.rq", nil)
		if err != nil {
			return err
		}
		if err := t.importDocuments(ctx, folder, result); err != nil {
			return err
		}
		if result.Rulings, err = t.importRulings(ctx, folder); err != nil {
			return err
		}
		newest := folder.newest()
		hasOpen := slices.ContainsFunc(before, func(item Item) bool { return item.isOpenIn(template.Project) })
		if hasOpen && result.Rulings > 0 && len(result.Handoffs) > 0 {
			heir := result.Handoffs[len(result.Handoffs)-1]
			if newest >= 0 && !folder.docs[newest].exists() {
				heir = folder.docs[newest].Slug
			}
			s.Warn(node.NotCarried.Errorf(node.Ref{Name: heir}, "the open handoff does not continue these"))
		}
		if newest < 0 || folder.docs[newest].exists() || hasOpen {
			return nil
		}
		result.Opened = folder.docs[newest].Slug
		return t.open(ctx, folder.docs[newest].Item, t.now)
	})
	return result, err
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
