package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node/nexus"
	"github.com/base/base/internal/node/nexus/schema"
	"github.com/base/base/internal/text/plain"
)

func nexusCommands() []*command {
	const inputHelp = "The input is a report's YAML, or a message that holds it in a nexus or yaml fence."
	stdin := boolFlag("stdin", "read the report from stdin")
	return []*command{{name: "nexus", summary: "check and keep the reports that subagents hand back"}, {
		name: "nexus template", summary: "print a valid report to fill in", example: "base nexus template > report.yaml",
		run: func(c *call) error { return c.printDocument("yaml", schema.Template, nil) },
	}, {
		name: "nexus validate", args: "[FILE]", summary: "check a report, naming every fault with its line",
		details: inputHelp, flags: flags(stdin),
		run:     withReport(func(c *call, r app.Report) error { return c.tell(c.app.ValidateReport(c.ctx, r)) }),
		example: "base nexus validate report.yaml\nbase nexus template | base nexus validate --stdin",
	}, {
		name: "nexus record", args: "[FILE]", summary: "store a report, with its questions and follow-ups",
		details: inputHelp + "\nIt is safe to repeat, and a repeat writes any of its files that are missing.",
		flags:   flags(stdin), example: "base nexus record report.yaml",
		run: withReport(func(c *call, r app.Report) error { return c.tell(c.app.RecordReport(c.ctx, r)) }),
	}, {
		name: "nexus list", aliases: []string{"ls"}, summary: "list reports, newest first", example: "base nexus list --open",
		flags: flags(
			boolFlag("open", "only the escalated, blocked and aborted ones that are not settled"),
			boolFlag("all", "include the settled ones (the default)"),
			stringFlag("task", "only those on the task `ID`"),
			olderThanFlag(),
		),
		exclusive: []string{"open", "all"},
		run:       listReports,
	}, {
		name: "nexus render", args: "[REF]", summary: "print a report as Markdown",
		details: "REF is a file, a report's slug or a task's id. With none, it is the newest report.",
		flags:   flags(stdin, boolFlag("details", "fold its YAML into <details>, for a pull request")),
		example: "base nexus render T-042\nbase nexus render report.yaml --details", run: renderReport,
	}, {
		name: "nexus report", summary: "print the overnight report",
		details: "Escalations, blockers and open questions come first, whatever their age.",
		flags: flags(
			stringFlag("file", "write it to `FILE`, replacing an earlier report"),
			boolFlag("force", "replace FILE whatever it holds"),
			stringFlag("since", "include the other reports of the last `DURATION` (default: 24h)"),
			boolFlag("all", "include every report"),
		),
		exclusive: []string{"since", "all"},
		example:   "base nexus report --file OVERNIGHT_REPORT.md\nbase nexus report --since 3d", run: overnightReport,
	}, {
		name: "nexus resolve", args: "REF", summary: "stop a report surfacing, and keep it",
		details: "REF is a report's slug, or a task's id for every report on it.", example: "base nexus resolve T-042",
		run: func(c *call) error { return c.tell(c.app.ResolveReport(c.ctx, c.one())) },
	}}
}

// withReport reads the file given, or else stdin, and prints its faults if use finds any.
func withReport(use func(*call, app.Report) error) func(*call) error {
	return func(c *call) error {
		switch name := c.arg(0); {
		case c.Bool("stdin") && name != "" && name != "-":
			return usagef("give a file or --stdin, not both")
		case name == "" && !c.Bool("stdin") && isTerminal(c.stdin):
			return usagef("%s needs FILE or --stdin", c.command.name)
		}
		path := cmp.Or(c.arg(0), "-")
		text, err := c.readText(path, schema.MaxMessage)
		if err == nil {
			err = use(c, app.Report{Text: text, Name: inputName(path)})
		}
		verdict, invalid := errors.AsType[*app.ReportVerdict](err)
		if !invalid {
			return err
		} else if c.json {
			return errors.Join(c.printJSON(verdict), exitWith(exitFailed))
		}
		for _, fault := range verdict.Faults {
			c.complain("", fmt.Errorf("%s: %s", verdict.Path, fault))
		}
		return plain.WithHint(fmt.Errorf("%s has %s", verdict.Path, plain.Count(len(verdict.Faults), "fault")), verdict.Hint())
	}
}

func listReports(c *call) error {
	entries, err := c.app.ListReports(c.ctx, app.ReportListing{Aged: c.aged(), Open: c.Bool("open"), Task: c.String("task")})
	header := []string{"slug", "task", "stream", "agent", "status", "state", "tier", "age", "summary"}
	return printList(c, entries, err, "No reports.", header, func(e nexus.Entry) []string {
		summary := cmp.Or(e.Reason, plain.Excerpt(e.Summary, 100))
		return []string{e.Slug, e.TaskID, e.StreamID, e.Agent, string(e.Status), string(e.State), e.Tier, plain.Age(e.CreatedAt, c.now()), summary}
	})
}

func renderReport(c *call) error {
	render := func(given *app.Report) error {
		markdown, err := c.app.RenderReport(c.ctx, app.Rendering{Slug: c.arg(0), Report: given, Details: c.Bool("details")})
		return c.printDocument("markdown", markdown, err)
	}
	if info, absent := os.Stat(c.arg(0)); c.Bool("stdin") || c.arg(0) == "-" || absent == nil && !info.IsDir() {
		return withReport(func(_ *call, r app.Report) error { return render(&r) })(c)
	}
	return render(nil)
}

func overnightReport(c *call) error {
	r := app.OvernightRequest{Since: c.String("since"), All: c.Bool("all"), File: c.String("file"), Force: c.Bool("force")}
	if c.IsSet("file") && r.File == "" {
		return usagef("--file needs a name")
	} else if r.File == "-" {
		r.File = ""
	}
	overnight, err := c.app.Overnight(c.ctx, r)
	switch {
	case err != nil:
		return err
	case r.File != "":
		return c.print(overnight, func() { c.say("Wrote %s", r.File) })
	}
	return c.print(overnight, func() { c.printf("%s", overnight.Markdown()) })
}
