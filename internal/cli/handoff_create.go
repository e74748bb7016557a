package cli

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node/handoff/document"
)

func createHandoffCommand() *command {
	return &command{
		name: "handoff create", mainFlag: "doc", summary: "register a handoff, archiving the project's open one",
		details: createHandoffHelp, prose: true,
		flags: slices.Concat(registrationFlags(), handoffFlags(), authoringFlags()),
		example: `base handoff create --doc notes/checkout.md
base handoff create --slug declined-cards --agent claude \
  --summary "Declined cards now retry once." --context "The gateway limits retries." \
  --decisions "- [operator-ruled] Never retry a stolen card." --next-steps "1. Log each retry." \
  --pending "None." --verification "go test ./..." --evidence @evidence.md`,
		run: createHandoff,
	}
}

func createForkCommand() *command {
	return &command{
		name: "fork create", mainFlag: "doc", summary: "register a fork; nothing is archived", prose: true,
		flags:   append(registrationFlags(), stringFlag("text", "in place of --doc, save `TEXT` as the document; needs --slug")),
		example: "base fork create --doc notes/dark-mode.md\nbase fork create --slug dark-mode --text 'Add a dark theme.'",
		run: func(c *call) error {
			return c.tell(c.app.CreateFork(c.ctx, app.NewFork{Registration: c.registration(), Text: c.String("text")}))
		},
	}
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
"- [agent-chose]": the first kind is a ruling. A handoff continues the one that it
replaces, and so carries its rulings.`

// handoffFlags apply whether the document is given or authored.
func handoffFlags() []cli.Flag {
	return flags(
		stringFlag("lane", "the lane's `NAME`; others stay open (default: $BASE_LANE, or a linked worktree's)"),
		stringFlag("next", "the `TEXT` of the first next step (default: read from the document)"),
		boolFlag("new-chain", "continue no handoff, and so carry no rulings"),
		boolFlag("continue", "continue the handoff that this one replaces, as well as any that is named"),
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

func createHandoff(c *call) error {
	return c.tell(c.app.CreateHandoff(c.ctx, app.NewHandoff{
		Registration: c.registration(), Lane: c.String("lane"), Continue: c.Bool("continue"), ContinuesFrom: c.StringSlice("continues-from"),
		Next: c.String("next"), NewChain: c.Bool("new-chain"), Agent: c.String("agent"), Mode: c.String("mode"), ADR: c.String("adr"),
		Summary: c.String("summary"), Context: c.String("context"), Decisions: c.String("decisions"), NextSteps: c.String("next-steps"),
		Pending: c.String("pending"), Verification: c.String("verification"), Evidence: c.String("evidence"), Settled: c.StringSlice("settled"),
		Branch: c.String("branch"), OBPI: c.String("obpi"), SessionID: c.String("session-id"),
	}))
}

func (c *call) registration() app.Registration {
	return app.Registration{Doc: c.String("doc"), Slug: c.String("slug"), Project: c.String("project"), Force: c.Bool("force")}
}
