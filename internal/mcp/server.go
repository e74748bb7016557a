// Package mcp serves base's commands as Model Context Protocol tools, for
// clients with no hook or no shell. Start with [Serve].
//
// Each call finds the tiers afresh and closes them, so an idle server holds
// nothing open and sees what other processes write.
package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

const instructions = "base remembers where work was left. Call brief when a session starts, unless its text is already in context. " +
	"A project has one open handoff, and handoff_create archives the one before; side-work is a fork, which archives nothing."

// Options is what a server shares among its calls.
type Options struct {
	Dir     string // where the search for a workspace starts
	Global  bool   // every call uses the global tier
	Version string
	Now     func() time.Time
}

// Serve answers one client until in ends or ctx is cancelled.
func Serve(ctx context.Context, in io.Reader, out io.Writer, o Options) error {
	err := newServer(o).Run(ctx, drainingTransport{in, out})
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

type server struct {
	*sdk.Server
	options Options
}

func newServer(o Options) *server {
	s := &server{sdk.NewServer(&sdk.Implementation{Name: "base", Version: o.Version}, &sdk.ServerOptions{Instructions: instructions}), o}
	s.addBriefTool()
	s.addHandoffTools()
	s.addReminderTools()
	s.addNoteTools()
	s.addQueryTool()
	return s
}

// scope is the argument that every tool takes.
type scope struct {
	Global bool `json:"global,omitempty" jsonschema:"use the global tier, not the workspace"`
}

func (s scope) isGlobal() bool { return s.Global }

type slugInput struct {
	scope
	Slug string `json:"slug" jsonschema:"as the list tool gives it"`
}

// call is one use of a tool. It converts to each package's Service.
type call node.Scope

// result is a tool's answer: words for the model, and what --json would print.
// With no words the model reads the JSON.
type result struct {
	text        string
	data        any
	warnings    []string
	hasWarnings bool // the text tells of the tiers' faults already
}

// changed is the result of a verb that can say what it did.
func changed(change interface{ Lines() []string }, err error) (result, error) {
	if err != nil {
		return result{}, err
	}
	return result{text: strings.Join(change.Lines(), "\n"), data: change}, nil
}

// listed wraps rows in an object, which is all that older clients take.
// Rows that come with an error are those of the tier that could be read.
func listed[T any](rows []T, err error) (result, error) {
	r := result{data: map[string][]T{"items": append([]T{}, rows...)}}
	if err != nil && len(rows) > 0 {
		r.warnings, err = []string{"the list is incomplete: " + withNextStep(err).Error()}, nil
	}
	return r, err
}

// effect is what a tool does to the graph.
type effect bool

const (
	reads  effect = true
	writes effect = false // but deletes nothing
)

func addTool[In interface{ isGlobal() bool }](s *server, name string, e effect, description string, run func(context.Context, call, In) (result, error)) {
	tool := &sdk.Tool{Name: name, Description: description, Annotations: &sdk.ToolAnnotations{
		ReadOnlyHint: e == reads, DestructiveHint: new(false), OpenWorldHint: new(false),
	}}
	sdk.AddTool(s.Server, tool, func(ctx context.Context, _ *sdk.CallToolRequest, in In) (*sdk.CallToolResult, any, error) {
		set, err := tiers.Find(s.options.Dir)
		if err != nil {
			return nil, nil, withNextStep(err)
		}
		set.Now = s.options.Now
		defer func() { _ = set.Close() }() // a change is on the disk before its call returns
		r, err := run(ctx, call{set, s.options.Global || in.isGlobal(), s.options.Now()}, in)
		if err != nil {
			return nil, nil, withNextStep(err)
		}
		reply, err := r.reply(set)
		return reply, r.data, err
	})
}

// reply ends with what the CLI would put on stderr. Without it an empty list
// would pass for nothing open when a store has vanished.
func (r result) reply(set *tiers.Set) (*sdk.CallToolResult, error) {
	if r.text == "" && r.data != nil {
		data, err := json.Marshal(r.data)
		if err != nil {
			return nil, err
		}
		r.text = string(data)
	}
	reply := &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: r.text}}}
	if r.hasWarnings {
		return reply, nil
	}
	for _, warning := range slices.Concat(r.warnings, set.Warnings()) {
		reply.Content = append(reply.Content, &sdk.TextContent{Text: "Warning: " + plain.Line(warning)})
	}
	return reply, nil
}

func withNextStep(err error) error {
	if errors.Is(err, tiers.ErrNoWorkspace) {
		return fmt.Errorf("%w\nhint: pass global: true, or start the server as `base -C DIR mcp` in a folder set up with `base scaffold`", err)
	}
	if hint := plain.HintOf(err); hint != "" {
		return fmt.Errorf("%w\nhint: %s", err, hint)
	}
	return err
}
