package node

import (
	"cmp"
	"fmt"
	"time"

	"github.com/base/base/internal/git"
	"github.com/base/base/internal/session"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
	"github.com/base/base/internal/tiers"
)

// Scope is who runs a verb, where and when. A node package with verbs that take
// several steps defines its Service as one.
type Scope struct {
	Tiers       *tiers.Set
	Global      bool   // write to the global tier, and read no other
	Lane, Agent string // the caller's own; either may be ""
	// Session returns the calling session, or nil. It may itself be nil.
	Session func() *session.Record
	// Now is read once the write lock is held, so that times follow the order of commits.
	Now func() time.Time
	// Warn hears what does not stop the verb.
	Warn func(error)
}

// SessionID returns the calling session's id, or "".
func (s Scope) SessionID() string {
	if s.Session == nil {
		return ""
	}
	return cmp.Or(s.Session(), &session.Record{}).ID
}

// Redact puts a mark in place of each secret in some texts, and says so.
func (s Scope) Redact(texts ...*string) {
	total := 0
	for _, text := range texts {
		var count int
		*text, count = secret.Redact(*text)
		total += count
	}
	s.Redacted(total)
}

// Redacted says how many secrets were not stored.
func (s Scope) Redacted(count int) {
	if count > 0 {
		s.Warn(fmt.Errorf("%s is stored in place of %s", secret.Mark, plain.Count(count, "likely secret")))
	}
}

// Root is the top of the git worktree, or outside git that of the workspace, or
// else the folder itself. The repository is nil outside git.
func (s Scope) Root() (string, *git.Repo) {
	if repo := git.Find(s.Tiers.Dir); repo != nil {
		return repo.Root, repo
	}
	if s.Tiers.Workspace != nil {
		return s.Tiers.Workspace.Root(), nil
	}
	return s.Tiers.Dir, nil
}
