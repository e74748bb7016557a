package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/node/handoff/document"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers/ops"
)

// Registration names a document to register.
type Registration struct {
	Doc     string `json:"doc,omitempty" jsonschema:"a document's path"`
	Slug    string `json:"slug,omitempty"`
	Project string `json:"project,omitempty"`
	Force   bool   `json:"force,omitempty" jsonschema:"even if doc does not exist"`
}

// NewHandoff asks for a document to be registered, or for one to be written from its sections.
type NewHandoff struct {
	Registration
	Lane          string   `json:"lane,omitempty"`
	Next          string   `json:"next,omitempty" jsonschema:"the first next step, in a line"`
	NewChain      bool     `json:"new_chain,omitempty" jsonschema:"carry no rulings"`
	Continue      bool     `json:"continue,omitempty"`
	ContinuesFrom []string `json:"continues_from,omitempty"`
	Agent         string   `json:"agent,omitempty"`
	Mode          string   `json:"mode,omitempty" jsonschema:"CREATE, RESUME or CHECKPOINT"`
	ADR           string   `json:"-"`

	Summary      string   `json:"summary,omitempty"`
	Context      string   `json:"context,omitempty" jsonschema:"what a newcomer could not guess"`
	Decisions    string   `json:"decisions,omitempty" jsonschema:"a list; start each item [operator-ruled] or [agent-chose]"`
	NextSteps    string   `json:"next_steps,omitempty" jsonschema:"a numbered list"`
	Pending      string   `json:"pending,omitempty"`
	Verification string   `json:"verification,omitempty"`
	Evidence     string   `json:"evidence,omitempty" jsonschema:"files, each in backticks"`
	Settled      []string `json:"settled,omitempty" jsonschema:"rulings to add"`

	Branch, OBPI, SessionID string `json:"-"`
}

func (a *App) handoffs() handoff.Service { return handoff.Service(a.scope()) }

// CreateHandoff registers a handoff, archiving the one open in its project and lane.
func (a *App) CreateHandoff(ctx context.Context, r NewHandoff) (s Said[*handoff.Change], err error) {
	links := handoff.Links{ContinuesFrom: r.ContinuesFrom, Continue: r.Continue, NewChain: r.NewChain}
	if err := a.storable(&r.Next, &r.Slug, &r.Project, &r.Lane, &r.Agent, &r.ADR); err != nil {
		return s, err
	}
	authored := cmp.Or(r.Summary, r.Context, r.Decisions, r.NextSteps, r.Pending, r.Verification, r.Evidence, r.Branch, r.OBPI, r.SessionID) != "" || len(r.Settled) > 0
	switch r.Next = plain.Line(r.Next); {
	case r.NewChain && (r.Continue || len(r.ContinuesFrom) > 0):
		return s, Usagef("--new-chain continues nothing, so it does not go with --continue or --continues-from")
	case r.Doc != "" && authored:
		return s, Usagef("--doc registers a document, and the section flags are for writing one: give one or the other")
	case r.Doc != "":
		s.Value, err = a.handoffs().Register(ctx, handoff.Registration{
			Kind: handoff.Handoff, Doc: r.Doc, Project: r.Project, Slug: r.Slug, Lane: r.Lane, Force: r.Force, NextStep: r.Next,
			Agent: r.Agent, Mode: document.Mode(r.Mode), ADR: r.ADR, Links: links,
		})
	case r.Slug == "" && authored:
		return s, Usagef("writing a handoff needs --slug, which names its file")
	case r.Slug == "":
		return s, Usagef("handoff create needs --doc PATH, or --slug and the seven section flags")
	default:
		s.Value, err = a.handoffs().Author(ctx, handoff.Draft{
			Slug: r.Slug, Project: r.Project, Lane: r.Lane, Settled: r.Settled, Agent: r.Agent, Mode: document.Mode(r.Mode),
			Branch: r.Branch, ADR: r.ADR, OBPI: r.OBPI, SessionID: r.SessionID, NextStep: r.Next, Links: links,
			Sections: map[document.Section]string{
				document.Summary: r.Summary, document.Context: r.Context, document.Decisions: r.Decisions, document.NextSteps: r.NextSteps,
				document.Pending: r.Pending, document.Verification: r.Verification, document.Evidence: r.Evidence,
			},
		})
	}
	if err != nil {
		return s, err
	}
	c := itemChange{s}
	c.say("Handoff for '%s' registered (slug: %s)", s.Value.Project, s.Value.Slug)
	if c.sayArchived(); len(s.Value.Archived) > 0 {
		c.say("if this was side work, keep both: %s", c.command("to-fork", s.Value.Slug))
	}
	if r.Doc == "" {
		c.say("document: %s", s.Value.Path)
	}
	c.sayReplaced()
	c.sayLeftOpen()
	c.say("next step: %s", cmp.Or(plain.Excerpt(s.Value.NextStep, 200), "none found (state it with --next TEXT)"))
	return c.Said, nil
}

// NewFork asks for a document to be registered, or for a text to be saved as one.
type NewFork struct {
	Registration
	Text string `json:"text,omitempty" jsonschema:"Markdown saying what to build"`
}

// CreateFork registers a fork, which archives nothing.
func (a *App) CreateFork(ctx context.Context, r NewFork) (s Said[*handoff.Change], err error) {
	if err := a.storable(&r.Slug, &r.Project); err != nil {
		return s, err
	}
	fromText := r.Doc == "" && strings.TrimSpace(r.Text) != "" && ops.Slugify(r.Slug) != ""
	if fromText {
		a.scope().Redact(&r.Text)
		r.Doc, err = a.saveFork(ops.Slugify(r.Slug), r.Text)
	} else if r.Doc == "" || r.Text != "" {
		err = Usagef("fork create needs --doc PATH, or --slug and --text")
	}
	if err != nil {
		return s, err
	}
	s.Value, err = a.handoffs().Register(ctx, handoff.Registration{Kind: handoff.Fork, Doc: r.Doc, Project: r.Project, Slug: r.Slug, Force: r.Force})
	if err != nil && fromText {
		return s, errors.Join(err, os.Remove(r.Doc))
	} else if err != nil {
		return s, err
	}
	c := itemChange{s}
	c.say("Fork '%s' registered for '%s'", s.Value.Slug, s.Value.Project)
	c.sayReplaced()
	return c.Said, nil
}

// saveFork writes a new file, numbered if an earlier text has its name.
func (a *App) saveFork(name, text string) (path string, err error) {
	tier, err := a.Tiers.Writing(a.Global)
	for n, file := 2, name+".md"; err == nil; n, file = n+1, fmt.Sprintf("%s-%d.md", name, n) {
		if path, err = tier.Inside(filepath.Join(tier.Dir(), "forks", file)); err != nil {
			break
		}
		if err := files.Create(path, []byte(text), 0o666); !errors.Is(err, fs.ErrExist) || !files.IsRegular(path) {
			return path, err
		}
	}
	return "", err
}
