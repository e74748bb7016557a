package handoff

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/handoff/document"
	"github.com/base/base/internal/session"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
	"github.com/base/base/internal/tiers"
)

// Drift is how the checkout has moved since a handoff was written.
type Drift struct {
	BranchThen    string   `json:"branch_then"` // "" if it was not recorded
	Branch        string   `json:"branch"`
	BranchChanged bool     `json:"branch_changed"`
	CommitsSince  int      `json:"commits_since"`
	Commits       []string `json:"commits"` // the latest, each as its id and subject
	// MissingCommit is the one that it was written at on another machine, if this repository lacks it.
	MissingCommit string `json:"missing_commit,omitempty"`
	// These are looked for only once something else has happened.
	Uncommitted      []string `json:"uncommitted,omitempty"` // the first few
	UncommittedCount int      `json:"uncommitted_count,omitempty"`
}

// Origin is when, and where in the repository, a handoff was written.
type Origin struct {
	At time.Time
	git.Position
	Anywhere bool // it may have been in another repository
	Received bool // it was on another machine
}

// origin is the item's registration, unless its document says that it is older:
// registering last month's handoff must not make it fresh.
func (i Item) origin(front document.FrontMatter) Origin {
	const slack = time.Minute // between writing a document and registering it
	o := Origin{i.created, git.Position{Branch: i.Branch, Head: i.Head}, i.Tier == tiers.GlobalName, i.Received}
	if !front.Timestamp.IsZero() && (i.CreatedAt.IsZero() || i.CreatedAt.Sub(front.Timestamp) > slack) {
		o.At, o.Position = front.Timestamp, git.Position{Branch: front.Branch, Head: front.Commit}
	}
	return o
}

// HasMoved reports whether the checkout's head is another than it was. It only reads files.
func (o Origin) HasMoved(ctx context.Context, set *tiers.Set) bool {
	repo := git.Find(set.Dir)
	return repo != nil && o.Head != "" && !strings.HasPrefix(repo.Position(ctx).Head, o.Head)
}

// Drift asks git. It returns nil where there is no checkout to compare.
func (o Origin) Drift(ctx context.Context, set *tiers.Set, withUncommitted bool) (*Drift, error) {
	const commits, paths = 10, 30
	repo := git.Find(set.Dir)
	if repo == nil {
		return nil, nil
	}
	drift := &Drift{BranchThen: o.Branch, Branch: repo.Position(ctx).Branch, Commits: []string{}}
	if o.Anywhere || o.Received {
		if has, err := repo.Has(ctx, o.Head); err != nil || !has && o.Anywhere {
			return nil, err
		} else if !has {
			drift.MissingCommit = plain.Excerpt(o.Head, 64)
		}
	}
	drift.BranchChanged = drift.BranchThen != "" && drift.BranchThen != drift.Branch
	newest, total, err := repo.CommitsSince(ctx, o.Head, o.At, commits)
	if err != nil {
		return nil, err
	}
	drift.CommitsSince = total
	for _, commit := range newest {
		drift.Commits = append(drift.Commits, commit.ID+" "+plain.Clip(secret.Hide(commit.Subject), 200))
	}
	if !withUncommitted && total == 0 {
		return drift, nil
	}
	changed, err := repo.Changed(ctx)
	changed = slices.DeleteFunc(changed, func(path string) bool { return files.Under(".base", path) })
	drift.Uncommitted, drift.UncommittedCount = changed[:min(paths, len(changed))], len(changed)
	return drift, err
}

// LastSession returns the latest session, other than self, to have worked in this
// checkout since a time, or nil. It prefers one that is over, whose work is now nobody's.
func LastSession(set *tiers.Set, records []*session.Record, since time.Time, self string) (last *session.Record) {
	checkout, _ := node.Scope{Tiers: set}.Root()
	for _, r := range records {
		if r.ID == self || r.Checkout != checkout || !r.WorkedSince(since) {
			continue
		}
		if last == nil || last.Live() && !r.Live() || last.Live() == r.Live() && !r.LastSeenAt.Before(last.LastSeenAt) {
			last = r
		}
	}
	return last
}
