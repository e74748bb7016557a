package search

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/tiers/ops"
)

// BenchmarkCommand times the whole process on 5,000 archived handoffs of 5 KB,
// as a multiple of base --version in the same run. Words follow Zipf's law.
func BenchmarkCommand(b *testing.B) {
	s, random := newShop(b), rand.New(rand.NewPCG(1, 2))
	zipf, syllables := rand.NewZipf(random, 1.1, 2, 30_000), strings.Fields("ba ko ri mu te sa lo ne di fu ga pe zo wi hu ca")
	word := func(rank uint64) (word string) {
		for rank += 16; rank > 0; rank /= 16 {
			word += syllables[rank%16]
		}
		return word
	}
	document := func() string {
		var text strings.Builder
		for n := 1; text.Len() < 5<<10; n++ {
			if text.WriteString(word(zipf.Uint64()) + " "); n%15 == 0 {
				text.WriteString("\n- ")
			}
		}
		return text.String()
	}
	s.check(s.tier.Update(b.Context(), func(tx *graph.Tx) error {
		for i := range 5000 {
			iri, at := ops.IRI(fmt.Sprint("handoff/h", i)), rdf.DateTime(time.Unix(int64(i)*3600, 0))
			s.check(tx.Add(rdf.Quad{Subject: iri, Predicate: rdf.IRI(rdf.RDFType), Object: ops.IRI("Handoff")}))
			for property, value := range map[string]rdf.Term{
				"documentText": rdf.String(document()), "handoffDoc": rdf.String(fmt.Sprint(i, ".md")), "kind": rdf.String("handoff"), "status": rdf.String("archived"),
				"project": rdf.String("shop"), "name": rdf.String("shop"), "createdAt": at, "updatedAt": at, "lastActive": at, "resurfaceAt": at, "archivedAt": at,
			} {
				s.check(tx.Add(rdf.Quad{Subject: iri, Predicate: ops.IRI(property), Object: value}))
			}
		}
		return nil
	}))
	dir := b.TempDir()
	program := filepath.Join(dir, "base.exe")
	s.check(exec.CommandContext(b.Context(), "go", "build", "-o", program, "../../cmd/base").Run())
	run := func(args ...string) float64 {
		cmd := exec.CommandContext(b.Context(), program, args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "BASE_HOME="+s.tier.Home().Base)
		start := time.Now()
		s.check(cmd.Run())
		return time.Since(start).Seconds() * 1000
	}
	question := []string{"search", "what did we decide about", word(3), word(40), word(500), word(6000)}
	first := run(question...)
	var version, warm, afterWrite []float64
	for b.Loop() {
		version, warm = append(version, run("--version")), append(warm, run(question...))
		run("-g", "fork", "create", "--slug", fmt.Sprint("f", len(warm)), "--text", document())
		afterWrite = append(afterWrite, run(question...))
	}
	median := func(times []float64) float64 { return slices.Sorted(slices.Values(times))[len(times)/2] }
	b.ReportMetric(first, "ms-to-index")
	b.ReportMetric(median(version), "ms-version")
	b.ReportMetric(median(warm)/median(version), "x-search")
	b.ReportMetric(median(afterWrite)/median(version), "x-after-write")
	b.ReportMetric(slices.Max(afterWrite)/median(version), "x-worst-after-write")
}
