package graph_test

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/base/base/graph"
)

// agedStore returns the folder of a closed store of several tables, and its quads.
func agedStore(t *testing.T) (dir string, quads []string) {
	t.Helper()
	slow(t)
	dir = t.TempDir()
	store := open(t, dir)
	add(t, store, numbered(0, 9000))
	must(t, store.Update(t.Context(), func(tx *graph.Tx) error { return tx.Remove(numbered(0, 3)...) }))
	quads = contents(t, store)
	must(t, store.Close())
	return dir, quads
}

func copyOf(t *testing.T, dir string) string {
	t.Helper()
	copied := t.TempDir()
	must(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func TestDamage_IsAlwaysFoundAndRepairInventsNothing(t *testing.T) {
	original, want := agedStore(t)
	random := rand.New(rand.NewPCG(1, 2))
	flipAt := func(position func(size int) int) func([]byte) []byte {
		return func(data []byte) []byte { data[position(len(data))] ^= 0x80; return data }
	}
	harms := []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func(data []byte) []byte { return data[:len(data)/2] },
		flipAt(func(int) int { return 0 }),
		flipAt(func(size int) int { return size - 2 }),
		flipAt(random.IntN), flipAt(random.IntN), flipAt(random.IntN),
	}
	for _, path := range slices.Sorted(maps.Keys(filesIn(t, original))) {
		name := path[len(original):]
		if slices.Contains([]string{".gitignore", "COMMITTED", "LOCK"}, filepath.Base(name)) {
			continue
		}
		for i, harm := range harms {
			dir := copyOf(t, original)
			data, err := os.ReadFile(dir + name)
			must(t, err)
			must(t, os.WriteFile(dir+name, harm(data), 0o600))

			store := open(t, dir)
			if err := store.Check(t.Context()); !errors.Is(err, graph.ErrDamaged) {
				t.Fatalf("%s, harm %d: Check gave %v", name, i, err)
			}
			read := 0
			err = store.View(func(tx *graph.Tx) error {
				for _, err := range tx.Sorted() {
					if err != nil {
						return err
					}
					read++
				}
				return nil
			})
			if !errors.Is(err, graph.ErrDamaged) && (err != nil || read != len(want)) {
				t.Fatalf("%s, harm %d: read %d of %d quads, with %v", name, i, read, len(want), err)
			}
			verifyRepair(t, store, want, filepath.Ext(name) != ".sst")
		}
	}
}

func verifyRepair(t *testing.T, store *graph.Store, before []string, whole bool) {
	t.Helper()
	old := filepath.Join(t.TempDir(), "old")
	kept, err := store.Repair(t.Context(), old)
	must(t, errors.Join(err, store.Check(t.Context())))
	after := contents(t, store)
	if kept != len(after) || whole && kept != len(before) || !graph.Exists(old) {
		t.Fatalf("repair said %d and kept %d of %d quads; old store kept: %t", kept, len(after), len(before), graph.Exists(old))
	}
	for _, quad := range after {
		if _, found := slices.BinarySearch(before, quad); !found {
			t.Fatalf("repair invented %s", quad)
		}
	}
}

func TestRepair_RebuildsADamagedIndexFromTheOthers(t *testing.T) {
	dir, want := agedStore(t)
	tables, err := filepath.Glob(filepath.Join(dir, "*", "000001.sst"))
	must(t, err)
	data, err := os.ReadFile(tables[0])
	must(t, err)
	clear(data[:2000]) // a table starts with the leaves of one index
	must(t, os.WriteFile(tables[0], data, 0o600))
	verifyRepair(t, open(t, dir), want, true)
}

func TestReplace_KeepsTheOldStoreReadable(t *testing.T) {
	dir, want := agedStore(t)
	old, store := filepath.Join(t.TempDir(), "old"), open(t, dir)
	must(t, store.Replace(t.Context(), batchOf(t, numbered(0, 1)), old))
	if len(contents(t, store)) != 1 || !slices.Equal(contents(t, open(t, old)), want) {
		t.Error("the new store or the kept one has the wrong quads")
	}
}

func TestReplace_KeepsTheOldStoreOnlyInAFreeFolder(t *testing.T) {
	dir, want := agedStore(t)
	store := open(t, dir)
	if store.Replace(t.Context(), new(graph.Batch), dir) == nil || !slices.Equal(contents(t, store), want) {
		t.Error("the store was kept in its own folder")
	}
}

func TestLostGeneration_IsDamageAndNotAnEmptyStore(t *testing.T) {
	dir, _ := agedStore(t)
	generations, err := filepath.Glob(filepath.Join(dir, "generation-*"))
	must(t, errors.Join(err, os.RemoveAll(generations[0])))
	store := open(t, dir)
	if err := store.View(func(*graph.Tx) error { return nil }); !errors.Is(err, graph.ErrDamaged) || !graph.Exists(dir) {
		t.Errorf("got %v", err)
	}
	_, err = store.Repair(t.Context(), "")
	must(t, errors.Join(err, store.Check(t.Context())))
}

func TestNewerFormat_IsRefusedUntouched(t *testing.T) {
	dir, _ := agedStore(t)
	must(t, os.WriteFile(filepath.Join(dir, "FORMAT"), []byte("base store format 999\n"), 0o600))
	before, store, nothing := filesIn(t, dir), open(t, dir), func(*graph.Tx) error { return nil }
	_, repairErr := store.Repair(t.Context(), "")
	for _, err := range []error{store.View(nothing), store.Update(t.Context(), nothing), store.Replace(t.Context(), new(graph.Batch), ""), repairErr} {
		if !errors.Is(err, graph.ErrNewerFormat) {
			t.Errorf("got %v", err)
		}
	}
	if !maps.Equal(before, filesIn(t, dir)) {
		t.Error("the files changed")
	}
}
