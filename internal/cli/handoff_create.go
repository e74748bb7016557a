package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/node/handoff/document"
)

func init() { register(createCommands) }

func createCommands() []*command {
	return []*command{{
		name: "handoff create", mainFlag: "doc", summary: "register a handoff, archiving the project's open one",
		details: createHandoffHelp + proseHelp,
		flags:   slices.Concat(registrationFlags(), handoffFlags(), authoringFlags()),
		example: `base handoff create --doc notes/checkout.md
base handoff create --slug declined-cards --agent claude --continue \
  --summary "Declined cards now retry once." --context "The gateway limits retries." \
  --decisions "- [operator-ruled] Never retry a stolen card." --next-steps "1. Log each retry." \
  --pending "None." --verification "go test ./..." --evidence @evidence.md`,
		run: changeBy(createHandoff),
	}, {
		name: "fork create", mainFlag: "doc", summary: "register a fork; nothing is archived",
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
		stringFlag("slug", "the `NAME` to file it under (default: the document's, less its extension)"),
		stringFlag("project", "the project's `NAME` (default: the config's)"),
		boolFlag("force", "register a document that does not exist"),
	)
}

const createHandoffHelp = `With --doc it registers a document as it is. With --slug and the seven section
flags it checks them, writes the document and registers that; if the check
fails, nothing is written. Start each decision with "- [operator-ruled]" or
"- [agent-chose]": the first kind is carried to the handoffs that continue this.
`

// handoffFlags apply whether the document is given or authored.
func handoffFlags() []cli.Flag {
	return flags(
		stringFlag("lane", "the lane's `NAME`; others stay open (default: $BASE_LANE, or a linked worktree's)"),
		boolFlag("continue", "continue the handoff that this one replaces, inheriting its rulings"),
		listFlag("continues-from", "continue the handoff `REF`, a slug or a document"),
		stringFlag("agent", "the author's `NAME` (default: $BASE_AGENT)"),
		stringFlag("mode", "`MODE` is CREATE (the default), RESUME, or CHECKPOINT, which releases no lock"),
		stringFlag("adr", "a decision record's `ID`, as ADR-1.2.3; with no link, continues its newest handoff"),
	)
}

// sectionFlags are in the order of [document.Required].
var sectionFlags = [...]string{"summary", "context", "decisions", "next-steps", "pending", "verification", "evidence"}

func authoringFlags() []cli.Flag {
	var list []cli.Flag
	for i, section := range document.Required() {
		list = append(list, stringFlag(sectionFlags[i], "the `TEXT` of "+string(section)))
	}
	return append(list,
		listFlag("settled", "add the ruling `TEXT` to those carried"),
		stringFlag("branch", "the branch's `NAME` (default: the current one)"),
		stringFlag("obpi", "the work item's `ID`, as OBPI-1.2.3-04"),
		stringFlag("session-id", "the session's `ID`"),
	)
}

func createHandoff(c *call, s handoff.Service) (*handoff.Change, error) {
	authoring := authoringFlags()
	given := slices.IndexFunc(authoring, func(f cli.Flag) bool { return c.IsSet(f.Names()[0]) })
	switch {
	case c.IsSet("doc") && given >= 0:
		return nil, usagef("--doc registers a document and --%s is for writing one: give one or the other", authoring[given].Names()[0])
	case c.IsSet("doc"):
		return registerDocument(c, s, handoff.Handoff)
	case given < 0 && !c.IsSet("slug"):
		return nil, usagef("handoff create needs --doc PATH, or --slug and the seven section flags")
	case !c.IsSet("slug"):
		return nil, usagef("writing a handoff needs --slug, which names its file")
	}
	draft, err := readDraft(c)
	if err != nil {
		return nil, err
	}
	return s.Author(c.ctx, draft)
}

func readDraft(c *call) (draft handoff.Draft, err error) {
	draft = handoff.Draft{
		Slug: c.String("slug"), Project: c.String("project"), Lane: c.String("lane"), Sections: map[document.Section]string{},
		Agent: c.String("agent"), Mode: document.Mode(c.String("mode")), Branch: c.String("branch"),
		ADR: c.String("adr"), OBPI: c.String("obpi"), SessionID: c.String("session-id"), Links: chainLinks(c),
	}
	for i, section := range document.Required() {
		if draft.Sections[section], err = c.prose(sectionFlags[i]); err != nil {
			return draft, err
		}
	}
	draft.Settled, err = c.proseList("settled")
	return draft, err
}

func registerDocument(c *call, s handoff.Service, kind handoff.Kind) (*handoff.Change, error) {
	if !c.IsSet("doc") {
		return nil, usagef("%s needs --doc PATH", c.command.name)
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
