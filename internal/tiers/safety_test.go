package tiers

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/backup"
	"github.com/base/base/internal/tiers/ops"
)

// withLoops makes a workspace whose open loops are a and f.
func withLoops(t *testing.T) *Tier {
	t.Helper()
	layOut(t, map[string]string{"shop/.base/base.toml": "project = 'p'", "shop/.base/a.md": "text of a", "shop/src/": ""})
	tier := find(t, "shop").Workspace
	put(t, tier, "a", "project=p createdAt=2026-01-01 handoffDoc=.base/a.md")
	put(t, tier, "f", "project=p kind=fork")
	put(t, tier, "done", "project=p status=archived")
	return tier
}

func restoreSafetyCopy(t *testing.T, dir string) *Tier {
	t.Helper()
	_, err := find(t, dir).RestoreSafetyCopy(t.Context())
	must(t, err)
	s := find(t, dir)
	if loss := s.Vanished(); loss != nil {
		t.Errorf("still reported: %s", loss)
	}
	return s.Workspace
}

func TestSafetyCopyOutlivesTheWholeFolder(t *testing.T) {
	withLoops(t)
	if loss := find(t, "shop").Vanished(); loss != nil {
		t.Fatal(loss)
	}
	must(t, os.RemoveAll("shop/.base"))
	if loss := find(t, "shop/src").Vanished(); loss == nil || !strings.Contains(loss.String(), "base restore --safety-copy") {
		t.Fatalf("loss: %v", loss)
	}
	tier := restoreSafetyCopy(t, "shop/src")
	wantOpen(t, tier, "a f")
	if text, _ := os.ReadFile("shop/.base/a.md"); string(text) != "text of a" || tier.set.Config.Project != "p" {
		t.Errorf("document %q, project %s", text, tier.set.Config.Project)
	}
}

func TestWritesAfterALossLeaveTheCopyAlone(t *testing.T) {
	withLoops(t)
	must(t, os.RemoveAll("shop/.base/store"))
	put(t, find(t, "shop").Workspace, "b", "project=p createdAt=2026-01-01")
	must(t, os.RemoveAll("shop/.base/store"))

	// Here the global home is out of reach, as in a sandbox.
	home := os.Getenv("BASE_HOME")
	t.Setenv("BASE_HOME", os.DevNull)
	put(t, find(t, "shop").Workspace, "f", "project=other kind=fork")
	t.Setenv("BASE_HOME", home)
	put(t, find(t, "shop").Workspace, "c", "project=p lane=x")

	if find(t, "shop").Vanished() == nil {
		t.Fatal("a new store hid the loss")
	}
	wantOpen(t, restoreSafetyCopy(t, "shop"), "b c f f-restored")
}

func TestADismissedLossIsNotReported(t *testing.T) {
	withLoops(t)
	must(t, os.RemoveAll("shop/.base/store"))
	s := find(t, "shop")
	if loss, err := s.DismissSafetyCopy(); loss == nil || err != nil || s.Vanished() != nil {
		t.Errorf("dismissed %v, %v", loss, err)
	}
	wantOpen(t, restoreSafetyCopy(t, "shop"), "a f")
}

func TestSafetyCopyFollowsEditsAndHeals(t *testing.T) {
	tier := withLoops(t)
	write(t, "shop/.base/a.md", "a, edited")
	put(t, tier, "f", "project=p kind=fork name=changed")
	copies, _ := filepath.Glob("home/.base-gbl/safety/*/*/*/*")
	logs, _ := filepath.Glob("home/.base-gbl/safety/*/*/*.nq")
	if copies = append(copies, logs...); len(copies) != 3 {
		t.Fatalf("want the items, a document and the config: %q", copies)
	}
	for _, path := range copies {
		must(t, os.Truncate(path, 0))
	}
	must(t, tier.RenewSafetyCopy(t.Context()))
	must(t, os.RemoveAll("shop/.base"))
	wantOpen(t, restoreSafetyCopy(t, "shop"), "a f=changed")
	if text, _ := os.ReadFile("shop/.base/a.md"); string(text) != "a, edited" {
		t.Errorf("document %q", text)
	}
}

func TestRestoreLeavesNewerLoopsInTheSafetyCopy(t *testing.T) {
	tier := withLoops(t)
	var saved bytes.Buffer
	_, err := tier.Backup(t.Context(), &saved)
	must(t, err)
	put(t, tier, "later", "kind=fork")

	whole := saved.String()
	for text, want := range map[string]error{
		whole[:len(whole)/2]:                      backup.ErrDamaged,
		strings.Replace(whole, "fork", "f0rk", 1): backup.ErrDamaged,
		whole + whole:                             backup.ErrDamaged,
		"":                                        backup.ErrNotBackup,
	} {
		if _, err := tier.Restore(t.Context(), strings.NewReader(text), false); !errors.Is(err, want) {
			t.Errorf("%v, want %v", err, want)
		}
	}
	wantOpen(t, tier, "a f later")

	r, err := tier.Restore(t.Context(), strings.NewReader("\ufeff"+strings.ReplaceAll(whole, "\n", "\r\n")), false)
	if err != nil || len(r.Loops) != 1 || tier.set.Vanished() != nil {
		t.Errorf("%+v, %v", r, err)
	}
	wantOpen(t, tier, "a f")
	wantOpen(t, restoreSafetyCopy(t, "shop"), "a f later")
}

func TestNoRestoreHidesAnEarlierOnesLoops(t *testing.T) {
	tier := withLoops(t)
	var saved bytes.Buffer
	_, err := tier.Backup(t.Context(), &saved)
	must(t, err)
	for i, slug := range []string{"first", "second"} {
		put(t, tier, slug, "kind=fork")
		if r, err := tier.Restore(t.Context(), bytes.NewReader(saved.Bytes()), false); err != nil || len(r.Loops) != i+1 {
			t.Errorf("%+v, %v", r, err)
		}
	}
	wantOpen(t, restoreSafetyCopy(t, "shop"), "a f first second")
}

func TestRestoringReplacesNoOtherProjectsLoop(t *testing.T) {
	tier := withLoops(t)
	put(t, tier, "f", "project=p kind=fork name=lost updatedAt=2026-02-01")
	must(t, os.RemoveAll("shop/.base/store"))
	put(t, find(t, "shop").Workspace, "f", "project=other kind=fork name=imported updatedAt=2026-01-01")
	wantOpen(t, restoreSafetyCopy(t, "shop"), "a f-restored=lost f=imported")
}

func TestAdoptingAgainIsNotNewWork(t *testing.T) {
	layOut(t, map[string]string{originalPath: nquads(
		handoff("old", "project=p status=open createdAt=2026-01-01"), handoff("new", "project=p status=open createdAt=2026-01-02"))})
	put(t, find(t, "shop").Workspace, "old", "project=p status=open kind=fork updatedAt=2026-01-03")
	must(t, os.RemoveAll("shop/.base/store"))
	wantOpen(t, find(t, "shop").Workspace, "new")
	wantOpen(t, restoreSafetyCopy(t, "shop"), "new old")
}

func TestAReminderOfAnyStatusButArchivedIsSaved(t *testing.T) {
	must(t, withLoops(t).Update(t.Context(), func(tx *graph.Tx) error {
		active, archived := handoff("r", "status=active"), handoff("gone", "status=archived")
		active[0].Object, archived[0].Object = ops.IRI("Reminder"), ops.IRI("Reminder")
		return tx.Add(append(active, archived...)...)
	}))
	must(t, os.RemoveAll("shop/.base/store"))
	wantOpen(t, restoreSafetyCopy(t, "shop"), "a f r")
}

func TestRestoringLosesNoSavedFile(t *testing.T) {
	tier := withLoops(t)
	write(t, "shop/src/b.md", "text of b")
	put(t, tier, "b", "kind=fork handoffDoc=src/b.md")
	must(t, errors.Join(os.RemoveAll("shop/.base"), os.RemoveAll("shop/src")))
	_, _, err := Scaffold("shop", testHome())
	must(t, err)
	write(t, "shop/.base/a.md", "new work")
	write(t, "shop/src", "a file where b's folder was")

	tier = restoreSafetyCopy(t, "shop")
	wantOpen(t, tier, "a b f")
	if project := tier.set.Config.Project; project != "p" {
		t.Errorf("the scaffold's config hid the saved one: project %s", project)
	}
	must(t, os.Remove("shop/src"))
	restoreSafetyCopy(t, "shop")
	for pattern, want := range map[string]string{"shop/.base/a.md": "new work", "shop/.base/set-aside/*/a.md": "text of a", "shop/src/b.md": "text of b"} {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			t.Fatalf("no %s", pattern)
		}
		if text, _ := os.ReadFile(paths[0]); string(text) != want {
			t.Errorf("%s has %q", paths[0], text)
		}
	}
}

func TestRestoringClearsWhatHasTheStoresPlace(t *testing.T) {
	for _, junk := range []string{"shop/.base/store", "shop/.base/store/junk"} {
		var saved bytes.Buffer
		_, err := withLoops(t).Backup(t.Context(), &saved)
		must(t, err)
		must(t, os.RemoveAll("shop/.base/store"))
		write(t, junk, "junk")
		wantOpen(t, restoreSafetyCopy(t, "shop"), "a f")

		must(t, os.RemoveAll("shop/.base/store"))
		write(t, junk, "junk")
		tier := find(t, "shop").Workspace
		_, err = tier.Restore(t.Context(), bytes.NewReader(saved.Bytes()), false)
		must(t, err)
		wantOpen(t, tier, "a f")
	}
}

// BenchmarkSafetyCopy compares a write with and without its safety copy, among
// 191 open loops that each have a 4 KB document, on disk and in the graph.
func BenchmarkSafetyCopy(b *testing.B) {
	layOut(b, map[string]string{"shop/.base/": ""})
	fork := func(slug string) []rdf.Quad {
		text := strings.Repeat(slug+"-word-", 400)
		write(b, "shop/"+slug+".md", text)
		return handoff(slug, "project=p kind=fork status=open name=n createdAt=2026-01-01 lastActive=2026-01-01 handoffDoc="+slug+".md documentText="+text)
	}
	must(b, find(b, "shop").Workspace.Update(b.Context(), func(tx *graph.Tx) (err error) {
		for i := 0; i < 191 && err == nil; i++ {
			err = tx.Add(fork(fmt.Sprint("f", i))...)
		}
		return err
	}))
	var spent [2]time.Duration
	for i := 0; b.Loop(); i++ {
		for side, slug := range []string{"global", "shop"} { // the global tier has no safety copy
			s := find(b, "shop")
			tier := []*Tier{s.Global, s.Workspace}[side]
			started := time.Now()
			must(b, tier.Update(b.Context(), func(tx *graph.Tx) error {
				return errors.Join(tx.Remove(handoff("f0", fmt.Sprint("n=", slug, i-1))[1:]...), tx.Add(handoff("f0", fmt.Sprint("n=", slug, i))...))
			}))
			spent[side] += time.Since(started)
			must(b, s.Close())
		}
	}
	b.ReportMetric(spent[0].Seconds()*1000/float64(b.N), "without-ms")
	b.ReportMetric(spent[1].Seconds()*1000/float64(b.N), "with-ms")
}
