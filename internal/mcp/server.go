// Package mcp serves base's commands as Model Context Protocol tools, for
// clients with no hook or no shell. Start with [Serve]; tools.go has the table.
//
// Each call finds the tiers afresh and closes them, so an idle server holds
// nothing open and sees what other processes write.
package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/text/plain"
)

const instructions = "base remembers where work was left. Call brief when a session starts, unless its text is already in context. " +
	"A project has one open handoff, and handoff_create archives the one before; side-work is a fork, which archives nothing. " +
	"A command that an answer names is a tool here: `base fork show` is fork_show. Any tool takes global: true for the global tier."

// Serve answers one client until in ends or ctx is cancelled.
func Serve(ctx context.Context, in io.Reader, out io.Writer, caller app.Caller, version string) error {
	server := sdk.NewServer(&sdk.Implementation{Name: "base", Version: version}, &sdk.ServerOptions{Instructions: instructions})
	for _, t := range tools() {
		if err := t.addTo(server, caller); err != nil {
			return fmt.Errorf("the tool %s: %w", t.name, err)
		}
	}
	err := server.Run(ctx, drainingTransport{in, out})
	if errors.Is(err, context.Canceled) || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// common is the arguments that every tool takes.
type common struct {
	Global bool `json:"global"`
}

func (t tool) addTo(server *sdk.Server, caller app.Caller) error {
	schema, err := jsonschema.ForType(t.request, nil)
	if err != nil {
		return err
	}
	if schema.Properties == nil {
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	schema.Properties["global"] = &jsonschema.Schema{Type: "boolean"}
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: t.effect == reads, DestructiveHint: new(t.effect == deletes), OpenWorldHint: new(false)}
	sdk.AddTool(server, &sdk.Tool{Name: t.name, Description: t.description, InputSchema: schema, Annotations: annotations},
		func(ctx context.Context, _ *sdk.CallToolRequest, arguments json.RawMessage) (*sdk.CallToolResult, any, error) {
			reply, err := t.call(ctx, caller, arguments)
			if errors.Is(err, app.ErrNoWorkspace) {
				err = plain.WithHint(err, "pass global: true, or start the server as `base -C DIR mcp` in a folder set up with `base scaffold`")
			}
			if err != nil {
				return nil, nil, errors.New(app.Explain(err))
			}
			return reply, nil, nil
		})
	return nil
}

// call ends its reply with what the command line would put on stderr. Without
// that, an empty list would pass for nothing open when a store has vanished.
func (t tool) call(ctx context.Context, caller app.Caller, arguments json.RawMessage) (*sdk.CallToolResult, error) {
	var given common
	if err := json.Unmarshal(arguments, &given); err != nil {
		return nil, err
	}
	caller.Global = caller.Global || given.Global
	a, err := app.Open(caller)
	if err != nil {
		return nil, err
	}
	r, err := t.run(ctx, a, arguments)
	warnings := a.Close(ctx)
	if err != nil {
		return nil, err
	}
	reply := &sdk.CallToolResult{}
	if r.data != nil {
		data, err := app.JSON(r.data, warnings)
		if err != nil {
			return nil, err
		}
		reply.StructuredContent, r.text = data, cmp.Or(r.text, string(data))
	}
	reply.Content = []sdk.Content{&sdk.TextContent{Text: r.text}}
	for _, warning := range warnings {
		reply.Content = append(reply.Content, &sdk.TextContent{Text: "Warning: " + plain.Line(app.Explain(warning))})
	}
	return reply, nil
}
