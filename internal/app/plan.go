package app

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/base/base/graph"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node/mirror"
	"github.com/base/base/internal/node/task"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

// PlanEdit sets those of the plan's fields that are not nil. "" clears one.
type PlanEdit struct {
	Path          *string `json:"path,omitempty"`
	Summary       *string `json:"summary,omitempty"`
	Phase         *string `json:"phase,omitempty"`
	Successor     *string `json:"successor,omitempty"`
	Preconditions *string `json:"preconditions,omitempty"`
	DeferredScope *string `json:"deferred_scope,omitempty"`
}

// Plan is a ledger's plan and its revision.
type Plan struct {
	task.Plan
	Revision string `json:"revision"`
}

// planField pairs a field of the plan with its name and its edit.
type planField struct {
	name        string
	value, edit *string
}

func planFields(p *task.Plan, e PlanEdit) []planField {
	return []planField{
		{"path", &p.Path, e.Path}, {"summary", &p.Summary, e.Summary}, {"phase", &p.Phase, e.Phase}, {"successor", &p.Successor, e.Successor},
		{"preconditions", &p.Preconditions, e.Preconditions}, {"deferred-scope", &p.DeferredScope, e.DeferredScope},
	}
}

// SetPlan edits the plan.
func (a *App) SetPlan(ctx context.Context, e PlanEdit) (s Said[Plan], err error) {
	if e == (PlanEdit{}) {
		return s, Usagef("plan set needs a field to set, such as --path or --summary")
	}
	if err := a.storable(e.Path, e.Summary, e.Phase, e.Successor, e.Preconditions, e.DeferredScope); err != nil {
		return s, err
	}
	if e.Path != nil {
		e.Path = new(a.planPath(*e.Path))
	}
	if e.Successor != nil && strings.EqualFold(*e.Successor, "none") {
		e.Successor = new("")
	}
	err = a.write(ctx, func(tier *tiers.Tier, tx *graph.Tx) error {
		ledger, err := task.Read(ctx, tier, tx)
		if err != nil {
			return err
		}
		for _, field := range planFields(&ledger.Plan, e) {
			*field.value = plain.Trimmed(*cmp.Or(field.edit, field.value))
		}
		s = saidPlan(ledger)
		return task.SetPlan(ctx, tier, tx, ledger.Plan, a.Now())
	})
	return s, err
}

// planPath is relative to the checkout where it can be, so that it holds in every worktree.
func (a *App) planPath(typed string) string {
	if typed == "" || strings.Contains(typed, "://") {
		return typed
	}
	path := files.From(a.Tiers.Dir, typed)
	if a.Global || a.Tiers.Workspace == nil {
		return path
	}
	if relative, ok := files.Within(a.Tiers.Checkout, path); ok {
		return filepath.ToSlash(relative)
	}
	return a.Tiers.Workspace.Relative(path)
}

// ShowPlan returns the workspace's plan, or else the global tier's.
func (a *App) ShowPlan(ctx context.Context, _ None) (s Said[Plan], err error) {
	tier := a.reading()[0]
	err = tier.View(ctx, func(tx *graph.Tx) error {
		ledger, err := task.Read(ctx, tier, tx)
		if err == nil {
			s = saidPlan(ledger)
		}
		return err
	})
	return s, err
}

func saidPlan(ledger *task.Ledger) Said[Plan] {
	s := Said[Plan]{Value: Plan{ledger.Plan, ledger.Revision()}}
	if ledger.Plan == (task.Plan{}) {
		s.say("No plan is set.")
	}
	var rows [][]string
	for _, field := range planFields(&ledger.Plan, PlanEdit{}) {
		if *field.value != "" {
			rows = append(rows, []string{field.name + ":", *field.value})
		}
	}
	steps := plain.Count(ledger.CountOpen(), "open task") + ", " + plain.Count(len(ledger.With(task.Completed)), "completed task")
	table := plain.Table(append(rows, []string{"steps:", steps}, []string{"revision:", s.Value.Revision}))
	s.lines = append(s.lines, strings.Split(strings.TrimSpace(table), "\n")...)
	return s
}

// Mirroring asks for the ledger to be shown in a file.
type Mirroring struct {
	File         string   `json:"file,omitempty"`
	Check        bool     `json:"check,omitempty"`
	Compaction   bool     `json:"compaction,omitempty" jsonschema:"write that section too, from the next three"`
	InPlay       []string `json:"in_play,omitempty"`
	Decisions    []string `json:"decision,omitempty"`
	NextBoundary string   `json:"next_boundary,omitempty"`
}

// Mirror brings HANDOFF.md up to date, or with Check only says whether it is.
func (a *App) Mirror(ctx context.Context, r Mirroring) (s Said[mirror.Outcome], err error) {
	if err := a.storable(append(each(r.InPlay, r.Decisions), &r.NextBoundary)...); err != nil {
		return s, err
	}
	switch {
	case a.Global:
		return s, Usagef("a mirror shows a workspace's ledger, so it does not take -g")
	case !r.Compaction && len(r.InPlay)+len(r.Decisions)+len(r.NextBoundary) > 0:
		return s, Usagef("--in-play, --decision and --next-boundary need --compaction")
	case a.Tiers.Workspace == nil:
		return s, plain.WithHint(tiers.ErrNoWorkspace, "a mirror shows a workspace's ledger; make one with base scaffold")
	case r.Check:
		s.Value, err = mirror.Check(ctx, a.Tiers, r.File)
	case r.Compaction:
		s.Value, err = mirror.Write(ctx, a.Tiers, r.File, &mirror.Compaction{InPlay: r.InPlay, Decisions: r.Decisions, NextBoundary: r.NextBoundary}, a.Now())
	default:
		s.Value, err = mirror.Write(ctx, a.Tiers, r.File, nil, a.Now())
	}
	s.say("%s %s%s", s.Value.Name, either(r.Check || s.Value.Status == mirror.Current, "is ", ""),
		either(s.Value.Status == mirror.Current, "up to date", string(s.Value.Status)))
	return s, err
}
