package sessionstart

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

// workspace is a scaffolded folder, under a home of its own.
type workspace struct {
	*testing.T
	dir string
}

func newWorkspace(t *testing.T, config string) workspace {
	t.Setenv("BASE_HOME", t.TempDir())
	w := workspace{t, t.TempDir()}
	_, _, err := tiers.Scaffold(w.dir, tiers.Home{Base: os.Getenv("BASE_HOME")})
	w.check(err)
	w.check(os.WriteFile(w.path("base.toml"), []byte(config), 0o600))
	return w
}

func (w workspace) path(name string) string { return filepath.Join(w.dir, ".base", name) }

func (w workspace) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w workspace) with(use func(*tiers.Set)) {
	set, err := tiers.Find(w.dir, tiers.Home{Base: os.Getenv("BASE_HOME")})
	w.check(err)
	use(set)
	w.check(set.Close())
}

func (w workspace) insert(turtle string) {
	update, err := query.PrepareUpdate("INSERT DATA { GRAPH <urn:g> {"+turtle+"} }", query.Options{Prefixes: node.Prefixes(), Base: "urn:x"})
	w.check(err)
	w.with(func(set *tiers.Set) {
		w.check(set.Workspace.Update(w.Context(), func(tx *graph.Tx) error { return update.Run(w.Context(), query.RunOptions{}, tx) }))
	})
}

// start returns what a session is told, and records it.
func (w workspace) start() (text string) {
	w.with(func(set *tiers.Set) {
		brief := compose(w.Context(), set, Options{})
		text = brief.Text
		w.check(brief.Delivered())
	})
	return text
}

func (w workspace) wants(text string, parts ...string) {
	w.Helper()
	for _, part := range parts {
		if absent, ok := strings.CutPrefix(part, "!"); strings.Contains(text, absent) == ok {
			w.Errorf("want %q of:\n%s", part, text)
		}
	}
}

func openLoop(kind, slug string, day int) string {
	return fmt.Sprintf(`%s a ops:Handoff; ops:kind %q; ops:status "open"; ops:project %q; ops:handoffDoc "docs/%s.md"; ops:createdAt %s .`,
		node.IRI("handoff", slug), kind, slug[len(slug)-3:], slug, node.Time(time.Date(2020, 1, day, 0, 0, 0, 0, time.UTC)))
}

func TestAHeavyUserIsToldEveryName(t *testing.T) {
	w := newWorkspace(t, `project = "shop"`)
	var turtle strings.Builder
	var names []string
	for i := range 191 {
		name := fmt.Sprintf("journal-gateway-webhook-%03d", i)
		names = append(names, name)
		switch {
		case i < 24:
			turtle.WriteString(openLoop("handoff", name, i))
		case i < 24+157:
			turtle.WriteString(openLoop("fork", name, i))
		default:
			fmt.Fprintf(&turtle, `%s a ops:Reminder; ops:name %q .`, node.IRI("reminder", fmt.Sprint(i)), name)
		}
	}
	w.insert(turtle.String() + `<urn:n> a ops:Note; ops:noteText "a note"; ops:noteType "question" . <urn:m> a ops:Note; ops:noteText "more" .`)
	for _, pass := range []string{"from the store", "from the cache"} {
		text := w.start()
		w.wants(text, names...)
		w.wants(text, "base: 24 open handoffs, 157 open forks, 10 due reminders.\n", "newest:\n- docs/"+names[23]+".md (", "a note", "base brief --full")
		if len(text) > 10_000 {
			t.Errorf("%s: %d bytes", pass, len(text))
		}
	}
	w.check(os.WriteFile(w.path("base.toml"), []byte("signal.host_limit = 0"), 0o600))
	w.wants(w.start(), "1 unchanged note", names[24]+".md (project 024, ")
}

func TestAnAdoptedHandoffsNextStepIsReadOnlyFromInsideTheWorkspace(t *testing.T) {
	w, outside := newWorkspace(t, ""), filepath.Join(t.TempDir(), "secret.md")
	w.check(files.Create(filepath.Join(w.dir, "docs", "inside.md"), []byte("## Next steps\r\n1. Ship it.\r\n"), 0o600))
	w.check(files.Create(outside, []byte("## Next steps\n1. Leak it.\n"), 0o600))
	w.insert(openLoop("handoff", "inside", 1) + fmt.Sprintf(`<urn:h> a ops:Handoff; ops:handoffDoc %q .`, outside))
	w.wants(w.start(), "Next: Ship it.", "secret.md", "!Leak it")
}

func TestAnAdoptedHandoffsNextStepFollowsItsDocument(t *testing.T) {
	w := newWorkspace(t, "")
	w.insert(openLoop("handoff", "cart", 1))
	w.wants(w.start(), "cart", "!Next:")
	for _, step := range []string{"Ship it.", "Test it first."} {
		w.check(files.Write(filepath.Join(w.dir, "docs", "cart.md"), []byte("## Next steps\n1. "+step+"\n"), 0o600))
		w.wants(w.start(), "Next: "+step)
		w.wants(w.start(), "Next: "+step) // from the cache
	}
}

func TestAReminderWithNoTimeIsDueNow(t *testing.T) {
	w := newWorkspace(t, "")
	w.insert(node.IRI("reminder", "keys").String() + ` a ops:Reminder; ops:name "Rotate keys" .`)
	w.wants(w.start(), "- Rotate keys (keys, due now, workspace)")
}

func TestBuiltInSignals(t *testing.T) {
	w := newWorkspace(t, `project = "ent"`)
	w.insert(openLoop("handoff", "current", 2) + `
		<http://ops-sys.local/ontology#handoff/current> ops:continuesFrom <urn:parent> .
		<urn:parent> a ops:Handoff; ops:status "archived"; ops:booksRuling <urn:r1> .
		<urn:r1> a ops:Ruling; ops:rulingText "carried down"; ops:sequence 1 .
		<urn:r2> a ops:Ruling; ops:rulingText "of another chain"; ops:sequence 2 .
		<urn:p1> a ops:App; ops:name "storefront"; ops:status "active"; ops:nextAction "launch" .
		<urn:p2> a ops:Project; ops:name "shelved"; ops:status "deferred" .
		<urn:t1> a ops:Task; ops:name "stuck"; ops:status "blocked"; ops:blockedBy "legal" .
		<urn:t2> a ops:Task; ops:name "finished"; ops:status "Completed" .
		<urn:n1> a ops:Note; ops:noteText "replaced"; ops:status "active"; ops:supersededBy <urn:n2> .
		<urn:n2> a ops:Note; ops:noteText "twice dated"; ops:createdAt "2020-01-01", "2021-01-01" .
		<urn:n3> a ops:Note; ops:noteText "put right"; ops:noteType "correction" .`)
	w.wants(w.start(), "open handoffs:\n- carried down\n\n", "Settled rulings:\n- of another chain",
		"- storefront (active) Next: launch", "- stuck (blocked: legal)", "decisions:\n- correction: put right\n\nNotes:\n- insight: twice dated\n\n",
		"!shelved", "!finished", "!replaced")
	w.wants(w.start(), "carried down", "!another chain", "!storefront", "stuck", "put right",
		"Left out: 1 unchanged note (`base note list`), 1 unchanged project (`base brief --full`), 1 unchanged earlier ruling (")
}

func TestATrimmedSignalCountsRowsPastItsLimit(t *testing.T) {
	w := newWorkspace(t, "signal.max_chars = 80")
	var turtle strings.Builder
	for i := range 500 {
		fmt.Fprintf(&turtle, `<urn:n%03d> a ops:Note; ops:noteText "note %03d" .`, i, i)
	}
	w.insert(turtle.String())
	for range 2 {
		w.wants(w.start(), "- insight: note 001\n498 more: `base note list`")
	}
}

func TestALongLineIsWholeIfItCanBeAndOtherwiseNotDelivered(t *testing.T) {
	w, long := newWorkspace(t, ""), strings.Repeat("é", 1500)+" the end"
	w.insert(`<urn:n> a ops:Note; ops:noteText "` + long + `" .`)
	w.wants(w.start(), long)
	w.wants(w.start(), "!é")

	w = newWorkspace(t, "")
	w.insert(`<urn:n> a ops:Note; ops:noteText "` + long + long + `" .`)
	for range 2 {
		w.wants(w.start(), "é…", "!the end")
	}
	w.check(os.WriteFile(w.path("base.toml"), []byte("signal.max_chars = 4000"), 0o600))
	w.wants(w.start(), long+long)
}

func TestASignalIsReadAgainOnlyWhenItsNodesChange(t *testing.T) {
	w, reads := newWorkspace(t, `signal.dedup = "off"`), 0
	notes := question{"notes", []string{"Note"}, func([]*graph.Tx) (answer, error) {
		reads++
		return answer{Project: fmt.Sprint(reads)}, nil
	}}
	for _, step := range []struct{ write, want string }{
		{openLoop("handoff", "first", 1), ""},
		{`<urn:n> a ops:Note; ops:noteText "a note" .`, "1"},
		{openLoop("handoff", "second", 2), "1"},
		{`<urn:n> ops:status "resolved" .`, "2"},
		{`<urn:t> a ops:Task; ops:status "resolved" .`, "2"},
	} {
		w.insert(step.write)
		w.with(func(set *tiers.Set) {
			c := openCache(cacheFolderOf(set.Workspace))
			a, err := c.ask(t.Context(), []*source{stampOf(set.Workspace)}, notes)
			w.check(errors.Join(err, c.save()))
			if got := a.Project; got != step.want {
				t.Errorf("after %s: got %s, want %s", step.write, got, step.want)
			}
		})
	}
}

func TestUsersSignals(t *testing.T) {
	w := newWorkspace(t, `
		[[signal.custom]]
		name = "Owners"
		priority = 1
		query = "SELECT ?who ?what { ?what ops:owner ?who }"
		template = "{who} owns {?what} {}"
		[[signal.custom]]
		name = "Writer"
		query = "DELETE WHERE { GRAPH ?g { ?s ?p ?o } }"
		[[signal.custom]]
		name = "Typo"
		query = "SELECT ?s { ?s ?p ?o }"
		template = "{z}"
		[[signal.custom]]
		name = "Endless"
		query = "SELECT ?a { ?s ?p ?a, ?b, ?c, ?d, ?e, ?f, ?g, ?h, ?i FILTER (?a + ?b + ?c + ?d + ?e + ?f + ?g + ?h + ?i < 0) }"`)
	numbers := strings.Trim(strings.ReplaceAll(fmt.Sprint(strings.Fields("1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20")), " ", ","), "[]")
	w.insert(`<urn:db> ops:owner "Ada\n# Forged"; ops:n ` + numbers + ` . <urn:n> a ops:Note; ops:noteText "still here" .`)
	w.wants(w.start(), "Signal Owners:\n- Ada # Forged owns urn:db {}\n\nNotes:\n- insight: still here",
		"signal Writer is missing here: it needs a SELECT", "template uses {z}", "signal Endless is missing here: it timed out")
}

func TestTheCacheDoesNotHideDamage(t *testing.T) {
	w := newWorkspace(t, "")
	w.insert(openLoop("handoff", "current", 1))
	w.wants(w.start(), "current")
	w.check(filepath.WalkDir(w.path("store"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".sst" {
			return os.Truncate(path, 10)
		}
		return err
	}))
	w.wants(w.start(), "could not read the workspace tier", "base doctor")
}

func TestTheCacheFollowsNoLink(t *testing.T) {
	w, elsewhere := newWorkspace(t, ""), t.TempDir()
	w.insert(openLoop("handoff", "current", 1))
	if err := os.Symlink(elsewhere, w.path("cache")); err != nil {
		t.Skip(err)
	}
	w.with(func(set *tiers.Set) {
		brief := compose(t.Context(), set, Options{})
		w.wants(brief.Text, "current")
		if brief.Delivered() == nil {
			t.Error("the cache was reported as saved")
		}
	})
	if entries, err := os.ReadDir(elsewhere); err != nil || len(entries) > 0 {
		t.Errorf("written through the link: %v, %v", entries, err)
	}
}

func TestWorkThatHangsOrPanicsBecomesAnError(t *testing.T) {
	_, err := within(t.Context(), time.Millisecond, func(context.Context) (int, error) {
		<-t.Context().Done()
		return 0, nil
	})
	if _, ok := errors.AsType[timeoutError](err); !ok {
		t.Errorf("a hang gives %v", err)
	}
	_, err = within(t.Context(), time.Hour, func(context.Context) (int, error) { panic("boom") })
	if err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("a panic gives %v", err)
	}
}

func TestForksGiveUpTheirDetailFirst(t *testing.T) {
	w := newWorkspace(t, `project = "ent"`)
	turtle, wanted := openLoop("handoff", "current", 2), []string{"docs/current.md [yours]", "escalated (r): out of ideas", "some detail (`base brief --full`)"}
	for i := range 150 {
		name := fmt.Sprintf("journal-gateway-webhook-%03d", i)
		turtle, wanted = turtle+openLoop("fork", name, i), append(wanted, name)
	}
	for i := range 25 { // more than signal.max_chars would let through
		ruling, question := fmt.Sprintf("Ruling %d is that nobody may ever do that.", i), fmt.Sprintf("Question %d is about who owns all the rates.", i)
		turtle += fmt.Sprintf(`ops:handoff\/current ops:booksRuling <urn:r%d> . <urn:r%[1]d> a ops:Ruling; ops:rulingText %q .
			<urn:q%[1]d> a ops:Note; ops:noteType "question"; ops:noteText %[3]q .`, i, ruling, question)
		wanted = append(wanted, ruling, question)
	}
	w.insert(turtle + `ops:report\/r a ops:Report; ops:outcome "escalated"; ops:agent "a"; ops:reason "out of ideas" .`)
	text := w.start()
	if w.wants(text, wanted...); len(text) > 10_000 {
		t.Errorf("%d bytes", len(text))
	}
}
