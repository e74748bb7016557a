package cli

import "github.com/base/base/internal/mcp"

func init() {
	register(func() []*command {
		return []*command{{
			name: "mcp", category: integration, summary: "serve these commands to an MCP client, on stdio",
			details: "For a client with no hook or no shell. Have the client start it in the project's\n" +
				"folder, or name that folder with -C.",
			example: "base mcp\nbase -C ~/work/shop mcp",
			run: func(c *call) error {
				return mcp.Serve(c.ctx, c.stdin, c.stdout, mcp.Options{Dir: ".", Global: c.global, Version: version, Now: c.now})
			},
		}}
	})
}
