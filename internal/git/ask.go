package git

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/base/base/internal/files"
)

// Changed lists the staged, unstaged and untracked paths, sorted and relative
// to the root. A rename gives its destination; an untracked folder is one entry.
func (r *Repo) Changed(ctx context.Context) ([]string, error) {
	settings, err := r.withoutFilters(ctx)
	if err != nil {
		return nil, err
	}
	// Looking inside a submodule would run git there, under another config.
	out, err := r.run(ctx, settings, "status", "--porcelain=v1", "-z", "--untracked-files=normal", "--ignore-submodules=dirty")
	if err != nil {
		return nil, err
	}
	var paths []string
	entries := records(out)
	for i := 0; i < len(entries); i++ {
		status, path := entries[i][:len("XY ")], entries[i][len("XY "):]
		paths = append(paths, path)
		if strings.ContainsAny(status, "RC") {
			i++ // the source of the rename or copy
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// Untracked lists, sorted, those paths of [Repo.Changed] that are not in the index.
func (r *Repo) Untracked(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, nil, "ls-files", "-z", "--others", "--exclude-standard", "--directory", "--no-empty-directory")
	return slices.Sorted(slices.Values(records(out))), err
}

// Has reports whether the repository holds a commit with that id.
func (r *Repo) Has(ctx context.Context, id string) (bool, error) {
	if !isObjectID(id) {
		return false, nil
	}
	_, err := r.line(ctx, "rev-parse", "--quiet", "--verify", id+"^{commit}")
	if errors.Is(err, errNo) {
		return false, nil
	}
	return err == nil, err
}

// HasBranch reports whether git can tell that there is a local branch of that name.
func (r *Repo) HasBranch(ctx context.Context, name string) bool {
	_, err := r.line(ctx, "show-ref", "--verify", "--quiet", "refs/heads/"+name)
	return err == nil
}

// Commit is a commit's short id and subject.
type Commit struct{ ID, Subject string }

// CommitsSince returns the newest limit commits that the head has gained, and
// how many there are in all. It counts from the commit id if the repository has
// it, and otherwise from the time.
func (r *Repo) CommitsSince(ctx context.Context, id string, since time.Time, limit int) (newest []Commit, total int, err error) {
	if r.Position(ctx).Head == "" { // there is no commit yet, unless git could not tell
		if _, err := r.line(ctx, "rev-parse", "--quiet", "--verify", "HEAD"); !errors.Is(err, errNo) {
			return nil, 0, err
		}
		return nil, 0, nil
	}
	known, err := r.Has(ctx, id)
	if err != nil {
		return nil, 0, err
	}
	start := "--max-age=" + strconv.FormatInt(max(since.Unix()+1, 0), 10)
	if known {
		start = "^" + id
	}
	count, err := r.line(ctx, "rev-list", "--count", start, "HEAD", "--")
	if err != nil {
		return nil, 0, err
	}
	if total, err = strconv.Atoi(count); err != nil || total == 0 {
		return nil, 0, err
	}
	out, err := r.run(ctx, nil, "log", "-z", "--format=%h %s", fmt.Sprintf("--max-count=%d", limit), start, "HEAD", "--")
	for _, entry := range records(out) {
		short, subject, _ := strings.Cut(entry, " ")
		newest = append(newest, Commit{short, subject})
	}
	return newest, total, err
}

// Knows reports whether a path, folder or glob, absolute or relative to the
// root, is in the index, is ignored, or was touched by any commit. An error
// means that git cannot tell, as for a path outside the checkout.
func (r *Repo) Knows(ctx context.Context, path string) (bool, error) {
	relative, ok := files.Within(r.Root, files.From(r.Root, path))
	if !ok {
		return false, fmt.Errorf("%q %w %s", path, files.ErrOutside, r.Root)
	}
	spec := "./" + filepath.ToSlash(relative) // so that a leading colon is not pathspec magic
	if strings.HasSuffix(path, "/") {
		spec += "/"
	}
	for _, question := range [][]string{
		{"ls-files", "--cached"},
		{"check-ignore"},
		{"rev-list", "--all", "--full-history", "--max-count=1"},
	} {
		out, err := r.line(ctx, append(question, "--", spec)...)
		if out != "" || err != nil && !errors.Is(err, errNo) {
			return out != "", err
		}
	}
	return false, nil
}

// Remote returns origin's URL without credentials or a trailing ".git", and ""
// when there is no origin.
func (r *Repo) Remote(ctx context.Context) (string, error) {
	url, err := r.line(ctx, "config", "--get", "remote.origin.url")
	if errors.Is(err, errNo) {
		return "", nil
	}
	return publicURL(url), err
}

func publicURL(url string) string {
	return strings.TrimRight(strings.TrimSuffix(strings.TrimRight(WithoutCredentials(url), "/"), ".git"), "/")
}

// WithoutCredentials avoids net/url, which rejects the unescaped passwords that git accepts.
func WithoutCredentials(url string) string {
	if scheme, rest, ok := strings.Cut(url, "://"); ok && scheme != "file" {
		rest, _, _ = strings.Cut(rest[strings.LastIndexByte(rest, '@')+1:], "?")
		url = scheme + "://" + rest
	}
	return url
}

// Tracks reports whether git can tell that a file, or any in a folder, is in the index.
func (r *Repo) Tracks(ctx context.Context, path string) bool {
	relative, _ := files.Within(r.Root, path)
	out, _ := r.line(ctx, "ls-files", "--cached", "--", "./"+filepath.ToSlash(relative))
	return out != ""
}

// RemoteURL returns where a remote of that name is pushed to, or "" if there is none.
func (r *Repo) RemoteURL(ctx context.Context, name string) string {
	for _, key := range []string{"pushurl", "url"} {
		if url, _ := r.line(ctx, "config", "--get", "remote."+name+"."+key); url != "" {
			return url
		}
	}
	return ""
}

// IsRefName reports whether git allows a full name for a ref.
func IsRefName(ctx context.Context, dir, name string) (bool, error) {
	_, err := (&Repo{Root: dir}).line(ctx, "check-ref-format", name)
	if errors.Is(err, errNo) {
		return false, nil
	}
	return err == nil, err
}
