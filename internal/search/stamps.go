package search

import (
	"slices"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers/ops"
)

// stampItems returns a hash of each item's quads. It reads ids, and no text.
func stampItems(tx *storage.Tx) map[storage.ID]uint64 {
	var subjects []storage.ID
	for _, c := range classes() {
		for key := range tx.Match(rdf.Quad{Predicate: rdf.IRI(rdf.RDFType), Object: ops.IRI(c.name)}, false) {
			subjects = append(subjects, key[0])
		}
	}
	slices.Sort(subjects)
	stamps := make(map[storage.ID]uint64, len(subjects))
	cursor := tx.Cursor(storage.SPOG)
	var predicates, objects [32]storage.ID
	for _, subject := range subjects {
		var stamp uint64
		cursor.Seek(storage.Key{subject}, 1)
		for read := len(objects); read == len(objects); {
			read = cursor.Read([4][]storage.ID{1: predicates[:], 2: objects[:]})
			for i := range read {
				stamp = mix(mix(stamp, predicates[i]), objects[i])
			}
		}
		stamps[subject] = stamp
	}
	return stamps
}

func mix(hash uint64, id storage.ID) uint64 {
	hash = (hash ^ uint64(id)) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}
