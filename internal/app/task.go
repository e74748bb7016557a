package app

import (
	"context"
	"errors"
	"slices"
	"strconv"

	"github.com/base/base/graph"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// NewTask asks for a step of the ledger.
type NewTask struct {
	Text      string   `json:"text"`
	Slug      string   `json:"slug,omitempty"`
	Priority  string   `json:"priority,omitempty"`
	DependsOn []string `json:"depends_on,omitempty"`
}

// AddTask adds a task, unless an open one has its text.
func (a *App) AddTask(ctx context.Context, r NewTask) (s Said[task.Task], err error) {
	if err := a.storable(append(each(r.DependsOn), &r.Text, &r.Slug, &r.Priority)...); err != nil {
		return s, err
	}
	d := task.Draft{Text: plain.Name(plain.Valid(r.Text)), Slug: r.Slug, Priority: r.Priority, DependsOn: r.DependsOn, Project: either(a.Global, "", a.Tiers.Config.Project)}
	err = a.write(ctx, func(tier *tiers.Tier, tx *graph.Tx) error {
		iri, added, err := (&task.Adder{Tier: tier, Tx: tx, Now: a.Now()}).Put(ctx, d)
		if err != nil {
			return err
		}
		if s.Value, err = task.Get(ctx, tier, tx, iri); added {
			s.say("Task %d added (slug: %s)", s.Value.Number, s.Value.Slug)
		} else if s.say("That task is already open (slug: %s)", s.Value.Slug); d.Priority != "" || len(d.DependsOn) > 0 {
			s.say("It has taken the priority and dependencies that you gave.")
		}
		return err
	})
	return s, err
}

// StartTask makes a task an active step, whatever its status was. Like the
// other verbs it takes a slug or a number.
func (a *App) StartTask(ctx context.Context, r One) (Said[task.Task], error) {
	return a.moveTask(ctx, r.Slug, "started", task.Task{Status: task.InProgress})
}

// Completion asks for a task to be completed.
type Completion struct {
	One
	Result string `json:"result,omitempty"`
}

// CompleteTask completes a task.
func (a *App) CompleteTask(ctx context.Context, r Completion) (Said[task.Task], error) {
	return a.moveTask(ctx, r.Slug, "completed", task.Task{Status: task.Completed, Result: plain.Trimmed(r.Result)})
}

// Block says why a task cannot go on.
type Block struct {
	One
	Reason string `json:"reason"`
}

// BlockTask marks a task as unable to go on.
func (a *App) BlockTask(ctx context.Context, r Block) (s Said[task.Task], err error) {
	if plain.Line(r.Reason) == "" {
		return s, errors.New("a blocked task needs a reason")
	}
	return a.moveTask(ctx, r.Slug, "blocked", task.Task{Status: task.Blocked, Reason: plain.Trimmed(r.Reason)})
}

func (a *App) moveTask(ctx context.Context, ref, done string, to task.Task) (s Said[task.Task], err error) {
	if err := a.storable(&to.Reason, &to.Result); err != nil {
		return s, err
	}
	if number, _ := strconv.Atoi(ref); number > 0 {
		hasSlug, hasNumber := func(t task.Task) bool { return t.Slug == ref }, func(t task.Task) bool { return t.Number == number }
		tasks, err := node.Search(ctx, a.reading(), task.All, func(t task.Task) bool { return hasSlug(t) || hasNumber(t) })
		if err != nil {
			return s, err
		}
		if i := slices.IndexFunc(tasks, hasNumber); i >= 0 && !slices.ContainsFunc(tasks, hasSlug) { // a slug wins over a number
			ref = tasks[i].Slug
		}
	}
	err = task.Nodes.Change(ctx, a.reading(), []string{ref}, func(p node.Place, tx *graph.Tx) (err error) {
		s.Value, err = task.Move(ctx, p, tx, to, a.Now())
		s.sayAt(p, "Task '%s' %s", p.Slug, done)
		return err
	})
	return s, err
}

// TaskListing asks for a list of tasks.
type TaskListing struct {
	Aged
	Open bool `json:"open,omitempty" jsonschema:"leave out completed ones"`
	All  bool `json:"-"` // adopted tasks that are archived, deferred or cancelled too
}

// ListTasks returns tasks in the ledger's order.
func (a *App) ListTasks(ctx context.Context, r TaskListing) ([]task.Task, error) {
	cutoff, err := ago(r.OlderThan, a.Now())
	if err != nil {
		return nil, err
	}
	tasks, err := node.List(ctx, a.reading(), task.All)
	return slices.DeleteFunc(tasks, func(t task.Task) bool {
		return !t.Status.Open() && (r.Open || t.Status != task.Completed && !r.All) || isNewer(t.CreatedAt, cutoff)
	}), err
}
