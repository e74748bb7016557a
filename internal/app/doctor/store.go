package doctor

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/base/base/graph"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// ExamineStore checks the bare store in dir. A repair keeps the old one beside it.
func ExamineStore(ctx context.Context, dir string, o Options) (Report, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Report{}, err
	}
	store, err := graph.Open(dir, nil)
	if err != nil {
		return Report{}, err
	}
	defer func() { _ = store.Close() }()
	var findings []Finding
	if err = store.Check(ctx); errors.Is(err, graph.ErrDamaged) && o.Repair {
		r := tiers.Replacement{SetAside: dir + o.Now.UTC().Format("-20060102T150405.000000Z") + "-before-repair"}
		had := -1
		_ = store.View(func(tx *graph.Tx) error { had = tx.Len(); return nil }) // the count may be among the damage
		if r.Quads, err = store.Repair(ctx, r.SetAside); err == nil {
			if r.Lost = -1; had >= 0 {
				r.Lost = max(had-r.Quads, 0)
			}
			findings, err = rebuilt(r), store.Check(ctx)
		}
	}
	quads := 0
	if err == nil && !graph.Exists(dir) {
		err = plain.WithHint(fmt.Errorf("there is no store in %s", dir), "check the path; a tier's store is its .base/store")
	} else if err == nil {
		err = store.View(func(tx *graph.Tx) error { quads = tx.Len(); return nil })
	}
	nextStep := "run `" + plain.Command("base", "--store", dir, "doctor", "--repair") + "` to keep what can be read"
	return report(append(findings, storeFinding(dir, quads, err, nextStep))), ctx.Err()
}

// storeFinding words the outcome of checking a store. The next step is for damage.
func storeFinding(dir string, quads int, err error, nextStep string) Finding {
	switch {
	case errors.Is(err, graph.ErrDamaged):
		return Finding{Status: Fault, Check: "store", Message: err.Error(), NextStep: nextStep}
	case errors.Is(err, graph.ErrNewerFormat):
		return failed(Fault, "store", err, "install a newer base")
	case err != nil:
		return failed(Fault, "store", err, "make the store a folder that you can read, or move it away and restore a backup")
	}
	return Finding{Status: OK, Check: "store", Message: fmt.Sprintf("%s in %s; checksums hold and the indexes agree", plain.Count(quads, "quad"), dir)}
}

func rebuilt(r tiers.Replacement) []Finding {
	message := "rebuilt from the " + plain.Count(r.Quads, "quad") + " that could be read"
	if len(r.Loops)+r.Others > 0 {
		message += ", and " + plain.Count(len(r.Loops), "open loop") + " and " + plain.Count(r.Others, "other item") + " from the safety copy"
	}
	findings := []Finding{{Status: Repaired, Check: "store", Message: message + "; the damaged store is kept in " + r.SetAside}}
	lost := Finding{Status: Warning, Check: "lost", NextStep: "restore a backup, or import the RDF again"}
	if r.Lost > 0 {
		lost.Message = "still lost: " + plain.Count(r.Lost, "quad") + " that could not be read, and that no safety copy holds"
	} else if r.Lost < 0 {
		lost.Message = "some quads may be lost: the damage hides how many the store had"
	} else {
		return findings
	}
	return append(findings, lost)
}
