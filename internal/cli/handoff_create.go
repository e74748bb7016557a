package cli

import (
	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/document"
	"github.com/base/base/internal/handoff"
)

func init() { register(createCommands) }

func createCommands() []*command {
	return []*command{{
		name: "handoff create", summary: "register a handoff, archiving the project's open one",
		flags: append(registrationFlags(),
			stringFlag("lane", "keep apart from the project's other lanes under `NAME` (default $BASE_LANE, or a linked worktree's name)"),
		),
		example: "base handoff create --doc notes/checkout.md",
		run:     changeBy(createHandoff),
	}, {
		name: "fork create", summary: "register a fork; nothing is archived",
		flags:   registrationFlags(),
		example: "base fork create --doc notes/dark-mode.md",
		run: changeBy(func(c *call, s handoff.Service) (*handoff.Change, error) {
			return registerDocument(c, s, handoff.Fork)
		}),
	}}
}

func registrationFlags() []cli.Flag {
	return flags(
		stringFlag("doc", "the document at `PATH`"),
		stringFlag("slug", "the `NAME` to file it under (default: the document's, without its extension)"),
		stringFlag("project", "the project's `NAME` (default: the config's)"),
		boolFlag("force", "register a document that does not exist"),
	)
}

func createHandoff(c *call, s handoff.Service) (*handoff.Change, error) {
	return registerDocument(c, s, handoff.Handoff)
}

func registerDocument(c *call, s handoff.Service, kind handoff.Kind) (*handoff.Change, error) {
	if !c.IsSet("doc") {
		return nil, usagef("%s needs --doc PATH", c.command.typed())
	}
	return s.Register(c.ctx, handoff.Registration{
		Kind: kind, Doc: c.String("doc"), Project: c.String("project"), Slug: c.String("slug"), Lane: c.String("lane"),
		Force: c.Bool("force"), Agent: c.String("agent"), Mode: document.Mode(c.String("mode")), ADR: c.String("adr"),
		Links: chainLinks(c),
	})
}

func chainLinks(c *call) handoff.Links {
	return handoff.Links{ContinuesFrom: c.StringSlice("continues-from"), Continue: c.Bool("continue")}
}
