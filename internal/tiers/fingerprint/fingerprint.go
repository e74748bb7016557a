// Package fingerprint tells whether the nodes of some classes have changed,
// without reading their text, so that what was worked out from them can
// outlive writes to the rest of a store. Call [OfClasses].
package fingerprint

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers/ops"
)

// batch is how many keys are read at a time.
const batch = 128

// OfClasses returns a text that changes with any quad whose subject is of one
// of these ops: classes, and when the store is rebuilt. It is "" when there is
// no such node. It costs a few nanoseconds for each of those quads.
func OfClasses(tx *graph.Tx, classes ...string) (string, error) {
	ids := (*storage.Tx)(tx)
	members := membersOf(ids, classes)
	if len(members) == 0 {
		return "", ids.Err()
	}
	sum, newest := hashQuads(ids, members)
	// Two copies of a store share a numbering, and go on to give the same ids
	// to different terms. Their latest terms tell them apart.
	latest := xxhash.Sum64String(ids.Term(members[len(members)-1]).String() + ids.Term(newest).String())
	return fmt.Sprintf("%x %x %x", ids.Numbering(), sum, latest), ids.Err()
}

// membersOf returns the nodes of the classes, in rising order.
func membersOf(tx *storage.Tx, classes []string) (members []storage.ID) {
	isA, _ := tx.Lookup(rdf.IRI(rdf.RDFType)) // 0 matches no quad
	cursor := tx.Cursor(storage.POSG)
	for _, name := range classes {
		class, _ := tx.Lookup(ops.IRI(name))
		prefix := storage.Key{isA, class}
		_, count := tx.Rank(storage.POSG, prefix, 2)
		subjects := make([]storage.ID, count)
		cursor.Seek(prefix, 2)
		members = append(members, subjects[:cursor.Read([4][]storage.ID{2: subjects})]...)
	}
	slices.Sort(members)
	return members
}

// hashQuads hashes the quads of some sorted subjects, and finds the object
// that entered the dictionary last. It seeks only to cross a gap between them.
func hashQuads(tx *storage.Tx, subjects []storage.ID) (sum uint64, newest storage.ID) {
	var columns [4][]storage.ID
	for i := range columns {
		columns[i] = make([]storage.ID, batch)
	}
	hash, packed, cursor := xxhash.New(), []byte{}, tx.Cursor(storage.SPOG)
	for read, last := batch, storage.ID(0); read == batch && len(subjects) > 0; {
		if last < subjects[0] {
			cursor.SeekFrom(storage.Key{subjects[0]}, 0)
		}
		read, packed = cursor.Read(columns), packed[:0]
		for row, subject := range columns[0][:read] {
			for len(subjects) > 0 && subjects[0] < subject {
				subjects = subjects[1:]
			}
			if last = subject; len(subjects) == 0 || subjects[0] != subject {
				continue
			}
			for i := range columns {
				packed = binary.LittleEndian.AppendUint64(packed, uint64(columns[i][row]))
			}
			if _, inline := columns[2][row].Integer(); !inline {
				newest = max(newest, columns[2][row])
			}
		}
		_, _ = hash.Write(packed) // a hash never fails to write
	}
	return hash.Sum64(), newest
}
