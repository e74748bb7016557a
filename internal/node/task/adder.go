package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/base/base/graph"
	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
	"github.com/base/base/query"
)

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
	d.Slug = norm.NFC.String(d.Slug)
	d.Text, d.Priority, d.Assignee, d.Source = plain.Trimmed(d.Text), plain.Trimmed(d.Priority), plain.Trimmed(d.Assignee), plain.Trimmed(d.Source)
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
		e.setIfGiven("priority", d.Priority)
		e.setIfGiven("assignee", d.Assignee)
		e.setIfGiven("source", d.Source)
		e.stamp()
	}
	for _, id := range d.DependsOn {
		if d.Source != "" && node.SameSlug(id, Slug(e.node)) { // a report is not refused for this, and its ids are another tracker's
			continue
		} else if e.err == nil && d.Source == "" && a.isCircular(ctx, e.node, plain.Trimmed(id)) {
			return iri, false, fmt.Errorf("the task '%s' cannot depend on %s, which is itself or waits for it", Slug(e.node), plain.Quote(id))
		}
		e.add("dependsOn", node.Optional(plain.Trimmed(id)))
	}
	return e.node, added, e.err
}

// isCircular reports whether ref, a slug or a number, is a task or depends on it.
func (a *Adder) isCircular(ctx context.Context, task rdf.Term, ref string) bool {
	tasks, _ := All(ctx, a.Tier, a.Tx) // a store that cannot be read fails the write too
	seen := map[string]bool{}
	for queue := []string{ref}; len(queue) > 0; queue = queue[1:] {
		i := slices.IndexFunc(tasks, func(t Task) bool { return node.SameSlug(t.Slug, queue[0]) })
		if i < 0 {
			i = slices.IndexFunc(tasks, func(t Task) bool { return strconv.Itoa(t.Number) == queue[0] })
		}
		if i >= 0 && !seen[tasks[i].Slug] {
			seen[tasks[i].Slug], queue = true, append(queue, tasks[i].DependsOn...)
		}
	}
	return seen[Slug(task)]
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
		if last, err := strconv.Atoi(rows[0].Text("number")); err == nil {
			a.last = last
		}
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
		return Nodes.NewIRI(ctx, tx, d.Text)
	}
	if d.Slug != plain.Line(d.Slug) {
		return rdf.Term{}, fmt.Errorf("the slug %s is not plain text on one line", plain.Quote(d.Slug))
	}
	iri := node.IRI(Nodes.Name, d.Slug)
	taken, err := node.Taken(ctx, tx, iri)
	if taken {
		err = node.SlugTaken.Errorf(node.Ref{Kind: Nodes.Name}, "another task has the slug '%s'", d.Slug)
	}
	return iri, err
}
