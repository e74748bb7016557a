package task

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

// Service runs the task and plan verbs.
type Service node.Scope

// Change is a task as a verb left it.
type Change struct {
	Task
	lines []string
}

// Lines says what was done.
func (c *Change) Lines() []string { return c.lines }

// Add is [Adder.Put] on the tier being written.
func (s Service) Add(ctx context.Context, d Draft) (*Change, error) {
	tier, err := s.Tiers.Writing(s.Global)
	if err != nil {
		return nil, err
	}
	change := &Change{}
	err = tier.Update(ctx, func(tx *graph.Tx) error {
		adder := Adder{Tier: tier, Tx: tx, Now: s.Now}
		iri, added, err := adder.Put(ctx, d)
		if err != nil {
			return err
		}
		change.Task, err = readTask(ctx, tier, tx, iri)
		change.lines = []string{fmt.Sprintf("Task %d added (slug: %s)", change.Number, change.Slug)}
		if !added {
			change.lines = []string{fmt.Sprintf("That task is already open (slug: %s)", change.Slug)}
			if d.Priority != "" || len(d.DependsOn) > 0 {
				change.lines = append(change.lines, "It has taken the priority and dependencies that you gave.")
			}
		}
		return err
	})
	return change, err
}

// Start makes a task an active step, whatever its status was. Like Done and
// Block it takes a slug or a number.
func (s Service) Start(ctx context.Context, ref string) (*Change, error) {
	return s.move(ctx, ref, "started", Task{Status: InProgress})
}

// Done completes a task. The result, if not "", says what came of it.
func (s Service) Done(ctx context.Context, ref, result string) (*Change, error) {
	return s.move(ctx, ref, "completed", Task{Status: Completed, Result: plain.Trimmed(result)})
}

// Block marks a task as unable to go on.
func (s Service) Block(ctx context.Context, ref, reason string) (*Change, error) {
	if plain.Line(reason) == "" {
		return nil, errors.New("a blocked task needs a reason")
	}
	return s.move(ctx, ref, "blocked", Task{Status: Blocked, Reason: plain.Trimmed(reason)})
}

func (s Service) move(ctx context.Context, ref, done string, to Task) (*Change, error) {
	slug, err := s.slugOf(ctx, ref)
	if err != nil {
		return nil, err
	}
	var moved Task
	place, err := nodeKind.Change(ctx, s.Tiers.Reading(s.Global), slug, func(p node.Place, tx *graph.Tx) (err error) {
		e := edit{ctx: ctx, tier: p.Tier, tx: tx, node: p.IRI, now: s.Now}
		e.set("status", rdf.String(string(to.Status)))
		e.set("blockedBy", node.Optional(to.Reason))
		if to.Status != Completed || to.Result != "" { // completing it twice keeps the first result
			e.set("result", node.Optional(to.Result))
		}
		if e.stamp(); e.err != nil {
			return e.err
		}
		moved, err = readTask(ctx, p.Tier, tx, p.IRI)
		return err
	})
	if err != nil {
		return nil, err
	}
	return &Change{moved, place.Lines(fmt.Sprintf("Task '%s' %s", slug, done))}, nil
}

// slugOf turns a task's number into its slug. A slug wins over a number.
func (s Service) slugOf(ctx context.Context, ref string) (string, error) {
	if number, _ := strconv.Atoi(ref); number > 0 {
		tasks, err := node.Search(ctx, s.Tiers.Reading(s.Global), readTasks, func(t Task) bool { return t.Slug == ref || t.Number == number })
		if err != nil || slices.ContainsFunc(tasks, func(t Task) bool { return t.Slug == ref }) {
			return ref, err
		}
		if i := slices.IndexFunc(tasks, func(t Task) bool { return t.Number == number }); i >= 0 {
			return tasks[i].Slug, nil
		}
	}
	return ref, nil
}

func readTask(ctx context.Context, tier *tiers.Tier, tx *graph.Tx, iri rdf.Term) (Task, error) {
	nodes, err := statements.Nodes(ctx, "one.rq", query.Bindings{"node": iri}, tx)
	if len(nodes) == 0 {
		return Task{}, errors.Join(err, node.Unknown(nodeKind.Name, Slug(iri), nil))
	}
	return decode(nodes[0], tier), err
}

// List returns every task in ledger order, as [node.List] does.
func (s Service) List(ctx context.Context) ([]Task, error) {
	return node.List(ctx, s.Tiers.Reading(s.Global), readTasks)
}

// Ledger returns the workspace's ledger, or else the global tier's.
func (s Service) Ledger(ctx context.Context) (ledger *Ledger, err error) {
	tier := s.Tiers.Reading(s.Global)[0]
	err = tier.View(ctx, func(tx *graph.Tx) error {
		ledger, err = Read(ctx, tier, tx)
		return err
	})
	return ledger, err
}

// SetPlan lets change edit the plan of the tier being written, and returns the
// ledger that results.
func (s Service) SetPlan(ctx context.Context, change func(*Plan)) (ledger *Ledger, err error) {
	tier, err := s.Tiers.Writing(s.Global)
	if err != nil {
		return nil, err
	}
	err = tier.Update(ctx, func(tx *graph.Tx) error {
		if ledger, err = Read(ctx, tier, tx); err != nil {
			return err
		}
		change(&ledger.Plan)
		b := query.Bindings{"graph": tier.Graph(), "node": planIRI(), "now": node.Time(s.Now)}
		if err := statements.Update(ctx, "create-plan.ru", b, tx); err != nil {
			return err
		}
		e := edit{ctx: ctx, tier: tier, tx: tx, node: planIRI(), now: s.Now}
		for _, field := range ledger.Plan.fields() {
			*field.value = plain.Trimmed(*field.value)
			e.set(field.property, node.Optional(*field.value))
		}
		e.stamp()
		return e.err
	})
	return ledger, err
}
