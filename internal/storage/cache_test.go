package storage

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage/pages"
)

// numbers returns the objects of a store that numbered has filled, and the pages that it had to fetch.
func numbers(t *testing.T, store *Store) (objects []int64, fetched int) {
	t.Helper()
	must(t, store.View(func(tx *Tx) error {
		for key := range tx.Match(rdf.Quad{}, false) {
			n, _ := key[2].Integer()
			objects = append(objects, n)
		}
		fetched = tx.PagesRead()
		return nil
	}))
	slices.Sort(objects)
	return objects, fetched
}

func TestCache_OutlivesTransactionsAndCommits(t *testing.T) {
	dir := pages.Dir{Path: t.TempDir()}
	store, other := Open(dir, time.Second), Open(dir, time.Second)
	must(t, store.Update(t.Context(), adding(t, 0, 10_000)))
	_, cold := numbers(t, store)
	_, warm := numbers(t, store)
	for i, writer := range []*Store{store, other} {
		must(t, writer.Update(t.Context(), adding(t, -1-i, -i)))
		if all, changed := numbers(t, store); cold < 10 || warm != 0 || changed > 3 || len(all) != 10_001+i {
			t.Errorf("fetched %d pages, then %d, and %d after commit %d", cold, warm, changed, i)
		}
	}
	must(t, errors.Join(store.Close(), other.Close()))
}

func TestCache_StaysWithinItsBound(t *testing.T) {
	cache, held := new(sharedCache), 0
	for number := range pages.Number(50_000) {
		cache.add(number, decodedPage{}, 4096)
	}
	for number := range pages.Number(50_000) {
		if entry := cache.find(number); entry != nil {
			held += entry.bytes
		}
	}
	if held != cache.bytes || held > maxCachedBytes || held < maxCachedBytes*9/10 {
		t.Errorf("it holds %d bytes and counts %d", held, cache.bytes)
	}
}

func TestLongLivedStore_SeesWhatOthersDoAtOnce(t *testing.T) {
	top := t.TempDir()
	path, copied := filepath.Join(top, "store"), filepath.Join(top, "copy")
	reader := Open(pages.Dir{Path: path}, time.Second)
	write := func(path string, n int) error {
		other := Open(pages.Dir{Path: path}, time.Second)
		return errors.Join(other.Update(t.Context(), adding(t, n, n+1)), other.Close())
	}
	for _, step := range []struct {
		do   func() error
		want []int64
	}{
		{func() error { return write(path, 1) }, []int64{1}},
		{func() error { return errors.Join(os.CopyFS(copied, os.DirFS(path)), write(path, 2)) }, []int64{1, 2}},
		// The copy goes on to give the same page numbers to other quads.
		{func() error { return errors.Join(write(copied, 3), os.RemoveAll(path), os.Rename(copied, path)) }, []int64{1, 3}},
		{func() error { return os.RemoveAll(path) }, nil},
	} {
		must(t, step.do())
		for range 2 { // the second is late enough for the folder's stamp to be trusted
			if got, _ := numbers(t, reader); !slices.Equal(got, step.want) {
				t.Fatalf("got %v, want %v", got, step.want)
			}
			time.Sleep(60 * time.Millisecond)
		}
		if generations, _ := filepath.Glob(filepath.Join(path, "generation-*")); len(generations) > 1 {
			t.Errorf("an idle reader kept %v", generations)
		}
	}
	must(t, reader.Close())
}
