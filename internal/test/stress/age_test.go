//go:build unix

package stress

import (
	"fmt"
	"io/fs"
	"slices"
	"testing"
	"time"
)

// age runs n separate creates, and returns the most files that the workspace and home ever held.
func (w *workspace) age(n int) (mostFiles int) {
	for i := range n {
		w.write("doc.md", fmt.Sprintf("# Session %d\n\n%s", i, filler(10+i%7)))
		w.ok(fmt.Sprint("handoff create --doc doc.md --slug h", i))
		files := 0
		for _, dir := range []string{w.root, w.home} {
			must(w.t, walk(dir, func(string, fs.FileMode) error { files++; return nil }))
		}
		mostFiles = max(mostFiles, files)
	}
	return mostFiles
}

func TestFilesStayBounded(t *testing.T) {
	creates := size(40, 2000)
	files := newWorkspace(t).age(creates)
	if t.Logf("at most %d files and folders over %d creates", files, creates); files > 50 {
		t.Error("that is over 50")
	}
}

// BenchmarkSessionStartWithAge compares session start after 2,000 creates with that after one.
func BenchmarkSessionStartWithAge(b *testing.B) {
	young, old := newWorkspace(b), newWorkspace(b)
	young.age(1)
	old.age(2000)
	times := make(map[*workspace][]time.Duration)
	for b.Loop() {
		for _, w := range []*workspace{young, old} {
			w.remove(".base/cache") // so that the store is read, as it is after a write
			started := time.Now()
			w.ok("hook session-start")
			times[w] = append(times[w], time.Since(started))
		}
	}
	median := func(w *workspace) float64 {
		slices.Sort(times[w])
		return times[w][len(times[w])/2].Seconds() * 1000
	}
	b.ReportMetric(median(young), "new-ms")
	b.ReportMetric(median(old), "aged-ms")
	b.ReportMetric(median(old)/median(young), "aged/new")
}
