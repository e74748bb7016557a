package mirror

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/textfile"
	"github.com/base/base/internal/tiers"
)

// maxFile is far above any handoff that a person would read.
const maxFile = 16 << 20

// file is a mirror on disk.
type file struct {
	Follower
	target string // what a write reaches

	exists   bool
	text     string
	encoding textfile.Encoding

	overwrites string // someone else's section that the new text replaces, if any
}

// fileAt refuses a path that leads out of the checkout or into its machinery,
// since a link or the graph may be a stranger's.
func fileAt(checkout, path string) (*file, error) {
	path = files.From(checkout, filepath.FromSlash(path))
	target, err := files.Inside(checkout, path)
	if err != nil {
		return nil, node.BadFile.Errorf(node.Ref{Kind: "mirror"}, "%w", err)
	}
	reached, _ := files.Within(checkout, target)
	if tiers.IsMachinery(reached) {
		return nil, fmt.Errorf("%s leads to %s, which is no place for a mirror", path, target)
	}
	name, ok := files.Within(checkout, path)
	if !ok { // it was named through a link to the checkout
		name = reached
	}
	return &file{Follower: Follower{checkout, filepath.ToSlash(name)}, target: target}, nil
}

func (f Follower) path() string { return filepath.Join(f.checkout, filepath.FromSlash(f.name)) }

func (f *file) read() error {
	data, err := files.Read(f.target, maxFile)
	if f.exists = !errors.Is(err, fs.ErrNotExist); !f.exists {
		f.text = newFile
		return nil
	} else if err != nil {
		return err
	}
	text, encoding, err := textfile.DecodeToEdit(data)
	if err != nil {
		return fmt.Errorf("%s: %w", f.name, err)
	}
	f.text, f.encoding = string(text), encoding
	return nil
}

// withContent returns the file's text as it should be.
func (f *file) withContent(c content) (string, error) {
	text, err := c.apply(f.text)
	if err != nil {
		return "", fmt.Errorf("%s: %w", f.name, err)
	}
	f.overwrites = c.overwrites(f.text)
	return text, nil
}

func (f *file) holds(text string) bool { return f.exists && f.text == text }

// write leaves a file alone that already holds the text. Before it replaces a
// section that someone else wrote, it sets the whole file aside.
func (f *file) write(set *tiers.Set, text string) error {
	if f.holds(text) {
		return nil
	}
	if f.overwrites != "" {
		kept, err := set.Workspace.SetAside("mirror", f.name, f.encoding.Encode([]byte(f.text)))
		if err != nil {
			return fmt.Errorf("cannot keep a copy of %s: %w", f.name, err)
		}
		set.Notice("%s had a %s section that base did not write; the file as it was is in %s", f.name, f.overwrites, kept)
	}
	return files.Write(f.target, f.encoding.Encode([]byte(text)), 0o666)
}
