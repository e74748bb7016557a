package mirror

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/internal/git"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/text/plain"
)

const (
	maxInPlay = 5
	topPaths  = 5
)

// Compaction is what a session wants to find again after its context is compacted.
type Compaction struct {
	InPlay       []string // at most five, each a path and perhaps a reason
	Decisions    []string
	NextBoundary string
}

// snapshot is a Compaction with what git said at the time.
type snapshot struct {
	Compaction
	uncommitted string
}

func (c Compaction) take(ctx context.Context, f *file) (*snapshot, error) {
	if len(c.InPlay) > maxInPlay {
		return nil, node.TooManyInPlay.Errorf(node.Ref{}, "%d files are in play, and the section holds at most %d", len(c.InPlay), maxInPlay)
	}
	repo := git.Find(f.checkout)
	if repo == nil {
		return &snapshot{c, "Unknown: this is not a git checkout."}, nil
	}
	uncommitted, err := describeUncommitted(ctx, repo, f)
	if err != nil { // the session's words matter more, and are about to be lost
		uncommitted = "Unknown: " + plain.Markdown(err.Error())
	}
	return &snapshot{c, uncommitted}, ctx.Err()
}

// describeUncommitted leaves out the mirror, or writing it would change the answer.
func describeUncommitted(ctx context.Context, repo *git.Repo, f *file) (string, error) {
	changed, err := repo.Changed(ctx)
	if err != nil {
		return "", err
	}
	untracked, err := repo.Untracked(ctx)
	if err != nil {
		return "", err
	}
	var modified, added []string
	for _, path := range changed {
		_, isNew := slices.BinarySearch(untracked, path)
		switch {
		case f.isAllOf(filepath.Join(repo.Root, path)):
		case isNew:
			added = append(added, code(path))
		default:
			modified = append(modified, code(path))
		}
	}
	text := fmt.Sprintf("%d files modified, %d untracked", len(modified), len(added))
	if paths := append(modified, added...); len(paths) > 0 {
		text += "\nTop paths: " + strings.Join(paths[:min(len(paths), topPaths)], ", ")
	}
	return text, nil
}

// isAllOf reports whether path is the file, or a folder that holds nothing else.
func (f *file) isAllOf(path string) bool {
	if path == f.path() || path == f.target {
		return true
	}
	if !strings.HasPrefix(f.target, path+string(filepath.Separator)) {
		return false
	}
	entries, err := os.ReadDir(path)
	return err == nil && len(entries) == 1 && f.isAllOf(filepath.Join(path, entries[0].Name()))
}

func (s *snapshot) render(ledger *task.Ledger) string {
	var active, inPlay, decisions []string
	for i, t := range ledger.Tasks {
		if t.Status == task.InProgress {
			active = append(active, fmt.Sprintf("Step %d (%s): %s", cmp.Or(t.Number, i+1), plain.Markdown(t.Slug), plain.Markdown(t.Name)))
		}
	}
	for _, text := range s.InPlay {
		if text = plain.Markdown(text); text != "" {
			inPlay = append(inPlay, fmt.Sprintf("%d. %s", len(inPlay)+1, text))
		}
	}
	for _, text := range s.Decisions {
		if text = plain.Markdown(text); text != "" {
			decisions = append(decisions, "- "+text)
		}
	}
	return subsections([]subsection{
		{"Active plan", code(ledger.Plan.Path)},
		{"Active step", linesOrNone(active)},
		{"Files in play (compaction priority)", linesOrNone(inPlay)},
		{"Uncommitted work", s.uncommitted},
		{"Decisions this session", linesOrNone(decisions)},
		{"Next boundary", cmp.Or(plain.Markdown(s.NextBoundary), none)},
	})
}
