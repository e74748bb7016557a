package git

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/internal/files"
)

// User is git's user.email, with enough about where it came from to tell, without
// running git, that it still holds. It is meant to be cached as JSON.
type User struct {
	Email   string   // in lower case; "" if there is none, or no git
	Sources []string // config files
	State   string
}

// Refreshed returns the user as git knows them in a folder, if a config file has changed since.
func (u User) Refreshed(ctx context.Context, dir string) (fresh User, changed bool) {
	if u.State == stateOf(dir, u.Sources) {
		return u, false
	}
	out, err := (&Repo{Root: dir}).run(ctx, nil, "config", "-z", "--show-origin", "--list")
	if err != nil {
		return u, false
	}
	for fields := records(out); len(fields) >= 2; fields = fields[2:] {
		if path, isFile := strings.CutPrefix(fields[0], "file:"); isFile && !slices.Contains(fresh.Sources, path) {
			fresh.Sources = append(fresh.Sources, path)
		}
		if email, isEmail := strings.CutPrefix(fields[1], "user.email\n"); isEmail {
			fresh.Email = strings.ToLower(strings.TrimSpace(strings.ToValidUTF8(email, "")))
		}
	}
	fresh.State = stateOf(dir, fresh.Sources)
	return fresh, true
}

// stateOf also covers the files that git would read if they existed, and the variables that steer it.
func stateOf(dir string, sources []string) string {
	sum := sha256.New()
	sources = slices.Clone(sources)
	for _, variable := range slices.Sorted(slices.Values(environment())) {
		switch name, value, _ := strings.Cut(variable, "="); {
		case name == "HOME" || name == "USERPROFILE":
			sources = append(sources, filepath.Join(value, ".gitconfig"), filepath.Join(value, ".config", "git", "config"))
		case name == "XDG_CONFIG_HOME":
			sources = append(sources, filepath.Join(value, "git", "config"))
		case strings.HasPrefix(name, "GIT_CONFIG"):
			sources = append(sources, value)
		}
	}
	if repo := Find(dir); repo != nil {
		dir, sources = repo.Root, append(sources, repo.ConfigFile())
	}
	for _, path := range sources {
		_, _ = fmt.Fprintln(sum, path) // a hash never fails to write
		if info, err := os.Stat(files.From(dir, path)); err == nil {
			_, _ = fmt.Fprintln(sum, info.Size(), info.ModTime().UnixNano())
		}
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// ConfigFile returns the path of the repository's own config.
func (r *Repo) ConfigFile() string { return r.File("config") }

// File returns the path of a file in git's own folder, which no clone brings and no clean removes.
func (r *Repo) File(name string) string { return filepath.Join(r.commonDir, name) }
