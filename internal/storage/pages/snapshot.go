package pages

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	badger "github.com/dgraph-io/badger/v4"
	"github.com/dgraph-io/badger/v4/options"
)

// Snapshot is an open generation. It is safe for concurrent use, and later
// commits neither change it nor wait for it.
type Snapshot struct {
	name, path string
	root       *root
	db         *badger.DB
	txn        *badger.Txn
	finders    finders
	private    string // the temporary folder that db runs in, if any
}

// Snapshot opens the current generation. It returns nil when there is none.
func (d Dir) Snapshot() (*Snapshot, error) {
	name, err := d.Revision()
	for err == nil && name != "" {
		snapshot, openErr := openGeneration(d.Path, name)
		if openErr == nil {
			return snapshot, nil
		}
		// A writer may have replaced and removed it meanwhile.
		tried := name
		if name, err = d.Revision(); name == tried {
			return nil, openErr
		}
	}
	return nil, err
}

func openGeneration(dir, name string) (*Snapshot, error) {
	s := &Snapshot{name: name, path: filepath.Join(dir, name)}
	var err error
	if s.root, err = readRoot(filepath.Join(s.path, rootFile)); err != nil {
		return nil, err
	}
	buffer := make([]byte, 16<<10)
	for i := range s.root.tables {
		if err := s.root.tables[i].verifyTail(s.path, buffer); err != nil {
			return nil, err
		}
	}
	if err := verifyManifest(s.path, s.root.tables); err != nil {
		return nil, err
	}
	// Badger cannot open read-only on Windows, or where folders cannot be locked
	// or synced.
	if s.db, err = badger.Open(badgerOptions(s.path).WithReadOnly(true)); err != nil {
		if privateErr := s.openPrivately(); privateErr != nil {
			return nil, fmt.Errorf("cannot open %s: %w; nor a temporary copy: %w", s.path, err, privateErr)
		}
	}
	s.txn = s.db.NewTransaction(false)
	return s, nil
}

func badgerOptions(path string) badger.Options {
	return badger.DefaultOptions(path).
		WithLogger(nil).
		WithMetricsEnabled(false).
		WithDetectConflicts(false).
		WithCompression(options.None).
		WithBlockCacheSize(0).
		WithChecksumVerificationMode(options.OnBlockRead).
		WithMaxLevels(badgerLevel + 1).
		WithNumCompactors(0).
		WithMemTableSize(1 << 20).
		WithValueThreshold(1 << 10).
		WithValueLogFileSize(1 << 20)
}

// Revision returns the generation's name.
func (s *Snapshot) Revision() string { return s.name }

// State returns what was passed to [Writer.Commit].
func (s *Snapshot) State() []byte { return s.root.state }

// Next implements [Reader].
func (s *Snapshot) Next() Number { return s.root.next }

// LivePages returns the number of pages that have not been freed.
func (s *Snapshot) LivePages() (count int) {
	for _, t := range s.root.tables {
		count += t.pageCount - len(t.dead)
	}
	return count
}

// Verify checks every byte of every table against its checksums, and the copy of the root.
func (s *Snapshot) Verify() error {
	// A generation that is read through a private copy may have been removed.
	if _, err := readRoot(filepath.Join(s.path, rootCopyFile)); err != nil && s.private == "" {
		return err
	}
	for _, t := range s.root.tables {
		if err := s.scan(&t, func(Number, []byte) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

// scan visits the pages of a table, freed ones too, in order. A page is valid
// only during its visit.
func (s *Snapshot) scan(t *tableInfo, visit func(Number, []byte) error) error {
	return guard(func() error {
		iterator := s.txn.NewIterator(badger.IteratorOptions{})
		defer iterator.Close()
		iterator.Seek(badgerKey(t.first))
		damaged := func() error { return Damaged(t.path(s.path) + " fails its checksum") }
		for remaining := t.pageCount; remaining > 0; remaining-- {
			if !iterator.Valid() {
				return damaged()
			}
			err := iterator.Item().Value(func(frame []byte) error {
				number, page, ok := readFrame(frame)
				if !ok || number > t.last {
					return damaged()
				}
				return visit(number, page)
			})
			if err != nil {
				return err
			}
			iterator.Next()
		}
		return nil
	})
}

// guard runs a call into Badger, which slices a block by its stored lengths
// before it checks them, and reads mapped files that a failing disk can fault.
func guard(read func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case runtime.Error:
			err = Damaged("a table cannot be read: " + cause.Error())
		default:
			panic(cause)
		}
	}()
	return read()
}

// Close lets go of the generation.
func (s *Snapshot) Close() error {
	s.finders.close()
	s.txn.Discard()
	// Nothing was written, so all that Badger can report is a failure to sync a
	// folder that is read-only or has been deleted.
	_ = s.db.Close()
	if s.private != "" {
		return os.RemoveAll(s.private)
	}
	return nil
}
