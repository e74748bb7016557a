package search

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers"
)

const (
	// format must change with the layout, the tokens, or what is indexed of an item.
	format        = 1
	manifestName  = "manifest"
	segmentPrefix = "segment-"
)

// An index covers one version of a store. Its exported fields are the cache's
// manifest. Processes share the cache without a lock: a file that another has
// removed, or that is damaged, only means that its items are indexed again.
type index struct {
	Format     int
	Revision   string
	Dictionary storage.Mark      // as long as the store goes on from this, ids keep their meaning
	Root       string            // of the tier, from which stored paths lead
	Files      map[string]uint64 // the stamps of the documents that were read from disk
	Segments   []*segment        // oldest first

	cache files.Cache
	tier  *tiers.Tier
	tx    *storage.Tx
}

// openIndex returns the index of tx, having brought the cache up to date.
func openIndex(ctx context.Context, tier *tiers.Tier, tx *storage.Tx) (*index, error) {
	x := &index{cache: files.CacheIn(tier.Dir()).Folder("search"), tier: tier, tx: tx}
	if x.load(); x.isCurrent() {
		return x, nil
	}
	if !tx.GoesOnFrom(x.Dictionary) {
		x.dropFrom(0)
	}
	return x, x.catchUp(ctx)
}

func (x *index) isCurrent() bool {
	for path, stamp := range x.Files {
		if stampFile(path) != stamp {
			return false
		}
	}
	return x.Revision == x.tx.Revision() && x.Revision != "" && x.Root == x.tier.Root()
}

func (x *index) load() {
	if text, err := unseal(x.cache.Read(manifestName, 64<<20)); err != nil || json.Unmarshal(text, x) != nil || x.Format != format {
		*x = index{cache: x.cache, tier: x.tier, tx: x.tx}
	}
	listed := len(x.Segments)
	x.Segments = slices.DeleteFunc(x.Segments, func(s *segment) bool { return s == nil || !s.open(x.cache) })
	if len(x.Segments) < listed {
		x.Revision = ""
	}
}

func (s *segment) open(cache files.Cache) bool {
	file, err := files.Open(cache.Path(filepath.Base(s.Name)))
	if err != nil {
		return false
	}
	info, err := file.Stat()
	if err != nil || s.load(file, info.Size()) != nil {
		_ = file.Close() // it was only read
		return false
	}
	return true
}

func (x *index) dropFrom(first int) {
	for _, s := range x.Segments[first:] {
		if file, ok := s.data.(io.Closer); ok {
			_ = file.Close() // it was only read
		}
	}
	x.Segments = x.Segments[:first]
}

// catchUp compares each item's stamp with its record's, so it sees any write,
// whoever made it. What differs goes in a new segment.
func (x *index) catchUp(ctx context.Context) error {
	waiting, watched := stampItems(x.tier, x.tx)
	for _, s := range x.Segments {
		s.Dead = nil
		for number := range s.len() {
			r := s.record(number)
			if stamp, ok := waiting[r.subject]; ok && stamp == r.stamp {
				delete(waiting, r.subject)
			} else {
				s.Dead = append(s.Dead, number)
			}
		}
	}
	first := x.firstToRedo(len(waiting))
	for _, s := range x.Segments[first:] {
		for number := range s.len() {
			if r := s.record(number); !s.isDead(number) {
				waiting[r.subject] = r.stamp
			}
		}
	}
	x.dropFrom(first)
	if err := x.addSegment(ctx, waiting); err != nil {
		return err
	}
	x.Root, x.Files = x.tier.Root(), watched
	x.Format, x.Revision, x.Dictionary = format, x.tx.Revision(), x.tx.Mark()
	if err := x.tx.Err(); err != nil {
		return err
	}
	x.save()
	return nil
}

// firstToRedo picks the segments whose items join the new one: those that are
// half dead, and the newest while they are no larger than it. So segments double
// in size, and an item is indexed a logarithmic number of times.
func (x *index) firstToRedo(added int) int {
	first := slices.IndexFunc(x.Segments, func(s *segment) bool { return 2*len(s.Dead) >= s.len() })
	if first < 0 {
		first = len(x.Segments)
	}
	for i, s := range slices.Backward(x.Segments) {
		live := s.len() - len(s.Dead)
		if i < first && live > added {
			break
		}
		first, added = min(first, i), added+live
	}
	return first
}

func (x *index) addSegment(ctx context.Context, stamps map[storage.ID]uint64) error {
	if len(stamps) == 0 {
		return nil
	}
	b := newBuilder()
	for _, subject := range slices.Sorted(maps.Keys(stamps)) {
		it := readWhole(x.tier, x.tx, subject)
		if err := cmp.Or(ctx.Err(), x.tx.Err()); err != nil {
			return err
		}
		r := record{subject: subject, stamp: stamps[subject], updated: it.updated().Unix(), kind: uint8(slices.Index(Kinds(), it.kind)), open: it.isOpen()}
		b.add(r, it.text(), it.label())
	}
	data, s := b.finish(), &segment{Name: segmentPrefix + rand.Text()}
	_ = x.cache.Write(s.Name, data) // this search reads it from memory, and the next will miss it
	x.Segments = append(x.Segments, s)
	return s.load(bytes.NewReader(data), int64(len(data)))
}

// save writes the manifest and removes the segments that it does not name.
// Failing costs the next search time, and nothing else.
func (x *index) save() {
	text, err := json.Marshal(x)
	if err != nil || x.cache.Write(manifestName, seal(text, 0)) != nil {
		return
	}
	entries, _ := os.ReadDir(x.cache.Path(""))
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), segmentPrefix) && !slices.ContainsFunc(x.Segments, func(s *segment) bool { return s.Name == entry.Name() }) {
			_ = os.Remove(x.cache.Path(entry.Name()))
		}
	}
}

// postings returns those of each term in each segment, and mends the index if it must.
func (x *index) postings(ctx context.Context, terms []term) ([][][]posting, error) {
	found, err := x.readPostings(terms)
	if err == nil {
		return found, nil
	}
	x.dropFrom(0)
	if err := x.catchUp(ctx); err != nil {
		return nil, err
	}
	return x.readPostings(terms)
}

func (x *index) readPostings(terms []term) (found [][][]posting, err error) {
	for _, s := range x.Segments {
		lists := make([][]posting, len(terms))
		for i, t := range terms {
			if lists[i], err = s.postings(t); err != nil {
				return nil, err
			}
		}
		found = append(found, lists)
	}
	return found, nil
}
