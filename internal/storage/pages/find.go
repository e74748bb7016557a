package pages

import (
	"bytes"
	"encoding/binary"
	"sync"

	badger "github.com/dgraph-io/badger/v4"
)

// nearPages is how far ahead a page can be for stepping to beat a seek, which
// searches the table's index and checks the block again.
const nearPages = 4

// finders keeps Badger iterators between reads. An iterator reuses its buffers,
// where Get would leave two copies of each page as garbage.
type finders struct {
	mu   sync.Mutex
	idle []*badger.Iterator
}

func (f *finders) take(txn *badger.Txn) *badger.Iterator {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.idle) == 0 {
		return txn.NewIterator(badger.IteratorOptions{})
	}
	last := f.idle[len(f.idle)-1]
	f.idle = f.idle[:len(f.idle)-1]
	return last
}

// giveBack keeps an iterator unless its read failed, which may have left it in any state.
func (f *finders) giveBack(iterator *badger.Iterator, sound bool) {
	if !sound {
		iterator.Close()
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.idle = append(f.idle, iterator)
}

func (f *finders) close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, iterator := range f.idle {
		iterator.Close()
	}
	f.idle = nil
}

// position returns the page that an iterator is at, or 0.
func position(iterator *badger.Iterator) Number {
	if !iterator.Valid() || len(iterator.Item().Key()) != 8 {
		return 0
	}
	return Number(binary.BigEndian.Uint64(iterator.Item().Key()))
}

// moveTo reports whether the iterator could be moved to a page.
func moveTo(iterator *badger.Iterator, number Number) bool {
	at := position(iterator)
	for steps := 0; at != 0 && at < number && number-at <= nearPages && steps < nearPages; steps++ {
		iterator.Next()
		at = position(iterator)
	}
	if at != number {
		iterator.Seek(badgerKey(number))
	}
	return position(iterator) == number
}

// Read implements [Reader].
func (s *Snapshot) Read(number Number) (page []byte, err error) {
	err = guard(func() error {
		iterator := s.finders.take(s.txn)
		defer func() { s.finders.giveBack(iterator, page != nil) }()
		if !moveTo(iterator, number) {
			return errMissing(number)
		}
		return iterator.Item().Value(func(frame []byte) error {
			found, body, ok := readFrame(frame)
			if !ok || found != number {
				return errMissing(number)
			}
			page = bytes.Clone(body)
			return nil
		})
	})
	return page, err
}
