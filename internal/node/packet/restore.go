package packet

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
)

// claimPatience bounds a starting session's wait for the write lock.
const claimPatience = 2 * time.Second

// quotedChars bounds a stored path or an error within an explanation.
const quotedChars = 400

// Restores reports whether a session that starts for this reason gets the
// packet. A compaction would use it up in the very session that is to be cleared.
func Restores(source string) bool {
	switchedOff := os.Getenv("BASE_RESTORE") == "0" || os.Getenv("SD_HANDOFF_RESTORE") == "0"
	return !switchedOff && (source == "startup" || source == "clear")
}

// Restore consumes the pending packet and returns its text for a new session.
// A packet that does not belong here, or cannot be claimed, stays pending and the
// text says why. With no packet, or when a rival wins it, the text is "".
func (s Service) Restore(ctx context.Context) (string, error) {
	state, err := s.Look(ctx)
	p := state.Pending
	if p == nil {
		return "", err
	}
	if obstacle := s.Obstacle(ctx, p); obstacle != "" {
		return p.withheld(s.Now, obstacle, "`base packet show` prints and consumes it."), nil
	}
	warning := s.remoteWarning(ctx, p)
	patient, cancel := context.WithTimeout(ctx, claimPatience)
	defer cancel()
	won, err := s.claim(patient, p)
	if won {
		return p.delivered(s.Now, warning), nil
	}
	if err != nil {
		if state, _ := s.Look(ctx); state.Pending != nil { // or it was a rival that held the lock
			return p.withheld(s.Now, "it could not be marked as consumed: "+quoted(err.Error()), "`base packet status` prints it."), nil
		}
	}
	return "", nil
}

// Preview is the pending packet, or nil, with its text for base brief. It changes nothing.
func (s Service) Preview(ctx context.Context) (*Fields, string, error) {
	state, err := s.Look(ctx)
	p := state.Pending
	if p == nil {
		return nil, "", err
	}
	fate := "The next session to start here receives it."
	if obstacle := s.Obstacle(ctx, p); obstacle != "" {
		fate = "No session will receive it, because " + obstacle + ". `base packet show` consumes it."
	}
	return p.Fields(), p.pending(s.Now) + ". " + fate + "\n" + p.body(""), nil
}

// Obstacle says why a packet is not for a session here, or returns "".
func (s Service) Obstacle(ctx context.Context, p *Packet) string {
	root, repo := s.root()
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
			return fmt.Sprintf("its head, %s, could not be looked up: %s", p.shortHead(), quoted(err.Error()))
		}
		if known {
			return ""
		}
	}
	return fmt.Sprintf("its head, %s, is not a commit in this repository", p.shortHead())
}

func (s Service) remoteWarning(ctx context.Context, p *Packet) string {
	_, repo := s.root()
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
