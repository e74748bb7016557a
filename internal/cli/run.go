// Package cli is the command line: a thin front over the packages that do the
// work. Start with [Main].
//
// Each group of commands has a file that calls register from its init function.
// A command gets a call, which holds its flags, arguments, streams and clock,
// and returns an error, which run turns into a message and an exit code.
package cli

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/plain"
)

// process is what a command sees of the world, besides files and the environment.
type process struct {
	stdin  io.Reader
	stdout io.Writer // unbuffered; commands print through call.out
	stderr io.Writer
	now    func() time.Time
}

// Main runs one command line, given without the program's name, on the standard
// streams, and returns the exit code. Every command reads the time from now.
func Main(args []string, now func() time.Time) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	return run(ctx, process{os.Stdin, os.Stdout, os.Stderr, now}, args)
}

func run(ctx context.Context, p process, args []string) int {
	c := &call{process: p, ctx: ctx, out: bufio.NewWriter(p.stdout), log: newLogger(p.stderr)}
	started := time.Now()
	err := c.dispatch(commandTree(), args)
	if flushErr := c.out.Flush(); flushErr != nil && err == nil {
		err = fmt.Errorf("cannot write the output: %w", flushErr)
	}
	if closeErr := c.closeTiers(); closeErr != nil {
		c.warn(closeErr)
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
		c.printf("%s\n", versionLine())
		return nil
	case line.help, c.command == root:
		c.printf("%s", helpText(c.command))
		return nil
	case c.command.run == nil:
		return usagef("%s needs one of: %s", c.command.name, c.command.verbList())
	}
	if err := c.command.checkArgs(c.args); err != nil {
		return err
	}
	return c.withFlags(line.flags, c.command.run)
}

// runHook warns of a faulty line and runs the hook with what it can use of it.
// A slip in a host's settings must not cost a session its open loops.
func (c *call) runHook(line *commandLine, fault error) error {
	if fault = cmp.Or(fault, c.command.checkArgs(c.args)); fault != nil {
		c.warn(fault)
	}
	started := false
	hook := func(c *call) error {
		started = true
		return catchingPanic(func() error { return c.command.run(c) })
	}
	err := c.withFlags(line.flags, hook)
	if started {
		return err
	}
	c.warn(err)
	return c.withFlags(nil, hook)
}

// withFlags has urfave/cli read the flags' values, then runs action.
func (c *call) withFlags(flags []string, action func(*call) error) error {
	var result error
	app := &cli.App{
		Name:                      "base",
		Flags:                     c.command.allFlags(),
		HideHelp:                  true,
		DisableSliceFlagSeparator: true,
		Compiled:                  time.Unix(0, 0), // or it is read from the disk
		Writer:                    io.Discard,
		ExitErrHandler:            func(*cli.Context, error) {},
		OnUsageError:              func(_ *cli.Context, err error, _ bool) error { return err },
		Action: func(parsed *cli.Context) error {
			c.flagValues = parsed
			if result = c.applyCommonFlags(); result == nil {
				result = action(c)
			}
			return nil
		},
	}
	if err := app.RunContext(c.ctx, append([]string{"base"}, flags...)); err != nil {
		return badFlagValue(err)
	}
	return result
}

func (c *call) applyCommonFlags() error {
	c.global, c.json, c.store = c.Bool("global"), c.Bool("json"), c.String("store")
	switch {
	case c.IsSet("store") && !c.command.bareStore:
		return usagef("%s works on tiers, so it does not take --store", c.command.name)
	case c.IsSet("store") && c.store == "":
		return usagef("--store needs a folder")
	case c.store != "" && c.global:
		return usagef("--store and -g name different stores: give one of them")
	case c.json && c.command.noJSON != "":
		return usagef("%s does not take --json: it prints %s", c.command.name, c.command.noJSON)
	}
	return moveTo(c.String("C"))
}

// moveTo changes the working folder, unless dir is "".
func moveTo(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.Chdir(dir); err != nil {
		return fmt.Errorf("cannot run in %s: %w", plain.Quote(dir), errors.Unwrap(err))
	}
	return nil
}
