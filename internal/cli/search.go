package cli

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/text/plain"
)

func searchCommands() []*command {
	return []*command{{
		name: "search", args: "WORDS...", summary: "find anything that was handed off, archived or not",
		details: "WORDS may be a whole question. A match must hold each \"quoted phrase\".",
		example: "base search what did we decide about refunds\nbase search '\"retry budget\"' --kind fork --open",
		flags: flags(
			listFlag("kind", "only `KIND`: handoff, fork, revision, ruling, note, reminder, task or report"),
			stringFlag("project", "only those of project `NAME`"),
			boolFlag("open", "leave out what is archived, resolved, completed or replaced"),
			stringFlag("since", "only what has changed within `AGE`, such as 30d, or since a date"),
			intFlag("limit", app.SearchLimit, "the best `N`"),
			boolFlag("everywhere", "search every workspace that base status lists"),
		),
		exclusive: []string{"global", "everywhere"},
		run:       runSearch,
	}}
}

func runSearch(c *call) error {
	found, err := c.app.Search(c.ctx, app.Search{
		Query: strings.Join(c.args, " "), Kind: strings.Join(c.StringSlice("kind"), ","), Project: c.String("project"),
		Open: c.Bool("open"), Since: c.String("since"), Limit: c.Int("limit"), Everywhere: c.Bool("everywhere"),
	})
	if c.json || len(found) == 0 {
		return printList(c, found, err, "Nothing was found.", nil, nil)
	}
	for i, f := range found {
		facts := []string{f.Status, f.Project, f.Tier, plain.Date(f.UpdatedAt)}
		if i > 0 {
			c.printf("\n")
		}
		c.say("%s %s (%s)", f.Kind, f.Slug, strings.Join(slices.DeleteFunc(facts, func(fact string) bool { return fact == "" }), ", "))
		if !strings.Contains(f.Snippet, strings.TrimSuffix(f.Title, "…")) {
			c.say("  %s", f.Title)
		}
		if f.Snippet != "" {
			c.printf("  %s\n", c.marked(f))
		}
		if f.Command != "" {
			c.say("  $ %s", f.Command)
		}
	}
	return err
}

// marked returns a snippet, on a terminal with its matches marked. An agent
// reads it elsewhere, so there it must not pass for its host's markup.
func (c *call) marked(f app.Found) string {
	on, off := "«", "»"
	if decorated(c.stdout) {
		on, off = "\x1b[1;33m", "\x1b[0m"
	} else if !isTerminal(c.stdout) {
		return plain.Inert(f.Snippet)
	}
	text := f.Snippet
	for _, m := range slices.Backward(f.Marks) {
		text = text[:m.Start] + on + text[m.Start:m.End] + off + text[m.End:]
	}
	return text
}

func statusCommands() []*command {
	return []*command{{
		name: "status", summary: "list this machine's workspaces, with what is open in each", example: "base status",
		flags: flags(boolFlag("forget-gone", "stop listing those that are gone")),
		run:   printStatus,
	}}
}

func printStatus(c *call) error {
	all, err := c.app.Status(c.ctx, app.StatusRequest{ForgetGone: c.Bool("forget-gone")})
	header := []string{"project", "handoffs", "forks", "due", "stopped", "sessions", "active", "root", "problem"}
	return printList(c, all, err, "No workspace has been used yet.", header, func(s app.WorkspaceStatus) []string {
		row := []string{cmp.Or(s.Project, "?")}
		for _, n := range []int{s.Handoffs, s.Forks, s.Reminders, s.Stopped, s.Sessions} {
			if row = append(row, strconv.Itoa(n)); s.Problem != "" {
				row[len(row)-1] = "?"
			}
		}
		active := "-"
		if !s.LastActivity.IsZero() {
			active = plain.Age(s.LastActivity, c.now()) + " ago"
		}
		return append(row, active, s.Root, s.Problem)
	})
}
