package storage

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"
)

// Reads of every index, nested and among writes, must see what a plain set holds.
func TestPendingWrites_AreSeenByEveryRead(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	draw := func() Key {
		integer := func(below int64) ID { id, _ := IntegerID(random.Int64N(below)); return id }
		return Key{integer(400), integer(3), integer(8), integer(2)}
	}
	tx, model, added, removed := newEmptyTx(), map[Key]bool{}, 0, 0
	write := func(key Key, insert bool) {
		switch {
		case insert && !model[key]:
			model[key] = true
			added++
		case !insert && model[key]:
			delete(model, key)
			removed++
		}
		map[bool]func(Key){true: tx.Insert, false: tx.Delete}[insert](key)
	}
	for range 8000 {
		write(draw(), true)
	}
	for step := range 400 {
		for range random.IntN(3) {
			key := draw()
			for range 1 + random.IntN(3) {
				write(key, random.IntN(2) == 0)
			}
		}
		o, n := Order(random.IntN(orderCount)), random.IntN(5)
		prefix := o.Key(draw())
		var want, got []Key
		for quad := range maps.Keys(model) {
			if key := o.Key(quad); comparePrefix(&key, &prefix, n) == 0 {
				want = append(want, key)
			}
		}
		slices.SortFunc(want, compareKeys)
		cursor := tx.Cursor(o)
		for cursor.Seek(prefix, n); cursor.Next(); {
			if got = append(got, cursor.Key()); len(got) == 1 && step%2 == 0 {
				tx.index(o) // as an inner loop's read might
			}
		}
		if !slices.Equal(got, want) || tx.CountPrefix(o, prefix, n) != len(want) || tx.Err() != nil {
			t.Fatalf("step %d: %v has %d keys with %v, want %d; %v", step, o, len(got), prefix[:n], len(want), tx.Err())
		}
	}
	if gotAdded, gotRemoved := tx.Changes(); gotAdded != added || gotRemoved != removed || len(tx.NamedGraphs()) != 2 {
		t.Errorf("added %d and removed %d, want %d and %d", gotAdded, gotRemoved, added, removed)
	}
}
