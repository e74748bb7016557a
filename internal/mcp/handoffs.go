package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/node/handoff/document"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
)

type listInput struct {
	allInput
	Project string `json:"project,omitempty" jsonschema:"only this project's"`
}

type createInput struct {
	scope
	Doc     string `json:"doc,omitempty" jsonschema:"the path of a document that exists"`
	Slug    string `json:"slug,omitempty" jsonschema:"a short name; by default the document's file name"`
	Project string `json:"project,omitempty" jsonschema:"by default the workspace's"`
	Force   bool   `json:"force,omitempty" jsonschema:"register doc even if there is no such file"`
}

type handoffInput struct {
	createInput
	Lane     string `json:"lane,omitempty" jsonschema:"keeps it apart from the project's other lanes"`
	Continue bool   `json:"continue,omitempty" jsonschema:"link it to the handoff that it replaces, and carry that one's rulings"`
	Agent    string `json:"agent,omitempty" jsonschema:"who writes it"`

	Summary      string `json:"summary,omitempty" jsonschema:"section: the current state"`
	Context      string `json:"context,omitempty" jsonschema:"section: what a newcomer could not guess"`
	Decisions    string `json:"decisions,omitempty" jsonschema:"section: a list, each item starting [operator-ruled] or [agent-chose]"`
	NextSteps    string `json:"next_steps,omitempty" jsonschema:"section: a numbered list"`
	Pending      string `json:"pending,omitempty" jsonschema:"section: what is still open"`
	Verification string `json:"verification,omitempty" jsonschema:"section: how to check the work"`
	Evidence     string `json:"evidence,omitempty" jsonschema:"section: the files that matter, each in backticks"`
}

type forkInput struct {
	createInput
	Text string `json:"text,omitempty" jsonschema:"Markdown saying what to build; it is saved as the document"`
}

func (c call) handoffs() handoff.Service {
	return handoff.Service{Tiers: c.Tiers, Global: c.Global, Now: func() time.Time { return c.Now }}
}

func (s *server) addHandoffTools() {
	addTool(s, "handoff_create", writes, "Register where a project's work was left. This archives the project's open handoff, "+
		"so use fork_create for side-work. Give doc, or a slug and all seven sections to have the document written.", createHandoff)
	addTool(s, "fork_create", writes, "Park side-work for later. It archives nothing. Give doc, or a slug and text.", createFork)
	addTool(s, "handoff_to_fork", writes, "Turn a handoff that was really side-work into a fork, and reopen the one that it archived.",
		func(ctx context.Context, c call, in slugInput) (result, error) {
			return changedHandoff(c.handoffs().ToFork(ctx, in.Slug))
		})
	s.addLifecycleTools(handoff.Handoff)
	s.addLifecycleTools(handoff.Fork)
}

func (s *server) addLifecycleTools(kind handoff.Kind) {
	name := string(kind)
	addTool(s, name+"_list", reads, "List open and snoozed "+name+"s.",
		func(ctx context.Context, c call, in listInput) (result, error) {
			return listed(c.handoffs().List(ctx, handoff.Filter{Kind: kind, Project: in.Project, All: in.All}))
		})
	addTool(s, name+"_show", reads, "Read a "+name+"'s document.",
		func(ctx context.Context, c call, in slugInput) (result, error) {
			shown, err := c.handoffs().Show(ctx, kind, in.Slug)
			if err != nil {
				return result{}, err
			}
			return result{text: shown.Text, data: shown, warnings: shown.Warnings}, nil
		})
	addTool(s, name+"_snooze", writes, "Hide a "+name+" for some days.",
		func(ctx context.Context, c call, in snoozeInput) (result, error) {
			return changedHandoff(c.handoffs().Snooze(ctx, kind, in.Slug, in.Days))
		})
	addTool(s, name+"_archive", writes, "Stop a "+name+" surfacing. It is kept.",
		func(ctx context.Context, c call, in slugInput) (result, error) {
			return changedHandoff(c.handoffs().Archive(ctx, kind, in.Slug))
		})
	addTool(s, name+"_unarchive", writes, "Open an archived or snoozed "+name+" again.",
		func(ctx context.Context, c call, in slugInput) (result, error) {
			return changedHandoff(c.handoffs().Unarchive(ctx, kind, in.Slug))
		})
}

func changedHandoff(change *handoff.Change, err error) (result, error) {
	r, err := changed(change, err)
	if err == nil {
		r.warnings = change.Warnings
	}
	return r, err
}

func (in createInput) registration(kind handoff.Kind) handoff.Registration {
	return handoff.Registration{Kind: kind, Doc: in.Doc, Slug: in.Slug, Project: in.Project, Force: in.Force}
}

func createHandoff(ctx context.Context, c call, in handoffInput) (result, error) {
	links := handoff.Links{Continue: in.Continue}
	hasSections := cmp.Or(in.Summary, in.Context, in.Decisions, in.NextSteps, in.Pending, in.Verification, in.Evidence) != ""
	if hasSections == (in.Doc != "") {
		return result{}, errors.New("give either doc, or a slug and the seven sections")
	}
	if !hasSections {
		r := in.registration(handoff.Handoff)
		r.Lane, r.Agent, r.Links = in.Lane, in.Agent, links
		return changedHandoff(c.handoffs().Register(ctx, r))
	}
	return changedHandoff(c.handoffs().Author(ctx, handoff.Draft{
		Slug: in.Slug, Project: in.Project, Lane: in.Lane, Agent: in.Agent, Links: links,
		Sections: map[document.Section]string{
			document.Summary: in.Summary, document.Context: in.Context, document.Decisions: in.Decisions,
			document.NextSteps: in.NextSteps, document.Pending: in.Pending,
			document.Verification: in.Verification, document.Evidence: in.Evidence,
		},
	}))
}

// createFork saves the text first, for a client that cannot write files.
func createFork(ctx context.Context, c call, in forkInput) (result, error) {
	if in.Doc != "" && in.Text == "" {
		return changedHandoff(c.handoffs().Register(ctx, in.registration(handoff.Fork)))
	}
	name := ops.Slugify(in.Slug)
	if in.Doc != "" || strings.TrimSpace(in.Text) == "" || name == "" {
		return result{}, errors.New("give either doc, or a slug and text")
	}
	tier, err := c.Tiers.Writing(c.Global)
	if err != nil {
		return result{}, err
	}
	if in.Doc, err = saveFork(tier, name, in.Text); err != nil {
		return result{}, err
	}
	r, err := changedHandoff(c.handoffs().Register(ctx, in.registration(handoff.Fork)))
	if err != nil {
		return r, errors.Join(err, os.Remove(in.Doc))
	}
	return r, nil
}

// saveFork writes a new file, numbered if an earlier text has its name.
func saveFork(tier *tiers.Tier, name, text string) (path string, err error) {
	for n, file := 2, name+".md"; ; n, file = n+1, fmt.Sprintf("%s-%d.md", name, n) {
		if path, err = tier.Inside(filepath.Join(filepath.Base(tier.Dir()), "forks", file)); err != nil {
			return "", err
		}
		if err = files.Create(path, []byte(text), 0o644); !errors.Is(err, fs.ErrExist) || !files.IsRegular(path) {
			return path, err
		}
	}
}
