package storage

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/base/base/graph/rdf"
)

func TestBlock_HoldsAnyIDs(t *testing.T) {
	for seed := range 300 {
		keys := rapid.Custom(func(t *rapid.T) []Key {
			few := rapid.SampledFrom(rapid.SliceOfN(rapid.Uint64(), 1, 70).Draw(t, "few"))
			small := rapid.Uint64Range(0, 1<<rapid.IntRange(0, 63).Draw(t, "bits"))
			return rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Key {
				return Key{ID(few.Draw(t, "a")), ID(small.Draw(t, "b")), ID(rapid.Uint64().Draw(t, "c")), 7}
			}), 1, 200).Draw(t, "keys")
		}).Example(seed)
		var columns [4][]ID
		for _, key := range keys {
			for i, id := range key {
				columns[i] = append(columns[i], id)
			}
		}
		b, ok := decodeBlock(new(blockEncoder).leaf(kindGraphs, columns))
		if !ok {
			t.Fatalf("seed %d: the block does not decode", seed)
		}
		for row, key := range keys {
			if b.key(row) != key {
				t.Fatalf("seed %d, row %d: got %v, want %v", seed, row, b.key(row), key)
			}
		}
	}
}

func TestCursorAndRank_AgreeWithASortedSlice(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	below := func(n uint64) ID { return ID(random.Uint64N(n)) }
	draw := func() Key {
		return Key{below(9), below(5) * 1000, below(40), 1 + below(400)}
	}
	keys := make([]Key, 200_000)
	for i := range keys {
		keys[i] = draw()
	}
	tx, run := newEmptyTx(), sortKeys(keys)
	tx.edit(pageKind(SPOG), run, false)
	keys = keys[:run.count]
	firstAtLeast := func(key Key, n, sign int) int {
		return sort.Search(len(keys), func(i int) bool { return comparePrefix(&keys[i], &key, n) >= sign })
	}

	cursor, column := tx.Cursor(SPOG), make([]ID, 1500)
	for i := range 3000 {
		key, n := draw(), random.IntN(5)
		key[random.IntN(4)] += below(2)
		low, high := firstAtLeast(key, n, 0), firstAtLeast(key, n, 1)
		if first, count := tx.Rank(SPOG, key, n); first != low || count != high-low || count > 0 && tx.KeyAt(SPOG, first) != keys[low] {
			t.Fatalf("Rank(%v, %d) = %d, %d; want %d, %d", key, n, first, count, low, high-low)
		}
		if cursor.Seek(key, n); i%2 == 0 {
			cursor.SeekFrom(key, n)
			low = firstAtLeast(key, 4, 0)
		}
		want := keys[low:high]
		if cursor.Next() != (len(want) > 0) || len(want) > 0 && cursor.Key() != want[0] {
			t.Fatalf("seeking %v, %d starts in the wrong place", key, n)
		}
		want = want[min(1, len(want)):min(len(want), 1+len(column))]
		if got := column[:cursor.Read([4][]ID{3: column})]; !slices.EqualFunc(got, want, func(id ID, key Key) bool { return id == key[3] }) {
			t.Fatalf("seeking %v, %d read %d keys, want %d", key, n, len(got), len(want))
		}
	}
}

func TestIntegerID_RoundTripsWithinItsRange(t *testing.T) {
	for n, fits := range map[int64]bool{0: true, -1: true, 1 << 58: true, -1 << 58: true, 1<<58 + 1: false, math.MinInt64: false} {
		id, ok := IntegerID(n)
		if back, _ := id.Integer(); ok != fits || ok && (back != n || id >= FirstTemporary || !id.IsLiteral()) {
			t.Errorf("%d gave %d, %t", n, back, ok)
		}
	}
}

func TestMerge_TakesTheMatchesOfSmallerStores(t *testing.T) {
	large, small := newEmptyTx(), newEmptyTx()
	large.AddBatch(numbered(t, 0, 100))
	small.AddBatch(numbered(t, 95, 105))
	small.CreateGraph(small.Intern(rdf.IRI("urn:empty")))
	merged, err := Merge(t.Context(), []*Tx{small, large}, []rdf.Quad{{Predicate: rdf.IRI("urn:p0")}})
	must(t, err)
	if merged.Len() != 103 || large.Len() != 100 || !slices.Equal(merged.GraphNames(), []rdf.Term{rdf.IRI("urn:empty")}) {
		t.Errorf("merged %d quads and the graphs %v; the large store has %d", merged.Len(), merged.GraphNames(), large.Len())
	}
}

func TestTermPages_CountLongNamespaces(t *testing.T) {
	tx := newEmptyTx()
	for n := range 10 {
		tx.Intern(rdf.IRI(fmt.Sprint("data:", n, strings.Repeat("a", termPageBytes), "/x")))
		tx.settle()
	}
	if pages := tx.trees[kindTermPlaces].count; pages != 10 {
		t.Errorf("ten terms of a page each took %d pages", pages)
	}
}
