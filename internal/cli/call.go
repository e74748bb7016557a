package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"github.com/base/base/internal/app"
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

	app       *app.App            // unless the command is noApp
	texts     map[string][]string // the prose flags, expanded
	stdinUsed bool
}

// arg returns an argument, or "" when an optional one was left out.
func (c *call) arg(i int) string {
	if i < len(c.args) {
		return c.args[i]
	}
	return ""
}

func (c *call) one() app.One { return app.One{Slug: c.arg(0)} }

func (c *call) listing() app.Listing { return app.Listing{All: c.Bool("all")} }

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
