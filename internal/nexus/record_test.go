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

	"github.com/base/base/internal/nexus/schema"
	"github.com/base/base/tiers"
)

func TestRacingRecordsLoseAndRepeatNothing(t *testing.T) {
	const reports = 6
	t.Setenv("BASE_HOME", t.TempDir())
	dir := t.TempDir()
	if _, err := tiers.Scaffold(dir); err != nil {
		t.Fatal(err)
	}
	var racers errgroup.Group
	for i := range 2 * reports {
		racers.Go(func() error {
			set, err := tiers.Find(dir)
			if err != nil {
				return err
			}
			text := strings.Replace(schema.Template, "followup_tasks: []", fmt.Sprintf("followup_tasks: [job %d]", i/2), 1)
			receipt, err := Service{Tiers: set, Now: time.Now()}.Record(t.Context(), schema.Parse(text).Report)
			if err != nil {
				return err
			}
			return errors.Join(receipt.Unwritten, set.Close())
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
