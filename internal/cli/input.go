package cli

import (
	"fmt"
	"io"
	"os"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/textfile"
)

// readInput returns all of a file, or for "-" of stdin. The file may be a pipe,
// as a shell's <(command) is, so Ctrl-C ends the wait.
func (c *call) readInput(path string, limit int64) ([]byte, error) {
	if path == "-" {
		if err := c.claimStdin(); err != nil {
			return nil, err
		}
	}
	var data []byte
	err := files.Until(c.ctx, func() error {
		return c.withInput(path, func(r io.Reader) (err error) {
			data, err = files.ReadAll(r, inputName(path), limit)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// readText is readInput for text, however it was saved.
func (c *call) readText(path string, limit int64) (string, error) {
	data, err := c.readInput(path, limit)
	if err != nil {
		return "", err
	}
	text, err := textfile.Clean(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", inputName(path), err)
	}
	return text, nil
}

// withInput gives read a file, or for "-" stdin, which the caller has claimed.
func (c *call) withInput(path string, read func(io.Reader) error) error {
	if path == "-" {
		return read(c.stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	return read(file)
}

// inputName is what messages call an input.
func inputName(path string) string {
	if path == "-" {
		return "stdin"
	}
	return path
}

// claimStdin refuses a second use of stdin.
func (c *call) claimStdin() error {
	if c.stdinUsed {
		return usagef("only one value can come from stdin")
	}
	c.stdinUsed = true
	return nil
}
