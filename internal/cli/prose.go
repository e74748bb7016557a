package cli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/internal/text/plain"
)

// proseLimit bounds one value read from a file or from stdin.
const proseLimit = 16 << 20

// proseHelp is for the details of a command that takes prose.
const proseHelp = "TEXT may be @FILE, or - for stdin. Write @@ for a leading @."

// prose reads a string flag whose value may be @FILE or -.
func (c *call) prose(name string) (string, error) {
	return c.expand(c.String(name))
}

// proseList is prose for a listFlag.
func (c *call) proseList(name string) ([]string, error) {
	var texts []string
	for _, value := range c.StringSlice(name) {
		text, err := c.expand(value)
		if err != nil {
			return nil, err
		}
		texts = append(texts, text)
	}
	return texts, nil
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
