package cli

import (
	"strings"

	"github.com/base/base/internal/node/note"
	"github.com/base/base/internal/text/plain"
)

func init() { register(noteCommands) }

func noteCommands() []*command {
	return []*command{
		{name: "note", category: everyday, summary: "keep short notes for later sessions"},
		{
			name: "note add", args: "TEXT", summary: "add a note",
			details: "A follow-up or a question is shown at every session start until it is resolved.\n" +
				"Other notes are shown when they have changed.\n" + proseHelp,
			example: "base note add 'Staging shares the production queue'\nbase note add 'Who owns the VAT rates?' --kind question",
			flags:   flags(stringFlag("kind", "`KIND`: followup, question, insight (the default), correction or decision")),
			run:     withService(addNote),
		},
		{
			name: "note list", aliases: []string{"ls"}, summary: "list notes, newest first", example: "base note list --kind question",
			flags: flags(boolFlag("all", "include the resolved ones"), stringFlag("kind", "only notes of this `KIND`")),
			run:   withService(listNotes),
		},
		{
			name: "note resolve", args: "SLUG", summary: "stop a note surfacing, and keep it",
			example: "base note resolve who-owns-the-vat-rates",
			run: withService(func(c *call, s note.Service) error {
				return c.printLines(s.Resolve(c.ctx, c.arg(0)))
			}),
		},
	}
}

func addNote(c *call, s note.Service) error {
	kind, err := note.ParseKind(c.String("kind"))
	if err != nil {
		return usageError{err}
	}
	text, err := c.expand(c.arg(0))
	if err != nil {
		return err
	}
	return c.printLines(s.Add(c.ctx, text, kind))
}

func listNotes(c *call, s note.Service) error {
	kind, err := note.ParseKind(c.String("kind"))
	if err != nil { // an adopted note may be of any kind
		kind = note.Kind(strings.ToLower(c.String("kind")))
	}
	notes, err := s.List(c.ctx, kind, c.Bool("all"))
	header := []string{"slug", "kind", "status", "tier", "age", "text"}
	row := func(n note.Note) []string {
		return []string{n.Slug, string(n.Kind), n.Status, n.Tier, plain.Age(n.CreatedAt, s.Now), n.Text}
	}
	return printList(c, notes, err, "No notes.", header, row)
}
