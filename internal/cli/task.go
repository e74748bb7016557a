package cli

import (
	"strconv"
	"strings"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/text/plain"
)

const taskRefHelp = "TASK is a slug or a number, as base task list shows them."

func taskCommands() []*command {
	return []*command{
		{name: "task", aliases: []string{"t"}, summary: "keep the steps of the plan, which HANDOFF.md mirrors"},
		{
			name: "task add", args: "TEXT", summary: "add a step to the ledger", prose: true,
			example: "base task add 'Parse the VAT table'\nbase task add 'Round per line' --slug U2 --priority high --depends-on parse-the-vat-table",
			flags: flags(
				stringFlag("slug", "its `ID` (default: one made from the text)"),
				stringFlag("priority", "its `PRIORITY`, in any words (default: medium)"),
				listFlag("depends-on", "the `ID` of a task that comes first"),
			),
			run: func(c *call) error {
				return c.tell(c.app.AddTask(c.ctx, app.NewTask{Text: c.arg(0), Slug: c.String("slug"), Priority: c.String("priority"), DependsOn: c.StringSlice("depends-on")}))
			},
		},
		{
			name: "task start", args: "TASK", summary: "make a task the active step, or unblock it",
			details: taskRefHelp, example: "base task start parse-the-vat-table",
			run: func(c *call) error { return c.tell(c.app.StartTask(c.ctx, c.one())) },
		},
		{
			name: "task done", args: "TASK", summary: "complete a task", prose: true,
			details: taskRefHelp, example: "base task done 1 --result 'All 27 rates parse'",
			flags: flags(stringFlag("result", "`TEXT` that says what came of it")),
			run: func(c *call) error {
				return c.tell(c.app.CompleteTask(c.ctx, app.Completion{One: c.one(), Result: c.String("result")}))
			},
		},
		{
			name: "task block", args: "TASK", summary: "record why a task cannot go on", prose: true,
			details: taskRefHelp, example: "base task block U2 --reason 'Finance has not ruled'",
			flags: flags(stringFlag("reason", "`TEXT` that says what is in the way (required)")),
			run:   blockTask,
		},
		{
			name: "task list", aliases: []string{"ls"}, summary: "list the ledger's tasks in order", example: "base task list\nbase task list --open",
			flags: flags(
				boolFlag("open", "leave out the completed ones"),
				boolFlag("all", "include adopted tasks that are archived, deferred or cancelled"),
				olderThanFlag(),
			),
			exclusive: []string{"open", "all"},
			run:       listTasks,
		},
	}
}

func blockTask(c *call) error {
	if !c.IsSet("reason") {
		return usagef("task block needs --reason")
	}
	return c.tell(c.app.BlockTask(c.ctx, app.Block{One: c.one(), Reason: c.String("reason")}))
}

func listTasks(c *call) error {
	tasks, err := c.app.ListTasks(c.ctx, app.TaskListing{Aged: c.aged(), Open: c.Bool("open"), All: c.Bool("all")})
	header := []string{"#", "slug", "status", "priority", "tier", "age", "name", "after", "blocked by"}
	return printList(c, tasks, err, "No tasks.", header, func(t task.Task) []string {
		number := ""
		if t.Number > 0 {
			number = strconv.Itoa(t.Number)
		}
		return []string{number, t.Slug, string(t.Status), t.Priority, t.Tier, plain.Age(t.CreatedAt, c.now()), t.Name, strings.Join(t.DependsOn, ", "), t.Reason}
	})
}
