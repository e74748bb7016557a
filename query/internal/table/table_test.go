package table

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/base/base/internal/storage"
	"github.com/base/base/query/internal/budget"
)

// TestMain seeds the property tests. The command line may choose another seed.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func unlimited(t *testing.T) *budget.Budget {
	t.Helper()
	b := budget.Start(t.Context(), 1<<40)
	t.Cleanup(b.Close)
	return b
}

// ids draws ids that lie a stride apart from some base, as those of one kind do.
func ids(t *rapid.T, label string, count int) []storage.ID {
	base := rapid.SampledFrom([]storage.ID{0, 5, bitmapIDs - 700, 1<<32 - 9, storage.FirstTemporary}).Draw(t, label+" base")
	stride := rapid.SampledFrom([]storage.ID{1, 4, 12}).Draw(t, label+" stride")
	span := rapid.SampledFrom([]int{1, 10, 5000}).Draw(t, label+" span")
	step := rapid.IntRange(1, 4999).Draw(t, label+" step")
	list := make([]storage.ID, count)
	for i := range list {
		list[i] = base + stride*storage.ID((i*step+i*i/7)%span)
	}
	return list
}

func TestDirectoryFindsWhatAMapDoes(t *testing.T) {
	b := unlimited(t)
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(0, 300).Draw(t, "count")
		keys, values := ids(t, "key", count), ids(t, "value", count)
		if rapid.Bool().Draw(t, "sorted") {
			slices.Sort(keys)
		}
		columns, model := []Column{NewColumn(b, count), NewColumn(b, count)}, map[storage.ID][]storage.ID{}
		for i, key := range keys {
			columns[0].Append(b, values[i:i+1])
			columns[1].Append(b, keys[i:i+1])
			model[key] = append(model[key], values[i])
		}
		d := NewDirectory(b, columns, 1)
		for _, near := range append(keys, 0) {
			for _, key := range []storage.ID{near, near - 1, near + 2, near + 4, near + 1<<32} {
				var got []storage.ID
				for n, end := d.Find(key); n < end; n++ {
					got = append(got, d.Columns[0].At(n))
				}
				if !slices.Equal(got, model[key]) {
					t.Fatalf("key %d: got %v, want %v", key, got, model[key])
				}
			}
		}
	})
}

func TestDirectoryRefusesScatteredKeys(t *testing.T) {
	b := unlimited(t)
	keys := NewColumn(b, 3)
	keys.Append(b, []storage.ID{1, 2, 1 << 60})
	if NewDirectory(b, []Column{keys}, 0) != nil {
		t.Error("got a directory with a bit for each of 2^60 ids")
	}
}

func TestSetsAgreeWithAMap(t *testing.T) {
	b := unlimited(t)
	single, pairs := NewIDSet(b), NewSet(b, 2)
	rapid.Check(t, func(t *rapid.T) {
		single.Reset()
		pairs.Reset()
		numbers := map[storage.ID]int{}
		for _, id := range ids(t, "id", rapid.SampledFrom([]int{3, 6 * hashedIDs}).Draw(t, "count")) {
			want, known := numbers[id]
			if !known {
				want = len(numbers)
				numbers[id] = want
			}
			if single.Has(id) != known || single.Add(id) == known || single.List()[want] != id {
				t.Fatalf("IDSet is wrong about %d, known: %t", id, known)
			}
			if got, added := pairs.Add([]storage.ID{id / 2, id}); got != want || added == known {
				t.Fatalf("Set numbers %d as %d, want %d", id, got, want)
			}
		}
	})
}
