// Package task keeps the ledger: a tier's plan and its tasks.
//
// Start with [Service]. Inside a transaction of your own, an [Adder] adds tasks and
// [Read] returns the whole ledger.
package task

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/ops"
	"github.com/base/base/internal/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/query"
)

//go:embed *.rq *.ru
var sparql embed.FS

var statements = node.Statements{Files: &sparql}

var nodeKind = node.Kind{Name: "task", Class: "Task"}

// Status is where a task stands. An adopted task may have any other.
type Status string

// Active is the original's word for a task that is still to do.
const (
	Active     Status = "active"
	InProgress Status = "in_progress"
	Blocked    Status = "blocked"
	Completed  Status = "completed"
)

// parseStatus folds the usual spellings of the original's free text.
func parseStatus(text string) Status {
	switch status := strings.ToLower(strings.TrimSpace(text)); status {
	case "":
		return Active
	case "complete", "done":
		return Completed
	case "in-progress", "in progress":
		return InProgress
	case "failed":
		return Blocked
	default:
		return Status(status)
	}
}

// Open reports whether a task of this status still needs work.
func (s Status) Open() bool {
	return !slices.Contains([]Status{Completed, "archived", "deferred", "cancelled"}, s)
}

const defaultPriority = "medium"

// Task is one step of a ledger.
type Task struct {
	Slug      string    `json:"slug"`
	Number    int       `json:"number,omitempty"` // an adopted task has none
	Name      string    `json:"name"`
	Status    Status    `json:"status"`
	Priority  string    `json:"priority"`
	Reason    string    `json:"reason,omitempty"` // why it is blocked
	Result    string    `json:"result,omitempty"` // what completing it achieved
	Assignee  string    `json:"assignee,omitempty"`
	Source    string    `json:"source,omitempty"`
	DependsOn []string  `json:"dependsOn,omitempty"`
	Tier      string    `json:"tier"`
	CreatedAt time.Time `json:"createdAt,omitzero"`
}

// Slug returns the slug of a task's IRI.
func Slug(iri rdf.Term) string { return node.Slug(nodeKind.Name, iri) }

func decode(n *node.Node, tier *tiers.Tier) Task {
	t := Task{
		Slug: Slug(n.IRI), Number: n.Int("stepNumber"), Name: cmp.Or(n.Text("name"), Slug(n.IRI)),
		Status: parseStatus(n.Text("status")), Priority: cmp.Or(n.Text("priority"), defaultPriority),
		Reason: n.Text("blockedBy"), Result: n.Text("result"), Assignee: n.Text("assignee"),
		Source: n.Text("source"), DependsOn: n.Texts("dependsOn"), Tier: tier.Name(), CreatedAt: n.Earliest("createdAt"),
	}
	if t.Status == Blocked && t.Reason == "" {
		t.Reason = n.Text("status")
	}
	return t
}

// Draft is a task to add. Only its text is required.
type Draft struct {
	Text      string
	Slug      string // made from the text unless given
	Project   string
	Priority  string
	Assignee  string
	Source    string   // who or what asked for it
	DependsOn []string // slugs, or another tracker's ids
}

// Adder adds tasks to a tier's ledger, within one transaction.
type Adder struct {
	Tier *tiers.Tier
	Tx   *graph.Tx
	Now  time.Time

	last int // the highest task number; finding it reads every task, so that is done once
}

// Put adds a task at the end of the ledger. If an open task has the same text,
// that one gains what the draft sets, and added is false.
func (a *Adder) Put(ctx context.Context, d Draft) (iri rdf.Term, added bool, err error) {
	d.Text, d.Priority, d.Assignee, d.Source = clean(d.Text), clean(d.Priority), clean(d.Assignee), clean(d.Source)
	if plain.Line(d.Text) == "" {
		return iri, false, errors.New("a task needs some text")
	}
	if iri, err = findOpen(ctx, a.Tx, d); err != nil {
		return iri, false, err
	}
	e := edit{ctx: ctx, tier: a.Tier, tx: a.Tx, node: iri, now: a.Now}
	if added = iri.IsZero(); added {
		e.node, e.err = a.create(ctx, d)
	} else {
		for _, field := range [][2]string{{"priority", d.Priority}, {"assignee", d.Assignee}, {"source", d.Source}} {
			if field[1] != "" {
				e.set(field[0], rdf.String(field[1]))
			}
		}
		e.stamp()
	}
	for _, id := range d.DependsOn {
		e.add("dependsOn", node.Optional(clean(id)))
	}
	return e.node, added, e.err
}

func findOpen(ctx context.Context, tx *graph.Tx, d Draft) (rdf.Term, error) {
	rows, err := statements.Select(ctx, "with-name.rq", query.Bindings{"name": rdf.String(d.Text)}, tx)
	for _, row := range rows {
		if iri := row.Get("node"); parseStatus(row.Text("status")).Open() && (d.Slug == "" || d.Slug == Slug(iri)) {
			return iri, nil
		}
	}
	return rdf.Term{}, err
}

func (a *Adder) create(ctx context.Context, d Draft) (rdf.Term, error) {
	iri, err := newIRI(ctx, a.Tx, d)
	if err != nil {
		return iri, err
	}
	if a.last == 0 {
		rows, err := statements.Select(ctx, "last-number.rq", nil, a.Tx)
		if err != nil {
			return iri, err
		}
		a.last = rows[0].Int("number")
	}
	a.last++
	b := query.Bindings{
		"node": iri, "graph": a.Tier.Graph(), "name": rdf.String(d.Text), "number": rdf.Integer(int64(a.last)), "now": node.Time(a.Now),
		"priority": rdf.String(cmp.Or(d.Priority, defaultPriority)), "assignee": node.Optional(d.Assignee), "source": node.Optional(d.Source),
	}
	if project := ops.Slugify(d.Project); project != "" {
		b["project"] = node.IRI("project", project)
	}
	return iri, statements.Update(ctx, "create.ru", b, a.Tx)
}

func newIRI(ctx context.Context, tx *graph.Tx, d Draft) (rdf.Term, error) {
	if d.Slug == "" {
		return nodeKind.NewIRI(ctx, tx, d.Text)
	}
	if d.Slug != plain.Line(d.Slug) {
		return rdf.Term{}, fmt.Errorf("the slug %s is not plain text on one line", plain.Quote(d.Slug))
	}
	iri := node.IRI(nodeKind.Name, d.Slug)
	holder, err := statements.Nodes(ctx, "one.rq", query.Bindings{"node": iri}, tx)
	if len(holder) > 0 {
		err = plain.WithHint(fmt.Errorf("another task has the slug '%s'", d.Slug), "choose another --slug; see base task list --all")
	}
	return iri, err
}

func clean(text string) string {
	return strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD"))
}
