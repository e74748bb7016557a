package packet

import (
	"context"
	"fmt"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
)

// quotedChars bounds a stored path or an error within an explanation.
const quotedChars = 400

// Obstacle says why a packet is not for a session here, or returns "".
func (s Service) Obstacle(ctx context.Context, p *Packet) string {
	root, repo := node.Scope(s).Root()
	switch {
	case p.Root == plain.Valid(root):
	case !files.IsDir(p.Root):
		return fmt.Sprintf("its root, %s, is no longer a folder", quoted(p.Root))
	default:
		return fmt.Sprintf("it was written for another root, %s", quoted(p.Root))
	}
	if p.Head == "" || repo != nil && repo.Position(ctx).Head == p.Head {
		return ""
	}
	if repo != nil {
		known, err := repo.Has(ctx, p.Head)
		if err != nil {
			return fmt.Sprintf("its head, %s, could not be looked up: %s", p.ShortHead(), quoted(err.Error()))
		}
		if known {
			return ""
		}
	}
	return fmt.Sprintf("its head, %s, is not a commit in this repository", p.ShortHead())
}

// RemoteChange says how the checkout's remote differs from the packet's, or returns "".
func (s Service) RemoteChange(ctx context.Context, p *Packet) string {
	_, repo := node.Scope(s).Root()
	if repo == nil || p.Remote == "" {
		return ""
	}
	remote, err := repo.Remote(ctx)
	if err != nil || plain.Valid(remote) == p.Remote {
		return ""
	}
	if remote == "" {
		remote = "unset"
	}
	return fmt.Sprintf("the remote was %s when this was written, and is now %s.", quoted(p.Remote), quoted(remote))
}

func quoted(text string) string { return plain.Excerpt(text, quotedChars) }
