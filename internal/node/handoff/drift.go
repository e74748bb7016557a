package handoff

import (
	"context"
	"time"

	"github.com/base/base/internal/git"
	"github.com/base/base/internal/node/handoff/document"
)

// Drift is how the checkout has moved since a handoff was written.
type Drift struct {
	BranchThen    string   `json:"branch_then"` // "" if it was not recorded
	Branch        string   `json:"branch"`
	BranchChanged bool     `json:"branch_changed"`
	CommitsSince  int      `json:"commits_since"`
	Commits       []string `json:"commits"` // the latest, each as its id and subject
}

// origin is when, and where in the repository, a handoff was written.
type origin struct {
	at time.Time
	git.Position
}

// origin is the item's registration, unless its document says that it is older:
// registering last month's handoff must not make it fresh.
func (i Item) origin(front document.FrontMatter) origin {
	const slack = time.Minute // between writing a document and registering it
	if !front.Timestamp.IsZero() && (i.CreatedAt.IsZero() || i.CreatedAt.Sub(front.Timestamp) > slack) {
		return origin{front.Timestamp, git.Position{Branch: front.Branch, Head: front.Commit}}
	}
	return origin{i.CreatedAt, git.Position{Branch: i.node.Text("branch"), Head: i.node.Text("head")}}
}

// drift returns nil where there is no checkout to compare.
func (s Service) drift(ctx context.Context, item Item, written origin) (*Drift, error) {
	const listed = 10
	repo := git.Find(s.Tiers.Dir)
	if repo == nil {
		return nil, nil
	}
	if item.tier != s.Tiers.Workspace { // it may have been written in any repository
		if has, err := repo.Has(ctx, item.node.Text("head")); err != nil || !has {
			return nil, err
		}
	}
	position := repo.Position(ctx)
	drift := &Drift{BranchThen: written.Branch, Branch: position.Branch, Commits: []string{}}
	drift.BranchChanged = drift.BranchThen != "" && drift.BranchThen != drift.Branch
	commits, total, err := repo.CommitsSince(ctx, written.Head, written.at, listed)
	if err != nil {
		return nil, err
	}
	drift.CommitsSince = total
	for _, commit := range commits {
		drift.Commits = append(drift.Commits, commit.ID+" "+commit.Subject)
	}
	return drift, nil
}
