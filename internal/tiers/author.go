package tiers

import (
	"context"
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/ops"
)

const authorFile = "author"

// keptCaches hold no item's text.
var keptCaches = []string{"sessions", authorFile}

func (t *Tier) cache() files.Cache { return files.CacheIn(t.Dir()) }

// Author returns git's user.email for the tier, in lower case, or "". It runs git
// only when git's config has changed since the last call.
func (t *Tier) Author(ctx context.Context) string {
	dir := t.root
	if !files.IsDir(dir) {
		dir = filepath.Dir(dir) // the global tier, before its first write
	}
	user := t.user()
	if fresh, changed := user.Refreshed(ctx, dir); changed {
		user = &fresh
		t.lastUser.Store(user)
		if record, err := json.Marshal(user); err == nil {
			_ = t.cache().Write(authorFile, record) // without it, git is asked again
		}
	}
	return user.Email
}

// RecheckAuthor is [Tier.Author] for a read, which has no need of one where nothing has been written.
func (t *Tier) RecheckAuthor(ctx context.Context) {
	if graph.Exists(t.StoreDir()) {
		t.Author(ctx)
	}
}

// LastAuthor is what [Tier.Author] last returned, in any process. It never runs git.
func (t *Tier) LastAuthor() string { return t.user().Email }

// IsTeammates reports whether an item is by someone other than [Tier.LastAuthor].
// One with no author is the user's, and so is one made here if the user has no email.
func (t *Tier) IsTeammates(n ops.Node) bool {
	author := n.Text("author")
	if author == "" {
		return false
	}
	user := t.LastAuthor()
	return !strings.EqualFold(author, user) && (user != "" || n.Text(item.Received) != "")
}

func (t *Tier) user() *git.User {
	user := t.lastUser.Load()
	if user == nil {
		user = new(git.User)
		_ = json.Unmarshal(t.cache().Read(authorFile, 64<<10), user) // the zero value is out of date
		t.lastUser.Store(user)
	}
	return user
}
