package handoff

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/plain"
	"github.com/base/base/internal/textfile"
	"github.com/base/base/internal/tiers"
)

// Shown is an item with its document.
type Shown struct {
	Item
	Text     string   `json:"text"`
	Stored   bool     `json:"stored"` // Text is the stored copy, as the file could not be read
	Warnings []string `json:"warnings,omitempty"`
}

// Show returns the document of the item that ref names: by slug, by document, or
// by project if that has one open.
func (s Service) Show(ctx context.Context, kind Kind, ref string) (*Shown, error) {
	target, err := s.find(ctx, kind, ref, s.refMatchers()...)
	if err != nil {
		return nil, err
	}
	return s.show(ctx, target)
}

func (s Service) show(ctx context.Context, target found) (*Shown, error) {
	shown := &Shown{Item: target.Item, Warnings: target.warnings()}
	text, fileErr := target.readFile()
	if fileErr == nil {
		shown.Text = text
		return shown, nil
	}
	err := s.view(ctx, target.tier, func(t transaction) error {
		item, err := t.reread(ctx, target.Item)
		if err == nil {
			shown.Text, shown.Stored = item.node.Text("documentText"), true
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if shown.Text == "" {
		return nil, plain.WithHint(fmt.Errorf("%w, and no copy of it is stored", fileErr), "put the file back, or "+target.Command("archive"))
	}
	shown.Warnings = append(shown.Warnings, fileErr.Error()+"; this is the copy stored when it was registered")
	return shown, nil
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
