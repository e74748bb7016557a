package nexus

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/base/base/internal/node/nexus/schema"
	"github.com/base/base/internal/tiers"
)

func TestRacingRecordsLoseAndRepeatNothing(t *testing.T) {
	const reports = 6
	dir, home := t.TempDir(), tiers.Home{Base: t.TempDir()}
	if _, _, err := tiers.Scaffold(dir, home); err != nil {
		t.Fatal(err)
	}
	var racers errgroup.Group
	for i := range 2 * reports {
		racers.Go(func() error {
			set, err := tiers.Find(dir, home)
			if err != nil {
				return err
			}
			text := strings.Replace(schema.Template, "followup_tasks: []", fmt.Sprintf("followup_tasks: [job %d]", i/2), 1)
			_, err = Service{Tiers: set, Now: time.Now, Warn: func(err error) { t.Error(err) }}.Record(t.Context(), schema.Parse(text).Report)
			return errors.Join(err, set.Close())
		})
	}
	if err := racers.Wait(); err != nil {
		t.Fatal(err)
	}
	if saved, _ := filepath.Glob(filepath.Join(dir, ".swarms", "streams", "default", "*")); len(saved) != reports {
		t.Errorf("saved %v", saved)
	}
	file, err := os.ReadFile(filepath.Join(dir, "tasks", "TASKS.md"))
	if highest, texts := readTasks(string(file)); err != nil || highest.Int64() != reports || len(texts) != reports {
		t.Errorf("%v in\n%s", err, file)
	}
}

func TestARepeatedFollowUpKeepsWhatEachSays(t *testing.T) {
	got := followUps(&schema.Report{FollowUps: []schema.FollowUp{
		{Summary: "job", Deps: []string{"T-1"}}, {Summary: "job (owner: @qa)", Priority: "debt", Deps: []string{"T-2"}},
	}})
	if len(got) != 1 || got[0].Priority != "debt" || got[0].Assignee != "@qa" || strings.Join(got[0].DependsOn, " ") != "T-1 T-2" {
		t.Errorf("got %+v", got)
	}
}

// The time for each follow-up should not grow with their number.
func BenchmarkRecord(b *testing.B) {
	for _, count := range []int{100, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			var entries []string
			for i := range count {
				entries = append(entries, fmt.Sprintf("entry %d", i))
			}
			list := "[" + strings.Join(entries, ", ") + "]"
			text := strings.NewReplacer("followup_tasks: []", "followup_tasks: "+list, "open_questions: []", "open_questions: "+list).Replace(schema.Template)
			report := schema.Parse(text).Report
			for b.Loop() {
				set, err := tiers.Find(b.TempDir(), tiers.Home{Base: b.TempDir()})
				if err != nil {
					b.Fatal(err)
				}
				_, err = Service{Tiers: set, Global: true, Now: time.Now}.Record(b.Context(), report)
				if err := errors.Join(err, set.Close()); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/follow-up")
		})
	}
}
