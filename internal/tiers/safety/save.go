package safety

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/gofrs/flock"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/storage/pages"
	"github.com/base/base/internal/tiers/item"
)

const (
	lockFile = "lock"
	markFile = "revision"
	rootFile = "root" // the workspace's path

	lockWait = 2 * time.Second
	lockPoll = 2 * time.Millisecond
)

// A mark says what a copy matches.
type mark struct {
	revision    string // of the store; "" if that is not known
	size, whole int64  // of the log, now and when it was last written anew
}

// String has a fixed length, so that a mark can be overwritten in place:
// replacing or truncating a file makes ext4 flush it. Its checksum gives away a
// read that overlaps a write.
func (m mark) String() string {
	return fmt.Sprintf("%-64s %016x %16d %16d", m.revision, xxhash.Sum64String(m.revision), m.size, m.whole)
}

func (c Copy) mark() (m mark) {
	text, _ := files.Read(filepath.Join(c.Dir, markFile), 1<<10)
	var sum uint64
	_, _ = fmt.Sscanf(string(text), "%s %x %d %d", &m.revision, &sum, &m.size, &m.whole) // 0.1.0 wrote only the first two
	if sum != xxhash.Sum64String(m.revision) {
		return mark{}
	}
	return m
}

func (k Keeper) copyOf(revision string) Copy {
	return Copy{keeper: k, Dir: filepath.Join(k.dir(), pages.Lineage(revision))}
}

// Behind reports whether a store has changed, or moved, without its copy.
func (k Keeper) Behind(revision string) bool {
	return revision != "" && k.copyOf(revision).mark().revision != revision
}

// Exists reports whether the workspace has ever had a copy.
func (k Keeper) Exists() bool { return files.IsDir(k.dir()) }

// A Turn is the sole right to write a workspace's copies.
type Turn struct {
	Keeper
	lock *flock.Flock
	from string
}

// Turn waits for other writers, then detaches any copy that was not made from the
// store at this revision. Take it before a commit, after which the difference may
// no longer show, and inside the transaction, so that saves follow the order of commits.
func (k Keeper) Turn(ctx context.Context, revision string) (*Turn, error) {
	if err := os.MkdirAll(k.dir(), 0o700); err != nil {
		return nil, err
	}
	waiting, cancel := context.WithTimeout(ctx, lockWait)
	defer cancel()
	t := &Turn{k, flock.New(filepath.Join(k.dir(), lockFile)), revision}
	if _, err := t.lock.TryLockContext(waiting, lockPoll); err != nil {
		return nil, fmt.Errorf("cannot lock %s: %w", k.dir(), err)
	}
	for _, c := range k.Lost() {
		if _, err := c.Detach(); err != nil {
			t.End()
			return nil, err
		}
	}
	return t, nil
}

// End gives up the turn, which may be nil.
func (t *Turn) End() {
	if t != nil {
		_ = t.lock.Close()
	}
}

// Save makes the copy match tx. If it matched the revision of the turn, and one
// commit with these changes has followed, that costs only the changes.
func (t *Turn) Save(tx *graph.Tx, changes []item.Change) error {
	const slack = 256 << 10
	c := t.copyOf(tx.Revision())
	m := c.mark()
	info, err := os.Stat(filepath.Join(c.Dir, logFile))
	if err != nil || info.Size() != m.size || m.size > 2*m.whole+slack || m.revision != t.from || pages.Sequence(tx.Revision()) > pages.Sequence(t.from)+1 {
		return t.Rewrite(tx)
	}
	var log []byte
	var documents []string
	for _, change := range changes {
		log, documents = appendEntry(log, change.After), append(documents, change.After.Texts("handoffDoc")...)
	}
	m.revision, m.size = tx.Revision(), m.size+int64(len(log))
	return errors.Join(c.saveDocuments(tx, documents, false), c.record(log, m))
}

// Rewrite makes the copy anew from tx.
func (t *Turn) Rewrite(tx *graph.Tx) error {
	nodes, err := item.All(tx)
	c := t.copyOf(tx.Revision())
	if err != nil || tx.Revision() == "" {
		return err
	} else if len(nodes) == 0 {
		return c.Remove()
	}
	if err := c.begin(); err != nil {
		return err
	}
	var log []byte
	for _, node := range nodes {
		log = appendEntry(log, node)
	}
	documentsErr := c.saveDocuments(tx, nil, true)
	if err := files.WriteCache(filepath.Join(c.Dir, logFile), log); err != nil {
		return err
	}
	files.Sweep(c.Dir, true)
	return errors.Join(documentsErr, c.record(nil, mark{tx.Revision(), int64(len(log)), int64(len(log))}), os.RemoveAll(filepath.Join(c.Dir, loopsFolder)))
}

// record appends to the log, and then marks the copy.
func (c Copy) record(entries []byte, m mark) error {
	write := func(name string, flag int, data []byte) error {
		f, err := os.OpenFile(filepath.Join(c.Dir, name), os.O_WRONLY|os.O_CREATE|flag, 0o600)
		if err != nil {
			return err
		}
		_, err = f.Write(data)
		return errors.Join(err, f.Close())
	}
	if err := write(logFile, os.O_APPEND, entries); err != nil {
		return err
	}
	return write(markFile, 0, []byte(m.String()))
}

// begin makes the copy's folder if there is none, from the one that 0.1.0 kept under
// another name if it can. If the workspace has moved, its copy for the old path is set
// aside, or the next workspace made there would be told of a loss.
func (c Copy) begin() error {
	if files.IsDir(c.Dir) {
		return nil
	} else if current := c.keeper.Current(); len(current) > 0 {
		return os.Rename(current[0].Dir, c.Dir)
	}
	for _, name := range namesIn(c.keeper.Home) {
		dir := filepath.Join(c.keeper.Home, name, filepath.Base(c.Dir))
		if root, err := files.Read(filepath.Join(dir, rootFile), 32<<10); err == nil && !files.IsDir(string(root)) {
			_ = Copy{keeper: Keeper{Home: c.keeper.Home, Root: string(root)}, Dir: dir}.SetAside() // at worst a false alarm
		}
	}
	return files.WriteCache(filepath.Join(c.Dir, rootFile), []byte(c.keeper.Root))
}
