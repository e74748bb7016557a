package cli

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/base/base/internal/backup"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/plain"
	"github.com/base/base/internal/tiers"
)

func init() { register(backupCommands) }

func backupCommands() []*command {
	return []*command{
		{
			name: "backup", category: upkeep, args: "FILE",
			summary: "save a tier as N-Quads with a checksum",
			details: "Saves the workspace tier, or with -g the global one. A FILE that ends in .gz is\ncompressed, and - is stdout. An earlier backup of that name is replaced.",
			example: "base backup shop.nq\nbase backup -g global.nq.gz",
			flags:   flags(boolFlag("force", "replace FILE even if it is not a backup, or the tier is empty")),
			run:     backUp,
		},
		{
			name: "restore", category: upkeep, args: "[FILE]",
			summary: "replace a tier with a backup, or bring back a vanished store's open loops",
			details: "With FILE (- is stdin), checks the backup, sets the old store aside in\n.base/set-aside/ and replaces it, even if it no longer opens.\nWith --safety-copy, adds the open loops and documents that were saved under the\nglobal home to the workspace, keeping whatever was written since.",
			example: "base restore shop.nq\nbase restore --safety-copy",
			flags: flags(
				boolFlag("safety-copy", "restore the workspace's open loops from their safety copy"),
				boolFlag("dismiss", "with --safety-copy: restore nothing, and stop reporting the loss"),
			),
			run: restore,
		},
		{
			name: "compact", category: upkeep,
			summary: "give back the space of removed data now",
			details: "Writes do this by themselves from time to time. It acts on the workspace tier,\nor with -g on the global one.",
			example: "base compact",
			run:     compact,
		},
	}
}

func backUp(c *call) error {
	tier, err := c.writingTier()
	if err != nil {
		return err
	}
	if c.arg(0) == "-" {
		_, err := tier.Backup(c.ctx, c.out)
		return err
	}
	path, err := filepath.Abs(c.arg(0))
	if err != nil {
		return err
	}
	if err := mayReplace(path, tier); err != nil && !c.Bool("force") {
		return plain.WithHint(err, "choose another name, or add --force")
	}
	quads := 0
	files.Sweep(filepath.Dir(path), false)
	err = files.WriteFunc(path, 0o600, func(w io.Writer) (err error) {
		if !strings.EqualFold(filepath.Ext(path), ".gz") {
			quads, err = tier.Backup(c.ctx, w)
			return err
		}
		compressed := gzip.NewWriter(w)
		if quads, err = tier.Backup(c.ctx, compressed); err != nil {
			return err
		}
		return compressed.Close()
	})
	if err != nil {
		return err
	}
	return c.printResult(struct {
		Path  string `json:"path"`
		Tier  string `json:"tier"`
		Quads int    `json:"quads"`
	}{path, tier.Name(), quads}, "Backed up %s of the %s tier to %s", plain.Count(quads, "quad"), tier.Name(), c.arg(0))
}

// mayReplace guards a file of another sort, and a good backup of a store that has since vanished.
func mayReplace(path string, tier *tiers.Tier) error {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 || info.IsDir() {
		return nil // there is nothing to lose, and the write reports any fault
	}
	f, err := files.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }()
	if !backup.Is(f) {
		return fmt.Errorf("%s exists and is not a backup", path)
	}
	if revision, err := tier.Revision(); err == nil && revision == "" && !tier.NeedsAdoption() {
		return fmt.Errorf("the %s tier has no store, so %s would be replaced by an empty backup", tier.Name(), path)
	}
	return nil
}

func restore(c *call) error {
	fromCopy := c.Bool("safety-copy")
	switch {
	case fromCopy == (len(c.args) == 1):
		return usagef("base restore needs either FILE or --safety-copy")
	case fromCopy && c.global:
		return usagef("only a workspace has a safety copy, so --safety-copy does not take -g")
	case c.Bool("dismiss") && !fromCopy:
		return usagef("--dismiss goes with --safety-copy")
	case c.Bool("dismiss"):
		return dismissSafetyCopy(c)
	case fromCopy:
		return restoreSafetyCopy(c)
	}
	return restoreBackup(c)
}

func restoreBackup(c *call) error {
	tier, err := c.writingTier()
	if err != nil {
		return err
	}
	source, err := c.openBackup(c.arg(0))
	if err != nil {
		return err
	}
	if f, ok := source.(io.Closer); ok {
		defer func() { _ = f.Close() }()
	}
	follow := c.keepMirrors(c.opened.set)
	r, err := tier.Restore(c.ctx, source)
	switch {
	case errors.Is(err, backup.ErrNotBackup), errors.Is(err, backup.ErrDamaged):
		return plain.WithHint(fmt.Errorf("%s: %w", c.arg(0), err), "nothing was changed; `base import` adds the quads of an RDF file without checking a sum")
	case err != nil:
		return err
	}
	follow()
	if c.json {
		return c.printJSON(r)
	}
	c.say("Restored %s to the %s tier from %s", plain.Count(r.Quads, "quad"), tier.Name(), c.arg(0))
	if r.SetAside != "" {
		c.say("The old store was set aside in %s", r.SetAside)
	}
	if len(r.Loops) > 0 {
		c.say("The safety copy has %s that the backup lacks or has in an older form; to add them: base restore --safety-copy", plain.Count(len(r.Loops), "open loop"))
	}
	return nil
}

// openBackup holds stdin or a pipe in memory, since a backup is read twice.
func (c *call) openBackup(name string) (io.ReadSeeker, error) {
	const maxPipedBackup = 1 << 30
	stream := c.stdin
	if name != "-" {
		if info, err := os.Stat(name); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
			return files.Open(name)
		}
		pipe, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = pipe.Close() }()
		stream = pipe
	}
	data, err := files.ReadAll(stream, "a piped backup", maxPipedBackup)
	return bytes.NewReader(data), err
}

func restoreSafetyCopy(c *call) error {
	set, err := c.tiers()
	if err != nil {
		return err
	}
	r, err := set.RestoreSafetyCopy(c.ctx)
	if err != nil {
		return err
	}
	err = c.printResult(r, "Restored %s and %s to %s from the safety copy",
		plain.Count(len(r.Restored), "open loop"), plain.Count(len(r.Documents), "file"), r.Root)
	if !c.json {
		c.sayEach("archived for a newer handoff", r.Archived)
	}
	return err
}

func dismissSafetyCopy(c *call) error {
	set, err := c.tiers()
	if err != nil {
		return err
	}
	loss, err := set.DismissSafetyCopy()
	if err != nil {
		return err
	}
	if loss == nil {
		return errors.New("no store has vanished here")
	}
	return c.printResult(struct {
		Root string `json:"root"`
	}{loss.Root}, "The loss in %s is no longer reported; base restore --safety-copy can still bring its loops back", loss.Root)
}

func compact(c *call) error {
	tier, err := c.writingTier()
	if err != nil {
		return err
	}
	before, after, err := tier.Compact(c.ctx)
	if err != nil {
		return err
	}
	return c.printResult(struct {
		Tier   string `json:"tier"`
		Before int64  `json:"bytesBefore"`
		After  int64  `json:"bytesAfter"`
	}{tier.Name(), before, after}, "Compacted the %s tier: %s, now %s", tier.Name(), humanize.Bytes(uint64(before)), humanize.Bytes(uint64(after)))
}
