package storage

import "sync"

// Snapshot keeps one version open. It is safe for concurrent use.
type Snapshot struct {
	version *version

	mutex  sync.Mutex
	views  int
	closed bool
	files  *openGeneration // until they are released
}

// Snapshot opens the current version.
func (s *Store) Snapshot() (*Snapshot, error) {
	v, err := s.open()
	if err != nil {
		return nil, err
	}
	return &Snapshot{version: v, files: v.files}, nil
}

// View runs use on the version.
func (s *Snapshot) View(use func(*Tx) error) (err error) {
	s.mutex.Lock()
	if s.closed {
		s.mutex.Unlock()
		return ErrClosed
	}
	s.views++
	s.mutex.Unlock()
	defer func() { err = joinRare(err, s.leave(func() { s.views-- })) }()
	return s.version.within(false, use)
}

// Close lets go of the version, once the running transactions have ended.
func (s *Snapshot) Close() error { return s.leave(func() { s.closed = true }) }

// leave makes a change, and releases the version if that leaves it unused.
func (s *Snapshot) leave(change func()) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if change(); !s.closed || s.views > 0 {
		return nil
	}
	files := s.files
	s.files = nil
	return files.release()
}
