package cli

import (
	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/note"
	"github.com/base/base/internal/text/plain"
)

func noteCommands() []*command {
	return []*command{{name: "note", summary: "keep short notes for later sessions"}, {
		name: "note add", args: "TEXT", summary: "add a note", prose: true,
		details: "A note is shown at every session start until it is resolved, except that\ninsights are shown only when they have changed.",
		example: "base note add 'Staging shares the production queue'\nbase note add 'Who owns the VAT rates?' --kind question",
		flags:   flags(stringFlag("kind", "`KIND`: followup, question, insight (the default), correction or decision")),
		run: func(c *call) error {
			return c.tell(c.app.AddNote(c.ctx, app.NewNote{Text: c.arg(0), Kind: c.String("kind")}))
		},
	}, {
		name: "note list", aliases: []string{"ls"}, summary: "list notes, newest first", example: "base note list --kind question",
		flags: flags(boolFlag("all", "include the resolved ones"), stringFlag("kind", "only notes of this `KIND`"), olderThanFlag()),
		run:   listNotes,
	}, {
		name: "note resolve", args: "SLUG...", summary: "stop a note surfacing, and keep it", details: allOrNothing, prose: true,
		example: "base note resolve who-owns-the-vat-rates --answer 'Finance does'", flags: flags(stringFlag("answer", "the `TEXT` to keep with it")),
		run: func(c *call) error {
			return c.tell(c.app.ResolveNote(c.ctx, app.Resolution{Targets: c.targets(), Answer: c.String("answer")}))
		},
	}}
}

func listNotes(c *call) error {
	notes, err := c.app.ListNotes(c.ctx, app.NoteListing{Listing: c.listing(), Aged: c.aged(), Kind: c.String("kind")})
	return printList(c, notes, err, "No notes.", []string{"slug", "kind", "status", "tier", "age", "text", "answer"}, func(n note.Note) []string {
		label := ""
		if n.FromRepository {
			label = node.RepositoryLabel
		}
		return []string{n.Slug, string(n.Kind), n.Status, n.Tier, plain.Age(n.CreatedAt, c.now()), label + n.Text, n.Answer}
	})
}
