package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/backup"
)

func init() { register(restoreCommands) }

func restoreCommands() []*command {
	return []*command{{
		name: "restore", category: upkeep, args: "[FILE]",
		summary: "replace a tier with a backup, or bring back a vanished store's open loops",
		details: "With FILE (- is stdin), checks the backup, sets the old store aside in\n.base/set-aside/ and replaces it, even if it no longer opens.\nWith --safety-copy, adds the open loops and documents that were saved under the\nglobal home to the workspace, keeping whatever was written since.",
		example: "base restore shop.nq\nbase restore --safety-copy",
		flags: flags(
			boolFlag("safety-copy", "restore the workspace's open loops from their safety copy"),
			boolFlag("dismiss", "with --safety-copy: restore nothing, and stop reporting the loss"),
		),
		run: restore,
	}}
}

func restore(c *call) error {
	fromCopy := c.Bool("safety-copy")
	switch {
	case fromCopy == (len(c.args) == 1):
		return usagef("restore needs either FILE or --safety-copy")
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
		return c.printJSON(struct {
			Tier string `json:"tier"`
			tiers.Replacement
		}{tier.Name(), r})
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
	if info, err := os.Stat(name); name != "-" && (err != nil || info.Mode()&os.ModeNamedPipe == 0) {
		return files.Open(name)
	}
	data, err := c.readInput(name, maxPipedBackup)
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
	return c.print(r, func() {
		c.say("Restored %s and %s to %s from the safety copy",
			plain.Count(len(r.Restored), "open loop"), plain.Count(len(r.Documents), "file"), r.Root)
		c.sayEach("archived for a newer handoff", r.Archived)
	})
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
