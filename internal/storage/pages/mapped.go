package pages

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime/debug"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4/table"
	"github.com/dgraph-io/badger/v4/y"
	"github.com/dgraph-io/ristretto/v2/z"
)

// mappedTable is an open table. It needs neither a lock nor the file's name, so
// a writer may remove its generation. Snapshots share it, and the last unmaps it.
type mappedTable struct {
	table *table.Table
	data  []byte
	file  fs.FileInfo
	users atomic.Int32
}

// open maps a table, or shares one of known that is the same file.
func (t *tableInfo) open(generation string, known []*mappedTable) (*mappedTable, error) {
	path := t.path(generation)
	info, err := statRegular(path)
	if err != nil {
		return nil, unreadable(err)
	}
	if info.Size() != t.size {
		return nil, Damaged(fmt.Sprintf("%s has %d bytes, not %d", path, info.Size(), t.size))
	}
	for _, m := range known {
		if os.SameFile(m.file, info) && m.file.Size() == t.size && m.file.ModTime().Equal(info.ModTime()) {
			m.users.Add(1)
			return m, nil
		}
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, unreadable(err)
	}
	defer func() { _ = file.Close() }() // nothing was written, and the mapping outlives it
	m := &mappedTable{file: info}
	if m.data, err = z.Mmap(file, false, t.size); err != nil {
		return nil, fmt.Errorf("cannot map %s into memory: %w", path, err)
	}
	m.users.Store(1)
	sound := guard(func() bool {
		if checksum(m.data[t.size-t.tailSize:]) != t.tailChecksum {
			return false
		}
		m.table, err = table.OpenInMemoryTable(m.data, t.id, &table.Options{})
		return err == nil
	})
	if !sound {
		return nil, errors.Join(Damaged(path+" fails its checksum"), m.close())
	}
	return m, nil
}

func (m *mappedTable) close() error {
	if m.users.Add(-1) > 0 {
		return nil
	}
	return z.Munmap(m.data)
}

// pagesFrom returns a function that gives a copy of each page in turn, from a
// number on, and nil at the end or at damage. Frames have their own checksum, so
// Badger's, of the whole block around one, is left to [Snapshot.Verify].
func (m *mappedTable) pagesFrom(first Number) func() (Number, []byte) {
	var iterator *table.Iterator // not closed: that only counts references to a table that we unmap
	return func() (number Number, page []byte) {
		sound := guard(func() (ok bool) {
			if iterator == nil {
				iterator = m.table.NewIterator(table.NOCACHE)
				iterator.Seek(y.KeyWithTs(badgerKey(first), badgerVersion))
			} else {
				iterator.Next()
			}
			if iterator.Valid() {
				number, page, ok = readFrame(append([]byte(nil), iterator.Value().Value...))
			}
			return ok
		})
		if !sound {
			return 0, nil
		}
		return number, page
	}
}

// guard runs a call into Badger, which panics at a malformed block, and reads
// mapped files that a failing disk can fault. Either gives false.
func guard(read func() bool) (ok bool) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { _ = recover() }()
	return read()
}
