package remote

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// maxBlobBytes is far above any item, whose document is at most 8 MiB.
const maxBlobBytes = 64 << 20

// Files is the content of some files by path. A nil one is absent, or was not read.
type Files map[string][]byte

// Read returns the files of a commit, or if since is set those that differ from that
// commit's. Only those that could be base's have their content.
func (r *Repo) Read(ctx context.Context, since, commit string) (Files, error) {
	found := Files{}
	if commit == "" || commit == since {
		return found, nil
	}
	// An entry is "mode type id TAB path", or ":mode mode id id status NUL path".
	list, separator, modeAt := []string{"ls-tree", "-r", "-z", commit}, "\t", 0
	if since != "" {
		list, separator, modeAt = []string{"diff-tree", "-r", "-z", "--no-renames", "--end-of-options", since, commit, "--"}, "\x00", 1
	}
	out, err := r.run(ctx, nil, list...)
	if err != nil {
		return nil, err
	}
	var paths []string
	var ids []byte
	for out != "" {
		about, rest, _ := strings.Cut(out, separator)
		path, rest, _ := strings.Cut(rest, "\x00")
		fields := strings.Fields(about)
		if found[path], out = nil, rest; len(fields) > modeAt+2 && fields[modeAt] == "100644" && isOurs(path) {
			paths, ids = append(paths, path), append(ids, fields[modeAt+2]+"\n"...)
		}
	}
	if len(paths) == 0 {
		return found, nil
	}
	return found, r.stream(ctx, ids, func(stdout io.Reader) error { return found.readBlobs(bufio.NewReader(stdout), paths) }, "cat-file", "--batch", "--buffer")
}

func (f Files) readBlobs(blobs *bufio.Reader, paths []string) error {
	for _, path := range paths {
		about, err := blobs.ReadString('\n')
		size, sizeErr := strconv.Atoi(strings.TrimSpace(about[strings.LastIndexByte(about, ' ')+1:]))
		if err = cmp.Or(err, sizeErr); err == nil && size <= maxBlobBytes {
			f[path], size = make([]byte, size), 0
			_, err = io.ReadFull(blobs, f[path])
		}
		if err == nil {
			_, err = blobs.Discard(size + len("\n"))
		}
		if err != nil {
			return fmt.Errorf("git cat-file: %s: %w", path, err)
		}
	}
	return nil
}

// Commit returns a commit that is parent's, if there is one, with some files changed.
func (r *Repo) Commit(ctx context.Context, parent string, changed Files, now time.Time) (string, error) {
	script := fmt.Appendf(nil, "commit %s\nmark :1\ncommitter %s %d +0000\ndata 5\nSync\n", outgoingRef, committer, max(now.Unix(), 0))
	if parent != "" {
		script = fmt.Appendf(script, "from %s\n", parent)
	}
	for _, path := range slices.Sorted(maps.Keys(changed)) {
		if text := changed[path]; text == nil {
			script = fmt.Appendf(script, "D %s\n", path)
		} else {
			script = fmt.Appendf(script, "M 100644 inline %s\ndata %d\n%s\n", path, len(text), text)
		}
	}
	id, err := r.moveRef(ctx, append(script, "\nget-mark :1\ndone\n"...), "fast-import", "--quiet", "--force", "--done")
	return strings.TrimSpace(id), err
}

// WithoutHistory returns a commit with the same files and no parent.
func (r *Repo) WithoutHistory(ctx context.Context, commit string, now time.Time) (string, error) {
	tree, err := r.run(ctx, nil, "rev-parse", commit+"^{tree}")
	if err != nil {
		return "", err
	}
	text := fmt.Appendf(nil, "tree %sauthor %s %d +0000\ncommitter %[2]s %[3]d +0000\n\nSync, without the history of what was forgotten\n", tree, committer, max(now.Unix(), 0))
	id, err := r.run(ctx, text, "hash-object", "-t", "commit", "-w", "--stdin")
	return strings.TrimSpace(id), err
}
