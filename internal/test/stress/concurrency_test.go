//go:build unix

package stress

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/ops"
)

// The writers also race to create the store and adopt graph.nq, beside a steady stream of readers.
func TestConcurrentCreatesAllLand(t *testing.T) {
	const adopted, projects = 50, 4
	writers := size(64, 256)
	w := newWorkspace(t)
	w.write(".base/graph.nq", forks(adopted, "adopted"))

	var done atomic.Bool
	var reading, writing sync.WaitGroup
	for range 3 {
		reading.Go(func() {
			for !done.Load() && !t.Failed() {
				rows := w.list("handoff")
				slices.SortFunc(rows, func(a, b row) int { return strings.Compare(a.Project, b.Project) })
				if n := len(rows); len(slices.CompactFunc(rows, func(a, b row) bool { return a.Project == b.Project })) != n {
					t.Error("a reader saw two open handoffs of one project")
				}
			}
		})
	}
	started := time.Now()
	for i := range writers {
		kind := []string{"handoff", "fork"}[i%2]
		writing.Go(func() { w.ok(fmt.Sprintf("%s create --doc doc.md --project p%d --slug s%d", kind, i/2%projects, i)) })
	}
	writing.Wait()
	t.Logf("%d writers took %v", writers, time.Since(started).Round(time.Millisecond))
	done.Store(true)
	reading.Wait()

	handoffs, open := w.list("handoff"), w.list("fork")
	if all := w.list("handoff", "--all"); len(all) != writers/2 || len(handoffs) != projects || len(open) != adopted+writers/2 {
		t.Errorf("%d handoffs, %d of them open, and %d forks", len(all), len(handoffs), len(open))
	}
	w.ok("doctor")

	w.remove(".base")
	w.ok("restore --safety-copy")
	if !slices.Equal(w.list("handoff"), handoffs) || !slices.Equal(w.list("fork"), open) {
		t.Error("the safety copy was not that of the last commit")
	}
}

// request is a command on one project's handoffs.
type request struct{ verb, project, slug string }

// handoffModel is the specification of one project: its state is its slugs in
// order, with a * after the open one.
var handoffModel = porcupine.Model{
	Partition: func(history []porcupine.Operation) (parts [][]porcupine.Operation) {
		byProject := make(map[string][]porcupine.Operation)
		for _, op := range history {
			project := op.Input.(request).project
			byProject[project] = append(byProject[project], op)
		}
		for _, part := range byProject {
			parts = append(parts, part)
		}
		return parts
	},
	Init: func() any { return "" },
	Step: func(state, input, output any) (bool, any) {
		slugs, r := state.(string), input.(request)
		switch r.verb {
		case "create":
			wasOpen := ""
			next := []string{r.slug + "*"}
			for word := range strings.FieldsSeq(slugs) {
				slug, open := strings.CutSuffix(word, "*")
				if next = append(next, slug); open {
					wasOpen = slug
				}
			}
			slices.Sort(next)
			return output == wasOpen, strings.Join(next, " ")
		case "archive":
			return true, strings.Replace(slugs, r.slug+"*", r.slug, 1)
		}
		return output == slugs, slugs
	},
}

// perform returns what a create archived, or what a list showed.
func (w *workspace) perform(r request) string {
	switch r.verb {
	case "create":
		var created struct{ Archived []string }
		if err := json.Unmarshal([]byte(w.ok("handoff create --json --doc doc.md --project", r.project, "--slug", r.slug)), &created); err != nil {
			w.t.Error(err)
		}
		return strings.Join(created.Archived, " ")
	case "archive":
		return w.ok("handoff archive", r.slug)
	}
	var words []string
	for _, row := range w.list("handoff", "--all", "--project", r.project) {
		words = append(words, row.Slug+map[string]string{"open": "*"}[row.Status])
	}
	return strings.Join(words, " ")
}

func TestHistoryIsLinearizable(t *testing.T) {
	w := newWorkspace(t)
	var clock atomic.Int64
	var clients sync.WaitGroup
	histories := make([][]porcupine.Operation, size(6, 12))
	for client := range histories {
		clients.Go(func() {
			random := seeded(client)
			var created request
			for step := range size(10, 100) {
				r := request{"list", fmt.Sprint("p", random.IntN(2)), fmt.Sprintf("c%02d-%03d", client, step)}
				switch choice := random.IntN(5); {
				case choice < 2:
					r.verb, created = "create", r
				case choice == 2 && created.slug != "":
					r, created = request{"archive", created.project, created.slug}, request{}
				}
				op := porcupine.Operation{ClientId: client, Input: r, Call: clock.Add(1)}
				op.Output = w.perform(r)
				op.Return = clock.Add(1)
				histories[client] = append(histories[client], op)
			}
		})
	}
	clients.Wait()
	history := slices.Concat(histories...)
	if verdict := porcupine.CheckOperationsTimeout(handoffModel, history, 5*time.Minute); verdict != porcupine.Ok {
		t.Errorf("%s: %+v", verdict, history)
	}
	t.Logf("%d commands from %d clients", len(history), len(histories))
}

func TestALongWriteBlocksNoReaderAndLosesNoWriter(t *testing.T) {
	w := newWorkspace(t)
	w.ok("handoff create --doc doc.md --slug before")
	store := w.store()
	defer func() { _ = store.Close() }()
	waiting := w.command("fork create --doc doc.md --slug meanwhile")
	must(t, store.Update(t.Context(), func(tx *graph.Tx) error {
		must(t, waiting.Start())
		if out := w.ok("hook session-start"); !strings.Contains(out, "before") {
			t.Errorf("session start said %s", out)
		}
		return tx.Add(rdf.Quad{Subject: ops.IRI("long"), Predicate: ops.IRI("batch"), Object: rdf.String("long")})
	}))
	must(t, waiting.Wait())
	if len(w.list("fork")) != 1 || w.contents().count("batch", "long") != 1 {
		t.Error("one of the two writes was lost")
	}
}

func TestAStalledReaderBlocksNobody(t *testing.T) {
	const quads = 5000 // far more than a pipe holds
	w := newWorkspace(t)
	w.write("in.nq", filler(quads))
	w.ok("import in.nq")
	export := w.command("export")
	pipe, err := export.StdoutPipe()
	must(t, err)
	must(t, export.Start())
	_, err = pipe.Read(make([]byte, 1))
	must(t, err)

	w.ok("handoff create --doc doc.md")
	w.ok("compact")

	rest, err := io.ReadAll(pipe)
	must(t, err)
	must(t, export.Wait())
	if lines := strings.Count(string(rest), "\n"); lines != quads {
		t.Errorf("the export has %d lines, want the %d that it began with", lines, quads)
	}
}

func TestOneOfRacingClaimsWinsAcrossTiers(t *testing.T) {
	w := newWorkspace(t)
	for round := range size(10, 200) {
		var winners atomic.Int32
		var claims sync.WaitGroup
		for agent, tier := range []string{"", "-g", "", "-g"} {
			claims.Go(func() {
				if w.run(fmt.Sprintf("lock claim job-%d --agent a%d %s", round, agent, tier)).code == 0 {
					winners.Add(1)
				}
			})
		}
		claims.Wait()
		if n := winners.Load(); n != 1 {
			t.Fatalf("%d agents hold the lock job-%d", n, round)
		}
	}
}
