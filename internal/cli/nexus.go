package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/base/base/internal/node/nexus"
	"github.com/base/base/internal/node/nexus/schema"
	"github.com/base/base/internal/node/reminder"
	"github.com/base/base/internal/text/plain"
)

func init() { register(nexusCommands) }

func nexusCommands() []*command {
	const inputHelp = "The input is a report's YAML, or a message that holds it in a nexus or yaml fence."
	stdin := boolFlag("stdin", "read the report from stdin")
	return []*command{{name: "nexus", category: moreHandoffs, summary: "check and keep the reports that subagents hand back"}, {
		name: "nexus template", summary: "print a valid report to fill in", example: "base nexus template > report.yaml",
		run: func(c *call) error { return c.printDocument("yaml", schema.Template) },
	}, {
		name: "nexus validate", args: "[FILE]", summary: "check a report, naming every fault with its line",
		details: inputHelp, flags: flags(stdin), run: validateReport,
		example: "base nexus validate report.yaml\nbase nexus template | base nexus validate --stdin",
	}, {
		name: "nexus record", args: "[FILE]", summary: "store a report, with its questions and follow-ups",
		details: inputHelp + "\nIt is safe to repeat, and a repeat writes any of its files that are missing.",
		flags:   flags(stdin), example: "base nexus record report.yaml", run: withService(recordReport),
	}, {
		name: "nexus list", aliases: []string{"ls"}, summary: "list reports, newest first", example: "base nexus list --open",
		flags: flags(
			boolFlag("open", "only the escalated, blocked and aborted ones that are not settled"),
			boolFlag("all", "include the settled ones (the default)"),
			stringFlag("task", "only those on the task `ID`"),
		),
		exclusive: []string{"open", "all"},
		run:       withService(listReports),
	}, {
		name: "nexus render", args: "[REF]", summary: "print a report as Markdown",
		details: "REF is a file, a report's slug or a task's id. With none, it is the newest report.",
		flags:   flags(stdin, boolFlag("details", "fold its YAML into <details>, for a pull request")),
		example: "base nexus render T-042\nbase nexus render report.yaml --details", run: renderReport,
	}, {
		name: "nexus report", summary: "print the overnight report",
		details: "Escalations, blockers and open questions come first, whatever their age.",
		flags: flags(
			stringFlag("file", "write it to `FILE`, replacing that"),
			stringFlag("since", "include the other reports of the last `DURATION` (default: 24h)"),
			boolFlag("all", "include every report"),
		),
		exclusive: []string{"since", "all"},
		example:   "base nexus report --file OVERNIGHT_REPORT.md\nbase nexus report --since 3d", run: withService(overnightReport),
	}, {
		name: "nexus resolve", args: "REF", summary: "stop a report surfacing, and keep it",
		details: "REF is a report's slug, or a task's id for every report on it.", example: "base nexus resolve T-042",
		run: withService(func(c *call, s nexus.Service) error { return c.printLines(s.Resolve(c.ctx, c.arg(0))) }),
	}}
}

// reportText reads the file given, or else stdin.
func (c *call) reportText() (name, text string, err error) {
	switch name = c.arg(0); {
	case c.Bool("stdin") && name != "" && name != "-":
		return "", "", usagef("give a file or --stdin, not both")
	case name == "" && !c.Bool("stdin") && isTerminal(c.stdin):
		return "", "", usagef("%s needs FILE or --stdin", c.command.name)
	}
	path := cmp.Or(name, "-")
	text, err = c.readText(path, schema.MaxMessage)
	return inputName(path), text, err
}

// checkedReport reads a report, and prints its faults.
func (c *call) checkedReport() (name string, report *schema.Report, err error) {
	name, text, err := c.reportText()
	if err != nil {
		return "", nil, err
	}
	verdict := schema.Parse(text)
	if verdict.Blocks > 1 {
		c.warnf("%s holds %d reports; only the last was read", name, verdict.Blocks)
	}
	if verdict.Report != nil {
		return name, verdict.Report, nil
	}
	if c.json {
		return "", nil, errors.Join(c.printJSON(reportVerdict{name, false, verdict.Faults}), exitWith(exitFailed))
	}
	for _, fault := range verdict.Faults {
		c.complain("", fmt.Errorf("%s: %s", name, fault))
	}
	return "", nil, plain.WithHint(fmt.Errorf("%s has %s", name, plain.Count(len(verdict.Faults), "fault")), "base nexus template prints a valid report")
}

type reportVerdict struct {
	Path   string         `json:"path"`
	Valid  bool           `json:"valid"`
	Faults []schema.Fault `json:"faults"`
}

func validateReport(c *call) error {
	name, _, err := c.checkedReport()
	if err != nil {
		return err
	}
	return c.printResult(reportVerdict{name, true, []schema.Fault{}}, "%s: valid", name)
}

func recordReport(c *call, s nexus.Service) error {
	_, report, err := c.checkedReport()
	if err != nil {
		return err
	}
	receipt, err := s.Record(c.ctx, report)
	if err != nil {
		return err
	}
	c.afterRecord(s, receipt)
	return c.printLines(receipt, nil)
}

func (c *call) afterRecord(s nexus.Service, receipt *nexus.Receipt) {
	if receipt.Unwritten != nil {
		c.warn(receipt.Unwritten)
	}
	c.followLedger(s.Tiers)
}

func listReports(c *call, s nexus.Service) error {
	entries, err := s.List(c.ctx)
	entries = slices.DeleteFunc(entries, func(e nexus.Entry) bool {
		return c.Bool("open") && e.State != nexus.Open || c.IsSet("task") && e.TaskID != c.String("task")
	})
	header := []string{"slug", "task", "stream", "agent", "status", "state", "tier", "age", "summary"}
	return printList(c, entries, err, "No reports.", header, func(e nexus.Entry) []string {
		summary := cmp.Or(e.Reason, plain.Excerpt(e.Summary, 100))
		return []string{e.Slug, e.TaskID, e.StreamID, e.Agent, string(e.Status), string(e.State), e.Tier, plain.Age(e.CreatedAt, s.Now), summary}
	})
}

func renderReport(c *call) (err error) {
	var report *schema.Report
	if info, absent := os.Stat(c.arg(0)); c.Bool("stdin") || c.arg(0) == "-" || absent == nil && !info.IsDir() {
		_, report, err = c.checkedReport()
	} else {
		err = withService(func(c *call, s nexus.Service) (err error) {
			report, err = s.Load(c.ctx, c.arg(0))
			return err
		})(c)
	}
	switch {
	case err != nil:
		return err
	case c.Bool("details"):
		return c.printDocument("markdown", report.Details())
	}
	return c.printDocument("markdown", report.Markdown())
}

func overnightReport(c *call, s nexus.Service) error {
	since := s.Now.Add(-24 * time.Hour)
	switch {
	case c.IsSet("file") && c.String("file") == "":
		return usagef("--file needs a name")
	case c.Bool("all"):
		since = time.Time{}
	case c.IsSet("since"):
		later, err := reminder.In(c.String("since"), s.Now)
		if err != nil {
			return plain.WithHint(fmt.Errorf("cannot read --since %s as a duration", plain.Quote(c.String("since"))), "write 45m, 12h, 3d or 2w")
		}
		since = s.Now.Add(s.Now.Sub(later))
	}
	overnight, err := s.Overnight(c.ctx, since)
	if err != nil {
		return err
	}
	if name := c.String("file"); name != "" && name != "-" {
		if err := s.WriteOvernight(name, overnight); err != nil {
			return err
		}
		return c.printResult(overnight, "Wrote %s", name)
	}
	return c.print(overnight, func() { c.printf("%s", overnight.Markdown()) })
}
