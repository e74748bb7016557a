package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/text/plain"
)

func init() { register(taskCommands) }

const taskRefHelp = "TASK is a slug or a number, as base task list shows them."

func taskCommands() []*command {
	return []*command{
		{name: "task", aliases: []string{"t"}, category: moreHandoffs, summary: "keep the steps of the plan, which HANDOFF.md mirrors"},
		{
			name: "task add", args: "TEXT", summary: "add a step to the ledger", details: proseHelp,
			example: "base task add 'Parse the VAT table'\nbase task add 'Round per line' --slug U2 --priority high --depends-on parse-the-vat-table",
			flags: flags(
				stringFlag("slug", "its `ID` (default: one made from the text)"),
				stringFlag("priority", "its `PRIORITY`, in any words (default: medium)"),
				listFlag("depends-on", "the `ID` of a task that comes first"),
			),
			run: changingTask(addTask),
		},
		{
			name: "task start", args: "TASK", summary: "make a task the active step, or unblock it",
			details: taskRefHelp, example: "base task start parse-the-vat-table",
			run: changingTask(func(c *call, s task.Service) (*task.Change, error) { return s.Start(c.ctx, c.arg(0)) }),
		},
		{
			name: "task done", args: "TASK", summary: "complete a task",
			details: taskRefHelp, example: "base task done 1 --result 'All 27 rates parse'",
			flags: flags(stringFlag("result", "`TEXT` that says what came of it")),
			run:   changingTask(completeTask),
		},
		{
			name: "task block", args: "TASK", summary: "record why a task cannot go on",
			details: taskRefHelp, example: "base task block U2 --reason 'Finance has not ruled'",
			flags: flags(stringFlag("reason", "`TEXT` that says what is in the way (required)")),
			run:   changingTask(blockTask),
		},
		{
			name: "task list", aliases: []string{"ls"}, summary: "list the ledger's tasks in order", example: "base task list\nbase task list --open",
			flags: flags(
				boolFlag("open", "leave out the completed ones"),
				boolFlag("all", "include adopted tasks that are archived, deferred or cancelled"),
			),
			exclusive: []string{"open", "all"},
			run:       withService(listTasks),
		},
	}
}

func changingTask(run func(*call, task.Service) (*task.Change, error)) func(*call) error {
	return withService(func(c *call, s task.Service) error {
		change, err := run(c, s)
		if err == nil {
			c.followLedger(s.Tiers)
		}
		return c.printLines(change, err)
	})
}

func addTask(c *call, s task.Service) (*task.Change, error) {
	text, err := c.expand(c.arg(0))
	if err != nil {
		return nil, err
	}
	draft := task.Draft{Text: text, Slug: c.String("slug"), Priority: c.String("priority"), DependsOn: c.StringSlice("depends-on")}
	if !s.Global {
		draft.Project = s.Tiers.Config.Project
	}
	return s.Add(c.ctx, draft)
}

func completeTask(c *call, s task.Service) (*task.Change, error) {
	result, err := c.prose("result")
	if err != nil {
		return nil, err
	}
	return s.Done(c.ctx, c.arg(0), result)
}

func blockTask(c *call, s task.Service) (*task.Change, error) {
	if !c.IsSet("reason") {
		return nil, usagef("task block needs --reason")
	}
	reason, err := c.prose("reason")
	if err != nil {
		return nil, err
	}
	return s.Block(c.ctx, c.arg(0), reason)
}

func listTasks(c *call, s task.Service) error {
	tasks, err := s.List(c.ctx)
	tasks = slices.DeleteFunc(tasks, func(t task.Task) bool {
		return !t.Status.Open() && (c.Bool("open") || t.Status != task.Completed && !c.Bool("all"))
	})
	header := []string{"#", "slug", "status", "priority", "tier", "age", "name", "after", "blocked by"}
	return printList(c, tasks, err, "No tasks.", header, func(t task.Task) []string {
		number := ""
		if t.Number > 0 {
			number = strconv.Itoa(t.Number)
		}
		return []string{number, t.Slug, string(t.Status), t.Priority, t.Tier, plain.Age(t.CreatedAt, s.Now), t.Name, strings.Join(t.DependsOn, ", "), t.Reason}
	})
}
