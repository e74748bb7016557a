package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/text/plain"
)

// flagValues reads the command's flags by name.
type flagValues interface {
	IsSet(name string) bool
	Bool(name string) bool
	Int(name string) int
	String(name string) string
	StringSlice(name string) []string
}

// withFlags has urfave/cli read the flags' values, then runs action.
func (c *call) withFlags(flags []string, action func(*call) error) error {
	var result error
	parser := &cli.App{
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
	if err := parser.RunContext(c.ctx, append([]string{"base"}, flags...)); err != nil {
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
		c.warnf("--json has no effect on %s: it prints %s", c.command.name, c.command.noJSON)
		c.json = false
	}
	if given := slices.DeleteFunc(slices.Clone(c.command.exclusive), c.isAbsent); len(given) > 1 {
		return conflict(dashed(given[0]), dashed(given[1]))
	}
	return moveTo(c.String("C"))
}

// isAbsent counts --flag=false as not given.
func (c *call) isAbsent(name string) bool {
	return !c.IsSet(name) || !takesValue(c.command.flag(name)) && !c.Bool(name)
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

// badFlagValue rewords the flag package's complaint in this program's spelling.
func badFlagValue(err error) error {
	return usagef("%s", strings.NewReplacer(
		" for flag -", " for --", " for -", " for --", ": parse error", "",
	).Replace(err.Error()))
}
