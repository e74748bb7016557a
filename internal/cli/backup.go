package cli

import (
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/backup"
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
	}
}

func backUp(c *call) error {
	name := c.arg(0)
	toStdout := name == "-" || c.isStdout(name)
	if toStdout && c.json {
		return conflict("--json", "a backup to stdout")
	}
	tier, err := c.writingTier()
	if err != nil {
		return err
	}
	quads := 0
	write := func(w io.Writer) (err error) {
		if !strings.EqualFold(filepath.Ext(name), ".gz") {
			quads, err = tier.Backup(c.ctx, w)
			return err
		}
		compressed := gzip.NewWriter(w)
		if quads, err = tier.Backup(c.ctx, compressed); err != nil {
			return err
		}
		return compressed.Close()
	}
	if toStdout {
		return write(c.out)
	}
	path, err := c.backupPath(name, tier)
	if err != nil {
		return err
	}
	if err := files.WriteFunc(path, 0o600, write); err != nil {
		return err
	}
	return c.printResult(struct {
		Path  string `json:"path"`
		Tier  string `json:"tier"`
		Quads int    `json:"quads"`
	}{path, tier.Name(), quads}, "Backed up %s of the %s tier to %s", plain.Count(quads, "quad"), tier.Name(), name)
}

// isStdout reports whether path is another name for stdout, as /dev/stdout is.
func (c *call) isStdout(path string) bool {
	file, ok := c.stdout.(*os.File)
	if !ok {
		return false
	}
	stdout, stdoutErr := file.Stat()
	named, err := os.Stat(path)
	return stdoutErr == nil && err == nil && os.SameFile(stdout, named)
}

// backupPath returns name as an absolute path, if a backup may be put there.
func (c *call) backupPath(name string, tier *tiers.Tier) (string, error) {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		return "", plain.WithHint(fmt.Errorf("%s is %w", name, files.ErrNotRegular), "name a file, or write to stdout with `base backup -`")
	}
	path, err := filepath.Abs(name)
	if err == nil && !c.Bool("force") {
		err = plain.WithHint(mayReplace(path, tier), "choose another name, or add --force")
	}
	return path, err
}

// mayReplace guards a file of another sort, and a good backup of a store that has since vanished.
func mayReplace(path string, tier *tiers.Tier) error {
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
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
