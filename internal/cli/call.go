package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"github.com/base/base/internal/plain"
)

// call is one run of a command.
type call struct {
	process
	flagValues

	ctx     context.Context // cancelled by Ctrl-C
	command *command
	args    []string      // as many as command.args allows
	out     *bufio.Writer // stdout; run flushes it and reports a failed write
	log     zerolog.Logger

	global, json bool   // -g, --json
	store        string // --store

	opened    openedTiers
	stdinUsed bool
}

// flagValues reads the command's flags by name.
type flagValues interface {
	IsSet(name string) bool
	Bool(name string) bool
	Int(name string) int
	Duration(name string) time.Duration
	String(name string) string
	StringSlice(name string) []string
}

// arg returns an argument, or "" when an optional one was left out.
func (c *call) arg(i int) string {
	if i < len(c.args) {
		return c.args[i]
	}
	return ""
}

// printf prints to stdout as it is told.
func (c *call) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(c.out, format, args...) // the writer keeps the error for run
}

// say prints one line to stdout, whatever users' text the arguments hold.
func (c *call) say(format string, args ...any) {
	c.printf("%s\n", plain.OneLine(fmt.Sprintf(format, args...)))
}

func (c *call) printJSON(value any) error {
	encoder := json.NewEncoder(c.out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// printResult prints value under --json, and otherwise says one line.
func (c *call) printResult(value any, format string, args ...any) error {
	if c.json {
		return c.printJSON(value)
	}
	c.say(format, args...)
	return nil
}

// printList prints items as a JSON array, or as a table with a row each, or says
// empty when there are none. Columns with no value in any row are left out.
func printList[T any](c *call, items []T, empty string, header []string, row func(T) []string) error {
	if c.json {
		return c.printJSON(append([]T{}, items...))
	}
	if len(items) == 0 {
		c.say("%s", empty)
		return nil
	}
	rows := [][]string{nil}
	used := make([]bool, len(header))
	for _, name := range header {
		rows[0] = append(rows[0], strings.ToUpper(name))
	}
	for _, item := range items {
		cells := row(item)
		for i, cell := range cells {
			used[i] = used[i] || cell != ""
		}
		rows = append(rows, cells)
	}
	for i, cells := range rows {
		rows[i] = nil
		for column, cell := range cells {
			if used[column] {
				rows[i] = append(rows[i], cell)
			}
		}
	}
	c.printf("%s", plain.Table(rows))
	return nil
}

// isTerminal reports whether one of the process's streams is a terminal.
func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// decorated reports whether colour and progress bars are welcome on w.
func decorated(w io.Writer) bool {
	return os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb" && isTerminal(w)
}

func newLogger(stderr io.Writer) zerolog.Logger {
	level, err := zerolog.ParseLevel(os.Getenv("BASE_LOG"))
	if err != nil || level == zerolog.NoLevel {
		return zerolog.Nop()
	}
	console := zerolog.ConsoleWriter{Out: stderr, NoColor: !decorated(stderr), TimeFormat: time.TimeOnly}
	return zerolog.New(console).Level(level).With().Timestamp().Logger()
}
