package app

import (
	"context"
	"errors"
	"fmt"
	"io/fs"

	"github.com/dustin/go-humanize"

	"github.com/base/base/internal/app/doctor"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// Workspace is a folder that has been scaffolded.
type Workspace struct {
	Root    string `json:"root"`
	Project string `json:"project"`
	Created bool   `json:"created"`
}

// Scaffold makes a folder a workspace, and the App's own.
func (a *App) Scaffold(dir string) (s Said[Workspace], err error) {
	if a.Global {
		return s, Usagef("the global tier needs no scaffold: its first write makes it")
	}
	if dir, err = files.Resolve(files.From(a.Tiers.Dir, dir)); err != nil {
		return s, err
	}
	root, created, err := tiers.Scaffold(dir, a.Tiers.Home)
	if err != nil {
		return s, err
	}
	there, err := tiers.Find(dir, a.Tiers.Home)
	if err != nil {
		return s, err
	}
	if a.Tiers = there; root != dir {
		a.Warn(fmt.Errorf("a git worktree uses the workspace of its main checkout, until a config says worktrees = %q", tiers.WorktreesSeparate))
	}
	project := there.Config.Project
	return said(Workspace{root, project, created}, "%s (project: %s)", either(created, "Workspace created in "+root, root+" is already a workspace"), project), nil
}

// Adopt takes in what the original base has written since each tier was adopted.
// With one tier's error it still returns the other's outcome.
func (a *App) Adopt(ctx context.Context) (s Said[[]tiers.Adoption], fault error) {
	for _, tier := range a.reading() {
		in, err := tier.Adopt(ctx)
		if err != nil {
			if !errors.Is(err, fs.ErrNotExist) {
				fault = errors.Join(fault, err)
			}
			continue
		}
		s.Value = append(s.Value, in)
		for _, warning := range in.Warnings() {
			a.Warn(errors.New(warning))
		}
		if in.Trusted > 0 {
			s.say("No longer labelled as the repository's, but as your own: %s (%s tier)", plain.Count(in.Trusted, "item"), in.Tier)
		}
		if in.Added+in.Updated+len(in.Kept) == 0 {
			s.say("Nothing new in %s (%s tier)", in.File, in.Tier)
			continue
		}
		s.say("Adopted %s (%s tier): %s added, %d updated", in.File, in.Tier, plain.Count(in.Added, "node"), in.Updated)
		s.sayEach("kept our version, changed on both sides", in.Kept)
		s.sayEach("archived for a newer handoff", in.Archived)
	}
	if len(s.Value) == 0 && fault == nil {
		fault = plain.WithHint(fmt.Errorf("there is no graph.nq in %s", a.reading()[0].Dir()),
			"run this in a workspace of the original base; `base import FILE` reads any other RDF file")
	}
	return s, fault
}

// Compacted is a store's size before and after a compaction.
type Compacted struct {
	Tier   string `json:"tier"`
	Before int64  `json:"bytesBefore"`
	After  int64  `json:"bytesAfter"`
}

// Compact gives back the space of removed data now.
func (a *App) Compact(ctx context.Context) (s Said[Compacted], err error) {
	tier, err := a.Tiers.Writing(a.Global)
	if err != nil {
		return s, err
	}
	before, after, err := tier.Compact(ctx)
	return said(Compacted{tier.Name(), before, after}, "Compacted the %s tier: %s, now %s", tier.Name(), humanize.Bytes(uint64(before)), humanize.Bytes(uint64(after))), err
}

// Doctor checks the stores, the config and the hooks, and may repair them.
func (a *App) Doctor(ctx context.Context, repair bool) (doctor.Report, error) {
	o := doctor.Options{GlobalOnly: a.Global, Repair: repair, Now: a.Now(), Hosts: a.Env}
	if a.Store != "" {
		return doctor.ExamineStore(ctx, a.Store, o)
	}
	a.told = true
	return doctor.Examine(ctx, a.Tiers, o)
}
