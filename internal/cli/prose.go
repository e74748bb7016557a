package cli

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/textfile"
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
	path, mayBeFile := strings.CutPrefix(value, "@")
	switch {
	case value == "-":
		text, err := c.readStdin(proseLimit)
		return strings.TrimRight(text, "\n"), err
	case !mayBeFile:
		return value, nil
	case strings.HasPrefix(path, "@"):
		return path, nil
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() || err != nil && !errors.Is(err, fs.ErrPermission) {
		return value, nil
	}
	file, err := os.Open(path) // not files.Open: a shell's <(command) is a pipe
	if err != nil {
		return "", err
	}
	text, err := readText(file, path, proseLimit)
	return strings.TrimRight(text, "\n"), errors.Join(err, file.Close())
}

// readStdin returns all of stdin as clean text. Ctrl-C ends the wait.
func (c *call) readStdin(limit int64) (string, error) {
	if err := c.claimStdin(); err != nil {
		return "", err
	}
	var text string
	err := c.interruptibly(func() (err error) {
		text, err = readText(c.stdin, "stdin", limit)
		return err
	})
	if err != nil {
		return "", err
	}
	return text, nil
}

func readText(r io.Reader, name string, limit int64) (string, error) {
	data, err := files.ReadAll(r, name, limit)
	if err != nil {
		return "", err
	}
	text, err := textfile.Clean(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}
