package cli

import "github.com/base/base/internal/app"

func projectCommands() []*command {
	return []*command{{name: "project", summary: "rename a project"}, {
		name: "project rename", args: "OLD NEW", summary: "move a project's items, in both tiers, and the config's default",
		details: "Slugs and chains stay as they are. NEW may be a project already, unless both\nhave an open handoff in one lane.",
		example: "base project rename shop storefront",
		run: func(c *call) error {
			return c.tell(c.app.RenameProject(c.ctx, app.Renaming{Old: c.arg(0), New: c.arg(1)}))
		},
	}}
}
