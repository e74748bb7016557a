package cli

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/text/plain"
)

const (
	allOrNothing = "Of several slugs, all are changed or none."
	sweepHelp    = allOrNothing + "\n--older-than takes the open ones of one tier, and prints a command that undoes it."
)

func olderThanFlag() cli.Flag {
	return stringFlag("older-than", "only those older than `AGE`, such as 30d, or from before a date")
}

func sweepFlags(more ...cli.Flag) []cli.Flag {
	return append(flags(olderThanFlag(), boolFlag("dry-run", "list what --older-than would archive, and change nothing")), more...)
}

func (c *call) aged() app.Aged { return app.Aged{OlderThan: c.String("older-than")} }

func (c *call) targets() app.Targets { return app.Targets{Slugs: c.args} }

// lane tells an empty --lane, which means the laneless, from none.
func (c *call) lane() *string {
	if !c.IsSet("lane") {
		return nil
	}
	return new(c.String("lane"))
}

func (c *call) archiving() app.Archiving {
	return app.Archiving{Targets: c.targets(), Aged: c.aged(), Project: c.String("project"), Lane: c.lane(), DryRun: c.Bool("dry-run")}
}

// snooze takes the time from --days, or else from the last argument. It reads a
// blank time as one that cannot be read, not as none.
func (c *call) snooze() (app.Snooze, error) {
	slugs, time := c.args, c.String("days")
	last := len(slugs) - 1
	isDays := strings.Trim(slugs[last], "0123456789dhmw") == "" && strings.ContainsAny(slugs[last], "0123456789")
	switch {
	case c.IsSet("days") && last > 0 && isDays, !c.IsSet("days") && last == 0:
		return app.Snooze{}, usagef("give the days once: %s %s 7", c.command.typed(), plain.Quote(slugs[0]))
	case !c.IsSet("days"):
		slugs, time = slugs[:last], slugs[last]
	}
	return app.Snooze{Targets: app.Targets{Slugs: slugs}, For: cmp.Or(time, " ")}, nil
}
