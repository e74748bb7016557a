package handoff

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/textfile"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

// Shown is an item with its document.
type Shown struct {
	Item
	Text   string `json:"text"`
	Stored bool   `json:"stored"` // Text is the copy stored when it was registered, not the file
}

// Show returns the document of the item that ref names: by slug, by document, or
// by project if that has one open.
func (s Service) Show(ctx context.Context, kind Kind, ref string) (*Shown, error) {
	target, err := s.findToRead(ctx, kind, ref)
	if err != nil {
		return nil, err
	}
	return s.show(ctx, target)
}

// ShowStored is [Service.Show] of the text as it was registered.
func (s Service) ShowStored(ctx context.Context, kind Kind, ref string) (*Shown, error) {
	target, err := s.findToRead(ctx, kind, ref)
	if err != nil {
		return nil, err
	}
	stored, err := s.storedText(ctx, target)
	if err == nil && stored == "" {
		err = node.ShowInstead.Errorf(target.ref(), "no copy of '%s' is stored", target.Slug)
	}
	return &Shown{Item: target, Text: stored, Stored: true}, err
}

// show prefers the file, unless it is gone or has become another item's document.
func (s Service) show(ctx context.Context, target Item) (*Shown, error) {
	shown := &Shown{Item: target}
	text, fileErr := target.readFile()
	if fileErr == nil {
		other, err := s.rewrittenFor(ctx, target, text)
		if err != nil {
			return nil, err
		}
		if other == "" {
			shown.Text = text
			return shown, nil
		}
		fileErr = fmt.Errorf("%s has since been rewritten for '%s'", target.Doc, other)
	}
	stored, err := s.storedText(ctx, target)
	if err != nil {
		return nil, err
	}
	if stored == "" {
		return nil, node.TextLost.Errorf(target.ref(), "%w, and no copy of it is stored", fileErr)
	}
	shown.Text, shown.Stored = stored, true
	s.Warn(fmt.Errorf("%w; this is the copy stored when it was registered", fileErr))
	return shown, nil
}

func (s Service) storedText(ctx context.Context, item Item) (text string, err error) {
	err = s.view(ctx, item.tier, func(t transaction) error {
		if item, err = t.reread(ctx, item); err == nil {
			text = item.node.Text("documentText")
		}
		return err
	})
	return text, err
}

// rewrittenFor returns the slug of a later item that was registered from the same
// file as it now reads, or "".
func (s Service) rewrittenFor(ctx context.Context, item Item, fileText string) (slug string, err error) {
	err = s.view(ctx, item.tier, func(t transaction) error {
		rows, err := statements.Select(ctx, "rewritten.rq", query.Bindings{"item": item.iri(), "text": rdf.String(fileText)}, t.tx)
		if len(rows) > 0 {
			slug = node.Slug(string(Handoff), rows[0].Get("other"))
		}
		return err
	})
	return slug, err
}

// readFile returns the document as it is on disk now.
func (i Item) readFile() (string, error) {
	if i.Doc == "" {
		return "", errors.New("it names no document")
	}
	if !i.mayRead() {
		return "", fmt.Errorf("%s is outside the workspace and not named like a document", i.Doc)
	}
	text, err := textfile.Read(i.Doc, documentLimit)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the document %s is missing", i.Doc)
	case strings.ContainsRune(text, 0):
		return "", fmt.Errorf("%s is not text", i.Doc)
	case errors.Is(err, textfile.ErrNotText):
		return text, nil
	}
	return text, err
}

// mayRead keeps a stranger's graph from having an agent print, say, a private
// key. People do keep their documents elsewhere, so those are let through.
func (i Item) mayRead() bool {
	if _, err := i.tier.Inside(i.Doc); err == nil || i.Tier == tiers.GlobalName {
		return true
	}
	real, err := files.Resolve(i.Doc)
	extensions := []string{".md", ".markdown", ".mdx", ".txt", ".rst", ".org", ".adoc"}
	return err == nil && slices.Contains(extensions, strings.ToLower(filepath.Ext(real)))
}
