package pages

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// NextRevision names the generation that a draft would become. The draft's base
// is either the current [Snapshot] or, to replace the whole store, an empty [Memory].
func (w *Writer) NextRevision(draft *Draft) (string, error) {
	names, err := w.dir.names()
	current := highest(names)
	if base, ok := draft.base.(*Snapshot); ok && err == nil && base.name != current {
		err = errReplaced
	}
	w.current = current
	return generationAfter(current), err
}

// Commit publishes a draft, with the caller's state, under the name from
// [Writer.NextRevision], and returns once that is synced. The store is first
// marked with format, unless it has that or a later one.
//
// Nothing that a reader can see changes before the final rename.
func (w *Writer) Commit(ctx context.Context, name string, draft *Draft, state []byte, format int) error {
	return unwritable(w.commit(ctx, name, draft, state, format))
}

func (w *Writer) commit(ctx context.Context, name string, draft *Draft, state []byte, format int) error {
	if err := w.markAsStore(format); err != nil {
		return err
	}
	if Sequence(name) == 1 {
		w.syncAncestors()
	}
	b := &build{Writer: w, ctx: ctx, path: filepath.Join(w.dir.Path, unfinishedPrefix+name)}
	b.root = root{next: draft.Next(), state: state}
	if err := b.writeGeneration(draft); err != nil {
		return err
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if w.current != "" {
		err := w.step("mark replaced", func() error { return writeNew(filepath.Join(w.dir.Path, replacedPrefix+w.current), nil) })
		if err != nil && !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	if err := w.step("publish", func() error { return os.Rename(b.path, filepath.Join(w.dir.Path, name)) }); err != nil {
		return err
	}
	if err := w.syncStore(); err != nil {
		return fmt.Errorf("the change is made, but may not survive a power cut: %w", err)
	}
	// It is there already, or the next commit will try again.
	_ = w.step("mark committed", func() error { return writeNew(filepath.Join(w.dir.Path, committedFile), nil) })
	return nil
}

func (w *Writer) step(name string, do func() error) error {
	if w.dir.BeforeStep != nil {
		if err := w.dir.BeforeStep(name); err != nil {
			return err
		}
	}
	return do()
}

// markAsStore writes the files that come before a generation of some format, if
// they are missing or name an earlier one.
func (w *Writer) markAsStore(format int) error {
	if _, err := os.Lstat(filepath.Join(w.dir.Path, ignoreFile)); err != nil {
		if err := w.place(ignoreFile, "*\n"); err != nil {
			return err
		}
	}
	if marked, err := w.dir.format(); marked >= format || err != nil && !errors.Is(err, ErrDamaged) {
		return err
	}
	if err := w.place(formatFile, fmt.Sprintf("%s%d\n", formatText, format)); err != nil {
		return err
	}
	return w.step("sync format", func() error { return w.dir.syncDir(w.dir.Path) })
}

// syncAncestors makes the way to a new store durable, since any folder on it may
// be as new. A sandbox may hide some, and then there is no way to sync them.
func (w *Writer) syncAncestors() {
	for path := w.dir.Path; filepath.Dir(path) != path; {
		path = filepath.Dir(path)
		_ = w.dir.syncDir(path)
	}
}

// syncStore makes the current generation durable, whoever published it.
func (w *Writer) syncStore() error {
	err := w.step("sync store", func() error { return w.dir.syncDir(w.dir.Path) })
	w.synced = err == nil
	return err
}

// place writes a small file in the store's folder, whole or not at all.
func (w *Writer) place(name, text string) error {
	return w.step("write "+name, func() error {
		temporary := filepath.Join(w.dir.Path, unfinishedPrefix+name)
		if err := os.RemoveAll(temporary); err != nil {
			return err
		}
		if err := writeNew(temporary, []byte(text)); err != nil {
			return err
		}
		if err := w.dir.syncFile(temporary); err != nil {
			return err
		}
		return os.Rename(temporary, filepath.Join(w.dir.Path, name))
	})
}

// build is a generation that is being written.
type build struct {
	*Writer
	ctx      context.Context
	path     string
	root     root
	table    *tableBuilder
	expected int64    // bytes of pages still to come
	unsynced []string // files written so far
}

func (b *build) writeGeneration(draft *Draft) error {
	defer func() {
		if b.table != nil {
			b.table.close()
		}
	}()
	if err := b.step("make folder", func() error { return os.Mkdir(b.path, 0o700) }); err != nil {
		return err
	}
	b.expected = draft.Bytes()
	if base, ok := draft.base.(*Snapshot); ok {
		if err := b.carryOver(base, draft); err != nil {
			return err
		}
	}
	for i, page := range draft.added {
		if page != nil {
			if err := b.addPage(draft.first+Number(i), page); err != nil {
				return err
			}
		}
	}
	if err := b.finishTable(); err != nil {
		return err
	}
	if err := b.writeListings(); err != nil {
		return err
	}
	giveToOwner(b.dir.Path, filepath.Base(b.path))
	return b.step("sync generation", b.sync)
}

// carryOver takes in the pages of base that the draft still uses.
func (b *build) carryOver(base *Snapshot, draft *Draft) error {
	tables := withFreed(base.root.tables, draft.freed)
	keep := tablesToKeep(tables, b.expected)
	b.root.tables = tables[:keep:keep]
	for _, t := range tables[:keep] {
		if err := b.step("link table", func() error { return b.dir.linkOrCopy(t.path(base.path), t.path(b.path)) }); err != nil {
			return err
		}
	}
	for _, t := range tables[keep:] {
		b.expected += t.liveBytes
	}
	for i, t := range tables[keep:] {
		err := base.scan(keep+i, func(number Number, page []byte) error {
			if !t.isLive(number) {
				return nil
			}
			return b.addPage(number, page)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (b *build) addPage(number Number, page []byte) error {
	if b.table == nil {
		b.table = newTableBuilder(uint64(len(b.root.tables)+1), b.expected)
	}
	b.table.add(number, page)
	b.expected -= int64(len(page))
	if b.table.full() {
		return b.finishTable()
	}
	return nil
}

func (b *build) finishTable() error {
	if b.table == nil {
		return nil
	}
	if b.ctx.Err() != nil {
		return context.Cause(b.ctx)
	}
	info, data := b.table.finish()
	b.table.close()
	b.table = nil
	b.root.tables = append(b.root.tables, info)
	return b.write(info.path(b.path), data)
}

func (b *build) writeListings() error {
	listing, err := manifest(b.root.tables)
	if err != nil {
		return err
	}
	if err := b.write(filepath.Join(b.path, manifestFile), listing); err != nil {
		return err
	}
	record := b.root.encode()
	if err := b.write(filepath.Join(b.path, rootFile), record); err != nil {
		return err
	}
	return b.write(filepath.Join(b.path, rootCopyFile), record)
}

func (b *build) write(path string, data []byte) error {
	b.unsynced = append(b.unsynced, path)
	return b.step("write "+filepath.Base(path), func() error { return writeNew(path, data) })
}

// sync syncs everything at once, so that the files can share a journal commit.
func (b *build) sync() error {
	var group errgroup.Group
	for _, path := range b.unsynced {
		group.Go(func() error { return b.dir.syncFile(path) })
	}
	group.Go(func() error { return b.dir.syncDir(b.path) })
	return group.Wait()
}
