package app

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node/mirror"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/backup"
)

// BackedUp is a backup that has been saved.
type BackedUp struct {
	Path  string `json:"path"`
	Tier  string `json:"tier"`
	Quads int    `json:"quads"`
}

// StreamBackup writes a backup of the tier that writes go to.
func (a *App) StreamBackup(ctx context.Context, w io.Writer, compressed bool) (quads int, err error) {
	tier, err := a.Tiers.Writing(a.Global)
	if err != nil {
		return 0, err
	} else if !compressed {
		return tier.Backup(ctx, w)
	}
	zip := gzip.NewWriter(w)
	if quads, err = tier.Backup(ctx, zip); err != nil {
		return 0, err
	}
	return quads, zip.Close()
}

// Backup saves that to a file. Only with force does it replace what it should not.
func (a *App) Backup(ctx context.Context, name string, force bool) (s Said[BackedUp], err error) {
	tier, err := a.Tiers.Writing(a.Global)
	if err != nil {
		return s, err
	}
	b := BackedUp{Path: files.From(a.Tiers.Dir, name), Tier: tier.Name()}
	if info, err := os.Stat(b.Path); err == nil && !info.Mode().IsRegular() {
		return s, plain.WithHint(fmt.Errorf("%s is %w", name, files.ErrNotRegular), "name a file, or write to stdout with `base backup -`")
	}
	if !force {
		if err := mayReplace(ctx, b.Path, tier); err != nil {
			return s, plain.WithHint(err, cmp.Or(plain.HintOf(err), "choose another name, or add --force"))
		}
	}
	err = files.WriteFunc(b.Path, 0o600, func(w io.Writer) (err error) {
		b.Quads, err = a.StreamBackup(ctx, w, strings.EqualFold(filepath.Ext(name), ".gz"))
		return err
	})
	return said(b, "Backed up %s of the %s tier to %s", plain.Count(b.Quads, "quad"), b.Tier, name), err
}

// mayReplace guards a file of another sort, and the backup of another store, such as one that has since vanished.
func mayReplace(ctx context.Context, path string, tier *tiers.Tier) error {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return nil // there is nothing to lose, and the write reports any fault
	}
	f, err := files.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	switch err := tier.Supersedes(ctx, f); {
	case err == nil:
		return nil
	case errors.Is(err, backup.ErrNotBackup):
		return fmt.Errorf("%s exists and is not a backup", path)
	case errors.Is(err, tiers.ErrOtherStore) && !graph.Exists(tier.StoreDir()):
		return fmt.Errorf("the %s tier has no store, so %s would be replaced by an empty backup", tier.Name(), path)
	default:
		return fmt.Errorf("%s was not replaced: %w", path, err)
	}
}

// Restored is a tier that has been replaced by a backup.
type Restored struct {
	Tier string `json:"tier"`
	tiers.Replacement
}

// Restore replaces a tier with a backup. The name is for messages.
func (a *App) Restore(ctx context.Context, name string, source io.Reader, force bool) (s Said[Restored], err error) {
	tier, err := a.Tiers.Writing(a.Global)
	if err != nil {
		return s, err
	}
	followers, _ := mirror.Followers(ctx, a.Tiers) // a store that no longer opens is restored all the same
	r, err := tier.Restore(ctx, source, force)
	if errors.Is(err, backup.ErrNotBackup) || errors.Is(err, backup.ErrDamaged) {
		return s, plain.WithHint(fmt.Errorf("%s: %w", name, err), "nothing was changed; `base import` adds the quads of an RDF file without checking a sum")
	} else if errors.Is(err, tiers.ErrOtherTier) {
		return s, plain.WithHint(fmt.Errorf("%s: %w", name, err), "nothing was changed; "+either(a.Global, "leave out", "add")+" -g to restore it there, or add --force to restore it here")
	} else if err != nil {
		return s, err
	}
	if !a.Global {
		a.Warn(mirror.Remember(context.WithoutCancel(ctx), a.Tiers, followers, a.Now()))
	}
	s = said(Restored{tier.Name(), r}, "Restored %s to the %s tier from %s", plain.Count(r.Quads, "quad"), tier.Name(), name)
	if r.SetAside != "" {
		s.say("The old store was set aside in %s", r.SetAside)
	}
	if len(r.Loops)+r.Others > 0 {
		s.say("The safety copy has %s and %s that the backup lacks or has in an older form; to add them: base restore --safety-copy", plain.Count(len(r.Loops), "open loop"), plain.Count(r.Others, "other item"))
	}
	return s, nil
}

// RestoreSafetyCopy brings back a vanished store's items.
func (a *App) RestoreSafetyCopy(ctx context.Context) (Said[tiers.Recovery], error) {
	r, err := a.Tiers.RestoreSafetyCopy(ctx)
	s := said(r, "Restored %s and %s to %s from the safety copy", plain.Count(len(r.Restored), "open loop"), plain.Count(len(r.Documents), "file"), r.Root)
	if r.Others > 0 {
		s.say("With them came %s: archived ones, notes, tasks, rulings and the like", plain.Count(r.Others, "other item"))
	}
	if r.Unsaved > 0 {
		s.say("Not brought back: %s that the safety copy does not hold, such as imported RDF; import that again, or restore a backup", plain.Count(r.Unsaved, "quad"))
	} else if r.LoopsOnly {
		s.say("Not brought back: all but the open loops, since that is all that 0.1.0 saved; the rest needs a backup")
	}
	s.sayEach("archived for a newer handoff", r.Archived)
	return s, err
}

// Dismissed is the workspace whose loss is no longer reported.
type Dismissed struct {
	Root string `json:"root"`
}

// DismissSafetyCopy stops a vanished store being reported.
func (a *App) DismissSafetyCopy() (s Said[Dismissed], err error) {
	loss, err := a.Tiers.DismissSafetyCopy()
	if loss == nil || err != nil {
		return s, cmp.Or(err, errors.New("no store has vanished here"))
	}
	return said(Dismissed{loss.Root}, "The loss in %s is no longer reported; base restore --safety-copy can still bring its loops back", loss.Root), nil
}
