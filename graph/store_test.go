package graph_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
)

// filesIn returns the size of each file under dir.
func filesIn(t *testing.T, dir string) map[string]int64 {
	t.Helper()
	sizes := map[string]int64{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		sizes[path] = info.Size()
		return err
	}))
	return sizes
}

func TestOpen_ReadingCreatesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "store")
	store := open(t, dir)
	must(t, store.Compact(t.Context()))
	if found := contents(t, store); len(found) != 0 || graph.Exists(dir) {
		t.Errorf("a missing store holds %v", found)
	}
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder was made: %v", err)
	}
	add(t, store, nil)
	must(t, os.Remove(filepath.Join(dir, ".gitignore")))
	add(t, store, numbered(0, 1))
	if ignore, _ := os.ReadFile(filepath.Join(dir, ".gitignore")); !graph.Exists(dir) || string(ignore) != "*\n" {
		t.Errorf("updates left no store, or one that git sees: %q", ignore)
	}
}

func TestUpdate_RefusesAFolderOfOtherFiles(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "notes.txt"), nil, 0o600))
	err := open(t, dir).Update(t.Context(), func(*graph.Tx) error { return nil })
	if err == nil || !strings.Contains(err.Error(), "notes.txt") || len(filesIn(t, dir)) != 1 {
		t.Errorf("got %v, and the files %v", err, filesIn(t, dir))
	}
}

func TestUpdate_WritesNothingUnlessItSucceedsAndChanges(t *testing.T) {
	store := open(t, t.TempDir())
	add(t, store, numbered(0, 3))
	before, err := store.Revision()
	must(t, err)

	add(t, store, numbered(0, 3))
	func() {
		defer func() { _ = recover() }()
		must(t, store.Update(t.Context(), func(tx *graph.Tx) error { must(t, tx.Add(numbered(3, 4)...)); panic("stop") }))
	}()
	ctx, cancel := context.WithCancel(t.Context())
	if err := store.Update(ctx, func(tx *graph.Tx) error { cancel(); return tx.Add(numbered(3, 4)...) }); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled update gave %v", err)
	}
	for _, object := range []rdf.Term{{}, rdf.String("\xff"), rdf.IRI("relative"), rdf.Blank("a b")} {
		quad := rdf.Quad{Subject: rdf.IRI("urn:s"), Predicate: rdf.IRI("urn:p"), Object: object}
		if store.Update(t.Context(), func(tx *graph.Tx) error { return tx.Add(quad) }) == nil {
			t.Errorf("%s was accepted", quad)
		}
	}
	if store.View(func(tx *graph.Tx) error { _ = tx.Add(numbered(3, 4)...); return nil }) == nil {
		t.Error("a write in View was not reported")
	}
	if after, _ := store.Revision(); after != before {
		t.Errorf("the revision went from %s to %s", before, after)
	}
}

func TestTx_FailsAfterItsEnd(t *testing.T) {
	store := open(t, t.TempDir())
	add(t, store, numbered(0, 3))
	var kept *graph.Tx
	must(t, store.View(func(tx *graph.Tx) error { kept = tx; return nil }))
	must(t, store.Close())
	var last error
	for _, last = range kept.Match(graph.Pattern{}) {
	}
	if last == nil || !errors.Is(store.View(func(*graph.Tx) error { return nil }), graph.ErrClosed) {
		t.Errorf("use after the end gave %v", last)
	}
}

func TestBatch_KeepsDocumentsBlankNodesApart(t *testing.T) {
	node := rdf.Blank("a")
	document := func(yield func(rdf.Quad, error) bool) {
		yield(rdf.Quad{Subject: node, Predicate: rdf.IRI("urn:p"), Object: node}, nil)
	}
	var batch graph.Batch
	must(t, errors.Join(batch.Read(t.Context(), document), batch.Read(t.Context(), document)))
	must(t, graph.InMemory().Update(t.Context(), func(tx *graph.Tx) error {
		must(t, tx.AddBatch(&batch))
		if quads := collect(t, tx.Sorted()); len(quads) != 2 || quads[0].Subject != quads[0].Object {
			t.Errorf("got %v", quads)
		}
		return nil
	}))
	if graph.InMemory().Replace(t.Context(), &batch, "") == nil {
		t.Error("a used batch was taken as empty")
	}
}

func TestGraphs_KeepsEmptyOnesThroughACompaction(t *testing.T) {
	store, batch, empty := open(t, t.TempDir()), batchOf(t, numbered(0, 3)), rdf.IRI("urn:empty")
	must(t, batch.AddGraph(empty))
	for _, name := range []rdf.Term{{}, rdf.String("text"), rdf.IRI("relative")} {
		if batch.AddGraph(name) == nil {
			t.Errorf("%q was taken as a graph's name", name)
		}
	}
	must(t, store.Replace(t.Context(), batch, ""))
	must(t, store.Compact(t.Context()))
	must(t, store.Check(t.Context()))
	must(t, store.View(func(tx *graph.Tx) error {
		names, err := tx.Graphs()
		used := map[rdf.Term]bool{}
		for _, name := range names {
			used[name], err = tx.Has(graph.Pattern{Graph: name})
			must(t, err)
		}
		if want := (map[rdf.Term]bool{empty: false, rdf.IRI("urn:g"): true}); !maps.Equal(used, want) {
			t.Errorf("graphs and whether they have quads: %v, want %v", used, want)
		}
		return err
	}))
}

func TestBatch_RefusesPartOfADocument(t *testing.T) {
	var batch graph.Batch
	err := batch.Read(t.Context(), func(yield func(rdf.Quad, error) bool) {
		for _, quad := range numbered(0, 100) {
			yield(quad, nil)
		}
		yield(rdf.Quad{}, errRollback)
	})
	if !errors.Is(err, errRollback) || !errors.Is(graph.InMemory().Replace(t.Context(), &batch, ""), errRollback) {
		t.Errorf("reading gave %v, and the batch could be stored", err)
	}
}

func TestMatch_RefusesAWriteInsideItsLoop(t *testing.T) {
	err := graph.InMemory().Update(t.Context(), func(tx *graph.Tx) error {
		must(t, tx.Add(numbered(0, 5000)...))
		for quad, err := range tx.Match(graph.Pattern{}) {
			if err = errors.Join(err, tx.Remove(quad), tx.Add(numbered(-1, 0)...)); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "inside a loop") {
		t.Errorf("got %v", err)
	}
}

func TestView_KeepsItsVersionAndBlocksNobody(t *testing.T) {
	dir := t.TempDir()
	reader, writer := open(t, dir), open(t, dir)
	add(t, writer, numbered(0, 3000))
	must(t, reader.View(func(tx *graph.Tx) error {
		add(t, writer, numbered(3000, 3003))
		must(t, writer.Compact(t.Context()))
		if found := len(collect(t, tx.Sorted())); found != 3000 {
			t.Errorf("the open view has %d quads", found)
		}
		return nil
	}))
	if found := len(contents(t, reader)); found != 3003 {
		t.Errorf("a new view has %d quads", found)
	}
}

func TestUpdate_NamesWhoKeepsItWaiting(t *testing.T) {
	dir := t.TempDir()
	impatient, err := graph.Open(dir, &graph.Options{LockTimeout: time.Millisecond})
	must(t, err)
	must(t, open(t, dir).Update(t.Context(), func(*graph.Tx) error {
		err := impatient.Update(t.Context(), func(*graph.Tx) error { return nil })
		if !errors.Is(err, graph.ErrBusy) || !strings.Contains(err.Error(), fmt.Sprint("pid ", os.Getpid())) {
			t.Errorf("got %v", err)
		}
		return nil
	}))
	add(t, open(t, dir), numbered(0, 1))
}

func TestUpdate_ConcurrentWritersLoseNothing(t *testing.T) {
	const writers = 16
	dir := filepath.Join(t.TempDir(), "store")
	shared := open(t, dir)
	var group sync.WaitGroup
	for i := range writers {
		store := shared
		if i%2 == 0 {
			store = open(t, dir)
		}
		group.Go(func() {
			err := store.Update(t.Context(), func(tx *graph.Tx) error { return tx.Add(numbered(tx.Len(), tx.Len()+1)...) })
			if err = errors.Join(err, store.Check(t.Context())); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); len(contents(t, shared)) != writers {
		t.Errorf("%d writers left %d quads", writers, len(contents(t, shared)))
	}
}

func TestUpdate_ReclaimsSpaceByItself(t *testing.T) {
	slow(t)
	dir := t.TempDir()
	store := open(t, dir)
	add(t, store, numbered(0, 5000))
	fresh, err := store.Size()
	must(t, err)
	document := numbered(0, 1)[0]
	for i := range 80 {
		must(t, store.Update(t.Context(), func(tx *graph.Tx) error {
			old := document
			document.Object = rdf.String(strings.Repeat(fmt.Sprint("version ", i), 2000))
			return errors.Join(tx.Remove(old), tx.Add(document))
		}))
		if size, _ := store.Size(); size > 2*fresh+400<<10 || len(filesIn(t, dir)) > 15 {
			t.Fatalf("after %d updates: %d bytes, from %d, in %v", i+1, size, fresh, filesIn(t, dir))
		}
	}
	must(t, store.Check(t.Context()))
}

func TestSorted_MergesRunsOfSubjects(t *testing.T) {
	slow(t)
	var quads []rdf.Quad
	for n := range 150_000 { // over two runs, and a tree of three levels
		quads = append(quads, rdf.Quad{Subject: rdf.IRI(fmt.Sprint("urn:", n*7919%150_000)), Predicate: rdf.IRI("urn:p"), Object: rdf.Integer(1)})
	}
	store := graph.InMemory()
	must(t, store.Replace(t.Context(), batchOf(t, quads), ""))
	must(t, store.Update(t.Context(), func(tx *graph.Tx) error { return tx.Remove(quads[60_000:63_000]...) }))
	must(t, store.Check(t.Context()))
	if found := contents(t, store); len(found) != 147_000 || !slices.IsSorted(found) {
		t.Errorf("%d lines, sorted: %t", len(found), slices.IsSorted(found))
	}
}
