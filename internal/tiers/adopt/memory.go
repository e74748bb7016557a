package adopt

import (
	"encoding/base64"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/ops"
)

// A fingerprint is an XXH64 hash. A node's key is that of its subject's text;
// its content's is the exclusive or of those of its quads as N-Quads, so their
// order does not matter. Fingerprints are stored: their definition cannot change.
type fingerprint uint64

func keyOf(subject rdf.Term) fingerprint { return fingerprint(xxhash.Sum64String(subject.Value())) }

func fingerprintOf(node ops.Node) fingerprint {
	var h hasher
	var sum fingerprint
	for _, quad := range node.Quads {
		if quad.Subject == node.IRI {
			sum ^= h.quad(quad)
		}
	}
	return sum
}

type hasher struct{ line []byte }

// quad passes over what base itself adds to a node.
func (h *hasher) quad(quad rdf.Quad) fingerprint {
	if ops.Is(quad.Predicate, item.VersionsProperty) || ops.Is(quad.Predicate, "author") || isMark(quad) {
		return 0
	}
	h.line = quad.Append(h.line[:0])
	return fingerprint(xxhash.Sum64(h.line))
}

// versions is a node as the file last had it, and as adoption left it in the store.
type versions struct{ theirs, ours fingerprint }

// memory holds the versions of every node ever adopted, by key.
type memory map[fingerprint]versions

// In the graph, the memory is a few literals of packed entries: key, theirs and
// ours, big-endian. A quad for each node would show up in users' own queries.
const (
	memorySubject     = ops.Namespace + "adoption/graph.nq"
	base64Binary      = rdf.XSDNamespace + "base64Binary"
	entryBytes        = 3 * 8
	entriesPerLiteral = 512
)

func recall(tx *graph.Tx) (memory, error) {
	node, err := item.Read(tx, rdf.IRI(memorySubject))
	m := make(memory)
	for _, text := range node.Texts("fingerprints") {
		// What does not decode is forgotten, and the store's version of those nodes wins.
		packed, _ := base64.StdEncoding.DecodeString(text)
		for ; len(packed) >= entryBytes; packed = packed[entryBytes:] {
			at := func(i int) fingerprint { return fingerprint(binary.BigEndian.Uint64(packed[8*i:])) }
			m[at(0)] = versions{theirs: at(1), ours: at(2)}
		}
	}
	return m, err
}

// Untouched returns a test for whether a node of tx is as adoption left it.
func Untouched(tx *graph.Tx) (func(ops.Node) bool, error) {
	m, err := recall(tx)
	return func(node ops.Node) bool {
		last, adopted := m[keyOf(node.IRI)]
		return adopted && last.ours == fingerprintOf(node)
	}, err
}

// dropUnchanged removes from prints the nodes that the file had last time too.
func (m memory) dropUnchanged(prints map[fingerprint]fingerprint) {
	maps.DeleteFunc(prints, func(key, mark fingerprint) bool { return m[key].theirs == mark })
}

func (m memory) save(tx *graph.Tx) error {
	old, err := item.Read(tx, rdf.IRI(memorySubject))
	if err != nil {
		return err
	}
	current := ops.Node{IRI: old.IRI}
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(m)), entriesPerLiteral) {
		var packed []byte
		for _, key := range keys {
			for _, field := range []fingerprint{key, m[key].theirs, m[key].ours} {
				packed = binary.BigEndian.AppendUint64(packed, uint64(field))
			}
		}
		current.Quads = append(current.Quads, rdf.Quad{
			Subject: old.IRI, Predicate: ops.IRI("fingerprints"), Graph: ops.IRI("graph/adoption"),
			Object: rdf.Typed(base64.StdEncoding.EncodeToString(packed), base64Binary),
		})
	}
	if fingerprintOf(current) == fingerprintOf(old) {
		return nil
	}
	if err := tx.Remove(old.Quads...); err != nil {
		return err
	}
	return tx.Add(current.Quads...)
}
