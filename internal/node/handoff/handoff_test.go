package handoff

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/base/base/internal/node/handoff/document"
	"github.com/base/base/internal/test/testenv"
	"github.com/base/base/internal/tiers"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newService returns a service in a new workspace that holds plan.md.
func newService(tb testing.TB) Service {
	tb.Helper()
	dir, home := tb.TempDir(), tiers.Home{Base: tb.TempDir()}
	_, created, err := tiers.Scaffold(dir, home)
	must(created, err)
	must(0, os.WriteFile(filepath.Join(dir, "plan.md"), []byte("Next: ship it.\n"), 0o600))
	set := must(tiers.Find(dir, home))
	tb.Cleanup(func() { must(0, set.Close()) })
	return Service{Tiers: set, Now: time.Now, Warn: func(error) {}}
}

func newDraft(slug, decisions string) Draft {
	draft := Draft{Slug: slug, Sections: map[document.Section]string{}, Links: Links{Continue: true}}
	for _, name := range document.Required() {
		draft.Sections[name] = "None."
	}
	draft.Sections[document.Decisions] = decisions
	return draft
}

// Whatever is done, a lane has at most one open handoff, and nothing is archived in silence.
func TestRandomLifecycles(t *testing.T) {
	s, ctx, random := newService(t), t.Context(), rand.New(rand.NewPCG(1, 2))
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var before []Item
	for step := range 80 {
		var change *Change
		if verb := random.IntN(7); verb < 3 || len(before) == 0 {
			change = must(s.Register(ctx, Registration{
				Kind: Kind(oneOf("handoff", "handoff", "fork")), Doc: oneOf("a.md", "b.md", "c.md"), Force: true,
				Project: oneOf("οδός", "ΟΔΌΣ", "İş", "iş"), Lane: oneOf("", "", "ß", "SS"),
			}))
		} else if item := before[random.IntN(len(before))]; verb == 3 {
			change = must(s.Archive(ctx, item.Kind, item.Slug))[0]
		} else if verb == 4 && item.Status != Archived {
			change = must(s.Snooze(ctx, item.Kind, 1, item.Slug))[0]
		} else if verb == 5 && item.Kind == Handoff {
			change = must(s.ToFork(ctx, item.Slug))
		} else {
			change = must(s.Unarchive(ctx, item.Kind, item.Slug))[0]
		}
		after := must(s.List(ctx, Filter{All: true}))
		open := keep(after, func(item Item) bool { return item.Status != Archived })
		for _, item := range open {
			rivals := keep(open, func(other Item) bool { return other.isOpenIn(item.Project) && sameName(other.Lane, item.Lane) })
			if item.Kind == Handoff && len(rivals) > 1 {
				t.Fatalf("step %d %+v: open side by side are %v", step, change, slugsOf(rivals))
			}
		}
		for _, item := range before {
			if item.Status != Archived && slices.Contains(slugsOf(open), item.Slug) == slices.Contains(change.Archived, item.Slug) {
				t.Fatalf("step %d %+v misreports %s", step, change, item.Slug)
			}
		}
		before = after
	}
}

func TestAuthorsAtOnceFormOneChain(t *testing.T) {
	const authors = 6
	s := newService(t)
	var group sync.WaitGroup
	for i := range authors {
		group.Go(func() {
			if _, err := s.Author(t.Context(), newDraft("same", fmt.Sprint("- [operator-ruled] Ruling ", i))); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	r := must(s.Resume(t.Context(), "", Filter{}))
	written := must(os.ReadDir(filepath.Dir(r.Doc)))
	if len(r.Chain) != authors || len(r.Settled) != authors || len(written) != authors {
		t.Errorf("a chain of %d, %d rulings and %d files; want %d of each", len(r.Chain), len(r.Settled), len(written), authors)
	}
}

func TestCorpusReadsTheSameWithBOMAndCRLF(t *testing.T) {
	corpus, saved := testenv.Shared(t, "corpus/gz"), t.TempDir()
	for _, file := range must(os.ReadDir(corpus)) {
		text := "\uFEFF" + strings.ReplaceAll(string(must(os.ReadFile(filepath.Join(corpus, file.Name())))), "\n", "\r\n")
		must(0, os.WriteFile(filepath.Join(saved, file.Name()), []byte(text), 0o600))
	}
	read := func(dir string) string {
		s := newService(t)
		var invalid []string
		for _, verdict := range s.Validate(t.Context(), must(filepath.Glob(filepath.Join(dir, "*.md"))), false) {
			if !verdict.Valid {
				invalid = append(invalid, filepath.Base(verdict.Path)[:8])
			}
		}
		imported := must(s.Import(t.Context(), dir, ""))
		return fmt.Sprint(invalid, len(imported.Handoffs), imported.Rulings, " ", imported.Opened, operatorsTexts(must(s.Rulings(t.Context(), "", 0))))
	}
	clean := read(corpus)
	if want := "[20260321 20260715] 8 48 20261112T022806Z-hex-spec-funded"; !strings.HasPrefix(clean, want) {
		t.Errorf("got %.80s, want %s", clean, want)
	}
	if got := read(saved); got != clean {
		t.Errorf("the copies read as %s", got)
	}
}

// BenchmarkRegister shows how the cost of a create grows with a project's history.
func BenchmarkRegister(b *testing.B) {
	for _, history := range []int{1, 2000} {
		b.Run(fmt.Sprint("history=", history), func(b *testing.B) {
			s, dir := newService(b), b.TempDir()
			for i := range history {
				text := fmt.Sprintf("---\nmode: CREATE\ntimestamp: %s\ncontinues_from: h%d.md\n---\n## Decisions Made\n- [operator-ruled] Ruling %d.\n", time.Unix(int64(i), 0).Format(time.RFC3339), i-1, i)
				must(0, os.WriteFile(filepath.Join(dir, fmt.Sprintf("h%d.md", i)), []byte(text), 0o600))
			}
			must(s.Import(b.Context(), dir, ""))
			for i := 0; b.Loop(); i++ {
				must(s.Register(b.Context(), Registration{Doc: "plan.md", Slug: fmt.Sprint("s", i)}))
			}
		})
	}
}

func TestADamagedGlobalTierHidesNothingInTheWorkspace(t *testing.T) {
	s, ctx := newService(t), t.Context()
	must(s.Author(ctx, newDraft("here", "None.")))
	global := Service{Tiers: s.Tiers, Global: true, Now: time.Now, Warn: func(error) {}}
	must(global.Register(ctx, Registration{Doc: "plan.md"}))
	for _, table := range must(filepath.Glob(filepath.Join(s.Tiers.Global.Dir(), "store", "*", "*.sst"))) {
		must(0, os.Remove(table))
	}
	s.Tiers = must(tiers.Find(s.Tiers.Dir, s.Tiers.Home))
	t.Cleanup(func() { must(0, s.Tiers.Close()) })

	if items, err := s.List(ctx, Filter{}); len(items) != 1 || err == nil {
		t.Errorf("List gave %d items and the error %v; want the workspace's one, and an error", len(items), err)
	}
	for _, ref := range []string{"", "here"} {
		if _, err := s.Resume(ctx, ref, Filter{}); err != nil {
			t.Errorf("Resume(%q): %v", ref, err)
		}
	}
}

func TestAFailedCreateRemovesOnlyAnUnregisteredDocument(t *testing.T) {
	s, ctx := newService(t), t.Context()
	change := must(s.Author(ctx, newDraft("kept", "None.")))
	e := must(s.newEntry(ctx, Handoff, "", ""))
	e.Slug, e.Doc = change.Slug, change.Path
	if err := s.withdraw(ctx, e); err == nil || e.DocMissing() {
		t.Errorf("a registered document was withdrawn (error: %v)", err)
	}
	e.Slug = "never-committed"
	if err := s.withdraw(ctx, e); err != nil || !e.DocMissing() {
		t.Errorf("an unregistered document was left (error: %v)", err)
	}
}
