package search

import (
	"os"
	"slices"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
)

// stampItems returns a hash of each item's quads. It reads ids, and no text. An
// adopted handoff has no stored text, so its hash covers its file, whose own stamp is returned too.
func stampItems(tier *tiers.Tier, tx *storage.Tx) (stamps map[storage.ID]uint64, watched map[string]uint64) {
	var subjects []storage.ID
	for _, c := range classes() {
		for key := range tx.Match(rdf.Quad{Predicate: rdf.IRI(rdf.RDFType), Object: ops.IRI(c.name)}, false) {
			subjects = append(subjects, key[0])
		}
	}
	slices.Sort(subjects)
	stamps, watched = make(map[storage.ID]uint64, len(subjects)), map[string]uint64{}
	doc, _ := tx.Lookup(ops.IRI("handoffDoc"))
	text, _ := tx.Lookup(ops.IRI("documentText"))
	cursor := tx.Cursor(storage.SPOG)
	var predicates, objects [32]storage.ID
	for _, subject := range subjects {
		var stamp uint64
		var hasDoc, hasText bool
		cursor.Seek(storage.Key{subject}, 1)
		for read := len(objects); read == len(objects); {
			read = cursor.Read([4][]storage.ID{1: predicates[:], 2: objects[:]})
			for i := range read {
				stamp = mix(mix(stamp, predicates[i]), objects[i])
				hasDoc, hasText = hasDoc || predicates[i] == doc, hasText || predicates[i] == text
			}
		}
		if hasDoc && !hasText {
			if h := readItem(tx, subject).asHandoff(tier); h.Doc != "" && !h.Received {
				path := h.Doc
				watched[path] = stampFile(path)
				stamp = mix(stamp, storage.ID(watched[path]))
			}
		}
		stamps[subject] = stamp
	}
	return stamps, watched
}

func stampFile(path string) uint64 {
	info, err := os.Stat(path)
	if err != nil {
		return 0
	}
	return mix(mix(1, storage.ID(info.ModTime().UnixNano())), storage.ID(info.Size()))
}

func mix(hash uint64, id storage.ID) uint64 {
	hash = (hash ^ uint64(id)) * 0x9E3779B97F4A7C15
	return hash ^ hash>>29
}
