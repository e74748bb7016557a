package handoff

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/node/handoff/document"
	"github.com/base/base/internal/text/textfile"
)

// Verdict is what the gate says of one file.
type Verdict struct {
	Path       string   `json:"path"`
	Valid      bool     `json:"valid"`
	Violations []string `json:"violations"`
}

// Validate runs the gate on files. One that cannot be read is invalid.
func (s Service) Validate(ctx context.Context, paths []string, withEvidence bool) []Verdict {
	var known func(string) bool
	if withEvidence {
		known = s.evidence(ctx)
	}
	verdicts := make([]Verdict, len(paths))
	for i, path := range paths {
		violations := []string{}
		if text, err := textfile.Read(files.From(s.Tiers.Dir, path), documentLimit); err != nil {
			violations = append(violations, "Unreadable: "+err.Error())
		} else {
			violations = append(violations, document.Check(text, known)...)
		}
		verdicts[i] = Verdict{path, len(violations) == 0, violations}
	}
	return verdicts
}

// evidence returns the test of whether the next session can find a cited path,
// from the working folder, the workspace's root or the checkout's. Git decides
// where it can, and the disk elsewhere.
func (s Service) evidence(ctx context.Context) func(path string) bool {
	roots := []string{s.Tiers.Dir}
	if s.Tiers.Checkout != "" {
		roots = append(roots, s.Tiers.Checkout)
	}
	repo := git.Find(s.Tiers.Dir)
	if repo != nil {
		roots = append(roots, repo.Root)
	}
	roots = slices.Compact(roots)
	return func(cited string) bool {
		isPath := slices.ContainsFunc(roots, func(root string) bool {
			path := files.From(root, filepath.FromSlash(cited))
			if repo != nil && !s.isAuthored(path) {
				if known, err := repo.Knows(ctx, path); err == nil {
					return known
				}
			}
			return onDisk(path)
		})
		return isPath || repo != nil && repo.HasBranch(ctx, cited)
	}
}

// isAuthored reports whether a path is among the documents that base writes, which
// the store keeps whether or not git does.
func (s Service) isAuthored(path string) bool {
	if s.Tiers.Workspace == nil || !isStamped(filepath.Base(path)) {
		return false
	}
	dir, err := s.Tiers.Workspace.HandoffDir()
	return err == nil && filepath.Dir(path) == dir
}

func onDisk(path string) bool {
	if _, err := os.Lstat(path); err == nil {
		return true
	}
	matches, err := filepath.Glob(path)
	return err == nil && len(matches) > 0
}
