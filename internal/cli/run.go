// Package cli is the command line: it reads a request, calls one method of
// [app.App] and words the answer. Start with [Main].
//
// The table of commands is in commands.go. A command gets a call, which holds its
// flags, arguments, streams and App, and returns an error, which run turns into a
// message and an exit code.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/base/base/internal/text/zone"
)

// process is what a command sees of the world, besides files and the environment.
type process struct {
	stdin   io.Reader
	stdout  io.Writer // unbuffered; commands print through call.out
	stderr  io.Writer
	now     func() time.Time
	zoneErr error // why TZ could not be read
}

// Main runs one command line, given without the program's name, on the standard
// streams, and returns the exit code. Every command reads the time from now.
func Main(args []string, now func() time.Time) int {
	delayCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A closed pipe is then an error like any other, and not death halfway through a write.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	return run(ctx, process{os.Stdin, os.Stdout, os.Stderr, now, setLocalZone()}, args)
}

func setLocalZone() error {
	tz := os.Getenv("TZ")
	if tz == "" {
		return nil
	}
	local, err := zone.Parse(tz)
	if err == nil {
		time.Local = local
	}
	return err
}

func run(ctx context.Context, p process, args []string) int {
	c := &call{process: p, ctx: ctx, out: bufio.NewWriter(p.stdout), log: newLogger(p.stderr)}
	started := time.Now()
	err := c.dispatch(commandTree(), args)
	if flushErr := c.out.Flush(); flushErr != nil && err == nil && !errors.Is(flushErr, syscall.EPIPE) { // a reader that left has all it wants
		err = fmt.Errorf("cannot write the output: %w", flushErr)
	}
	if c.app != nil {
		for _, warning := range c.app.Close(ctx) {
			c.warn(warning)
		}
	}
	code := c.report(err)
	c.log.Debug().Str("command", c.command.name).Int("exit", code).Dur("ms", time.Since(started)).Msg("finished")
	return code
}

func (c *call) dispatch(root *command, args []string) error {
	if len(args) > 0 && args[0] == completeWord {
		c.command = root
		c.complete(root, args[1:])
		return nil
	}
	line, err := parseLine(root, args)
	c.command, c.args = line.command, line.args
	switch {
	case c.command.isHook && !line.help:
		return c.runHook(line, err)
	case err != nil:
		return err
	case line.version:
		return c.withFlags(line.flags, printVersion)
	case line.help, c.command == root:
		c.printf("%s", helpText(c.command))
		return nil
	case c.command.run == nil:
		return usagef("%s needs one of: %s", c.command.name, c.command.verbList())
	}
	if err := c.command.checkArgs(c.args); err != nil {
		return err
	}
	return c.withFlags(line.flags, withApp(c.command.run))
}
