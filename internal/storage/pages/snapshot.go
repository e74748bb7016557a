package pages

import (
	"errors"
	"path/filepath"
	"sort"
)

// Snapshot is an open generation. It is safe for concurrent use, and later
// commits neither change it nor wait for it.
type Snapshot struct {
	dir        Dir
	name, path string
	root       *root
	tables     []*mappedTable // one for each of root.tables
}

// Snapshot opens the generation that [Dir.Revision] has just named, or else the
// one that has replaced it. It returns nil when there is none. It shares the
// tables that it has in common with earlier, which is open or nil.
func (d Dir) Snapshot(name string, earlier *Snapshot) (_ *Snapshot, err error) {
	var known []*mappedTable
	if earlier != nil {
		known = earlier.tables
	}
	for err == nil && name != "" {
		snapshot, openErr := d.openGeneration(name, known)
		if openErr == nil {
			return snapshot, nil
		}
		tried := name
		if name, err = d.Revision(); name == tried {
			return nil, openErr
		}
	}
	return nil, err
}

func (d Dir) openGeneration(name string, known []*mappedTable) (_ *Snapshot, err error) {
	s := &Snapshot{dir: d, name: name, path: filepath.Join(d.Path, name)}
	if s.root, err = readRoot(filepath.Join(s.path, rootFile)); err != nil {
		return nil, err
	}
	for _, t := range s.root.tables {
		mapped, err := t.open(s.path, known)
		if err != nil {
			return nil, errors.Join(err, s.Close())
		}
		s.tables = append(s.tables, mapped)
	}
	return s, nil
}

// Revision returns the generation's name.
func (s *Snapshot) Revision() string { return s.name }

// State returns what was passed to [Writer.Commit].
func (s *Snapshot) State() []byte { return s.root.state }

// Next implements [Reader].
func (s *Snapshot) Next() Number { return s.root.next }

// Read implements [Reader].
func (s *Snapshot) Read(number Number) ([]byte, error) {
	if i := sort.Search(len(s.tables), func(i int) bool { return s.root.tables[i].last >= number }); i < len(s.tables) {
		if found, page := s.tables[i].pagesFrom(number)(); page != nil && found == number {
			return page, nil
		}
	}
	return nil, errMissing(number)
}

// SameUpTo returns the number up to which s has its pages from the very files
// that an earlier snapshot has them from.
func (s *Snapshot) SameUpTo(earlier *Snapshot) (last Number) {
	for i := 0; i < min(len(s.tables), len(earlier.tables)) && s.tables[i] == earlier.tables[i]; i++ {
		last = s.root.tables[i].last
	}
	return last
}

// LivePages returns the number of pages that have not been freed.
func (s *Snapshot) LivePages() (count int) {
	for _, t := range s.root.tables {
		count += t.pageCount - len(t.dead)
	}
	return count
}

// Verify checks every byte of every table against its checksums, and the files
// that reads do not need.
func (s *Snapshot) Verify() error {
	_, err := readRoot(filepath.Join(s.path, rootCopyFile))
	if err = errors.Join(err, verifyManifest(s.path, s.root.tables)); err != nil {
		// A writer may have replaced and removed the generation since it was opened.
		if newest, _ := s.dir.newest(); newest == s.name {
			return err
		}
	}
	for i, mapped := range s.tables {
		if !guard(func() bool { return mapped.table.VerifyChecksum() == nil }) {
			return s.errTable(i)
		}
		if err := s.scan(i, func(Number, []byte) error { return nil }); err != nil {
			return err
		}
	}
	return nil
}

// scan visits the pages of a table, freed ones too, in order.
func (s *Snapshot) scan(table int, visit func(Number, []byte) error) error {
	t := &s.root.tables[table]
	next, previous := s.tables[table].pagesFrom(t.first), t.first-1
	for range t.pageCount {
		number, page := next()
		if page == nil || number <= previous || number > t.last {
			return s.errTable(table)
		}
		if err := visit(number, page); err != nil {
			return err
		}
		previous = number
	}
	return nil
}

func (s *Snapshot) errTable(i int) error {
	return Damaged(s.root.tables[i].path(s.path) + " fails its checksum")
}

// Close lets go of the generation.
func (s *Snapshot) Close() (err error) {
	for _, mapped := range s.tables {
		err = errors.Join(err, mapped.close())
	}
	return err
}
