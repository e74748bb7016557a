//nolint:staticcheck // roots are deprecated, and still how clients say where their project is
package mcp

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/host"
	"github.com/base/base/internal/text/plain"
)

const startElsewhere = "start the server as `base -C DIR mcp` in a folder set up with `base scaffold`"

// open finds a call's workspace: from the server's own folder, else from the
// host's project, else from the client's roots. A client that can be asked for
// those only in a reply gets askForRoots, and calls again.
func open(ctx context.Context, o Options, request *sdk.CallToolRequest) (a *app.App, askForRoots *sdk.CallToolResult, err error) {
	if a, err = app.OpenFirst(o.Caller, []string{cmp.Or(o.ProjectDir, o.Caller.Dir)}); err != nil || a.Tiers.Workspace != nil {
		return a, nil, err
	}
	dirs, askForRoots := roots(ctx, request)
	if askForRoots != nil {
		return nil, askForRoots, nil
	}
	if a, err = app.OpenFirst(o.Caller, dirs); err == nil && a.Tiers.Workspace == nil && !a.Global {
		a.Warn(plain.WithHint(fmt.Errorf("no workspace was found at or above %s, so only the global tier is in use", a.Tiers.Dir), startElsewhere))
	}
	return a, nil, err
}

// roots returns the client's folders, or none if it does not say.
func roots(ctx context.Context, request *sdk.CallToolRequest) (dirs []string, ask *sdk.CallToolResult) {
	const firstAskedInReplies, wait = "2026-07-28", 2 * time.Second
	if can := request.ClientCapabilities(); can == nil || can.RootsV2 == nil {
		return nil, nil
	}
	listed, answered := request.Params.InputResponses["roots"].(*sdk.ListRootsResult)
	if !answered && request.ProtocolVersion() >= firstAskedInReplies {
		return nil, &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{"roots": &sdk.ListRootsParams{}}}
	} else if !answered {
		ctx, cancel := context.WithTimeout(ctx, wait)
		defer cancel()
		var err error
		if listed, err = request.Session.ListRoots(ctx, nil); err != nil {
			return nil, nil
		}
	}
	for _, root := range listed.Roots {
		if uri, err := url.Parse(root.URI); err == nil && uri.Scheme == "file" && uri.Host == "" {
			dirs = append(dirs, host.NativePath(uri.Path))
		}
	}
	return dirs, nil
}
