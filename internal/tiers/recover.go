package tiers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/merge"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/internal/tiers/safety"
)

// Recovery is what came back from a safety copy.
type Recovery struct {
	Root      string   `json:"root"`
	Restored  []string `json:"restored"`            // slugs of open loops
	Others    int      `json:"others"`              // how many other items
	Unsaved   int      `json:"unsaved"`             // quads that the store had outside its items, and still lacks
	LoopsOnly bool     `json:"loopsOnly,omitempty"` // the copy was made by 0.1.0
	Archived  []string `json:"archived"`            // slugs of handoffs that gave way to a newer one
	Documents []string `json:"documents"`           // files that were written back
}

// RestoreSafetyCopy merges the items of a vanished store into the
// workspace, and writes back their missing documents. What was written since
// the loss is kept. With no loss to repair, it takes the copies that
// [Tier.Restore] and [Set.DismissSafetyCopy] set aside.
func (s *Set) RestoreSafetyCopy(ctx context.Context) (Recovery, error) {
	t, copies := s.nearestCopies(safety.Keeper.Lost)
	if t == nil {
		t, copies = s.nearestCopies(func(k safety.Keeper) []safety.Copy { return slices.Concat(k.Current(), k.Aside()) })
	}
	if t == nil {
		return Recovery{}, plain.WithHint(fmt.Errorf("there is no safety copy of a workspace at or above %s", s.Dir),
			"run this where the workspace was, or `base restore FILE` with a backup")
	}
	if t != s.Workspace {
		defer func() { _ = t.close() }()
	}
	if err := os.MkdirAll(t.Dir(), 0o777); err != nil {
		return Recovery{}, t.explainWrite(err)
	}
	return t.recoverFrom(ctx, copies)
}

// recoverFrom writes the files first, so that no loop comes back without its
// own. It then removes the copies, but keeps any that it could not take whole.
func (t *Tier) recoverFrom(ctx context.Context, copies []safety.Copy) (Recovery, error) {
	r := Recovery{Root: t.root, Restored: []string{}, Archived: []string{}, Documents: []string{}}
	var saved [][]ops.Node
	var problems []error
	for i, c := range copies {
		if !t.isCurrent(c) {
			c, _ = c.Detach() // or the write below would move it; where that fails, so does the write's save
			copies[i] = c
		}
		r.LoopsOnly = r.LoopsOnly || c.LoopsOnly()
		nodes, loopsErr := c.Items(ctx)
		found, filesErr := c.Files(nodes)
		saved, problems = append(saved, nodes), append(problems, loopsErr, filesErr)
		for _, file := range found {
			written, err := t.restoreFile(file, !t.isCurrent(c))
			if problems = append(problems, err); written {
				r.Documents = append(r.Documents, file.Path)
			}
		}
	}
	source, told := t.savedSource(ctx), []merge.Conflict(nil)
	err := t.clearingTheWay(func() error {
		if err := t.prepare(ctx); err != nil {
			return err
		}
		return t.merge(ctx, func(tx *graph.Tx) (err error) {
			told, err = r.merge(tx, saved, source)
			return cmp.Or(err, r.countUnsaved(tx, copies, saved))
		})
	})
	if err != nil {
		return Recovery{}, err
	}
	for _, conflict := range told {
		t.set.Notice("%s", conflict)
	}
	retire := safety.Copy.Remove
	if err := errors.Join(problems...); err != nil {
		t.set.Notice("part of the safety copy could not be restored, and stays in %s: %v", filepath.Dir(copies[0].Dir), err)
		retire = safety.Copy.SetAside
	}
	if t.CatchUpSafetyCopy(ctx) != nil || each(slices.DeleteFunc(copies, t.isCurrent), retire) != nil {
		t.set.Notice("the items are back, but %s could not be updated; run `base restore --safety-copy` again where it is writable", t.set.safetyHome())
	}
	return r, nil
}

func (t *Tier) isCurrent(c safety.Copy) bool {
	return slices.ContainsFunc(t.keeper().Current(), func(current safety.Copy) bool { return current.Dir == c.Dir })
}

func (r *Recovery) countUnsaved(tx *graph.Tx, copies []safety.Copy, saved [][]ops.Node) error {
	items, err := item.All(tx)
	_, quads := item.Census(tx)
	for i, c := range copies {
		r.Unsaved = max(r.Unsaved, c.Quads()-item.Quads(saved[i])-(quads-item.Quads(items)))
	}
	return err
}

// restoreFile writes a saved file where the workspace lacks it, or has only the
// config that a scaffold or an adoption has made since. If another text has
// taken its place and lastCopy is set, the saved one is set aside.
func (t *Tier) restoreFile(file safety.File, lastCopy bool) (written bool, err error) {
	path, err := t.Inside(file.Path)
	if err != nil {
		return false, err
	}
	present, err := files.Read(path, int64(len(file.Text))+maxConfigBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = files.Create(path, file.Text, 0o666)
		return err == nil, err
	case !lastCopy, err == nil && secret.Hide(string(present)) == secret.Hide(string(file.Text)):
		return false, nil
	case file.Path == t.keeper().Config && string(present) == projectLine(t.root)+configGuide:
		err = files.Write(path, file.Text, 0o666)
		return err == nil, err
	}
	aside, err := t.SetAside("restore", file.Path, file.Text)
	if err == nil {
		t.set.Notice("%s has changed since it was saved, and was left alone; the saved text is in %s", file.Path, aside)
	}
	return false, err
}
