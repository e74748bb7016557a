package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/text/plain"
)

// proseLimit bounds one value read from a file or from stdin.
const proseLimit = 16 << 20

// expandProse reads the texts of a command that takes prose.
func (c *call) expandProse() (err error) {
	if !c.command.prose {
		return nil
	}
	c.texts = map[string][]string{}
	for _, f := range c.command.flags {
		name := f.Names()[0]
		if described, ok := f.(cli.DocGenerationFlag); !ok || !c.IsSet(name) || !strings.Contains(described.GetUsage(), "`TEXT`") {
			continue
		}
		values := []string{c.String(name)}
		if repeats(f) {
			values = c.StringSlice(name)
		}
		for i := range values {
			if values[i], err = c.expand(values[i]); err != nil {
				return err
			}
		}
		c.texts[name] = values
	}
	if strings.HasPrefix(c.command.args, "TEXT") {
		c.args[0], err = c.expand(c.args[0])
	}
	return err
}

// String returns a flag's value, or the text that it stands for.
func (c *call) String(name string) string {
	if texts, ok := c.texts[name]; ok {
		return texts[0]
	}
	return c.flagValues.String(name)
}

// StringSlice is String for a flag that repeats.
func (c *call) StringSlice(name string) []string {
	if texts, ok := c.texts[name]; ok {
		return texts
	}
	return c.flagValues.StringSlice(name)
}

// expand returns the text that a value stands for, without a file's last line ends.
func (c *call) expand(value string) (string, error) {
	path, marked := strings.CutPrefix(value, "@")
	switch {
	case marked && strings.HasPrefix(path, "@"):
		return path, nil
	case !marked && value != "-":
		return value, nil
	case marked && !namesFile(path):
		if !strings.ContainsAny(path, " \t\n") && slices.Contains([]string{".md", ".txt", ".rq", ".ru"}, strings.ToLower(filepath.Ext(path))) {
			c.warnf("there is no file %s, so %s was taken as text", plain.Quote(path), plain.Quote(value))
		}
		return value, nil
	}
	text, err := c.readText(path, proseLimit)
	return strings.TrimRight(text, "\n"), err
}

// namesFile is also true of a path that may not be looked at, so that reading it says so.
func namesFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() || errors.Is(err, fs.ErrPermission)
}
