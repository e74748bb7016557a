package cli

import (
	"fmt"
	"time"

	"github.com/base/base/internal/node/packet"
	"github.com/base/base/internal/text/plain"
)

func init() { register(packetCommands) }

func packetCommands() []*command {
	cwd := stringFlag("cwd", "act on the checkout that holds `DIR`")
	return []*command{
		{name: "packet", category: moreHandoffs, summary: "restart a confused session in the same checkout"},
		{
			name: "packet write", mainFlag: "summary", summary: "leave a packet for the next session here",
			details: "The root, branch, head and changed files are recorded too; git is only read.\n" +
				"A packet holds 8 KB and expires in 14 days.\n" + proseHelp,
			example: "base packet write --summary 'Rounding is half done' --next 'Fix the 19% case' --dont 'Use floats'",
			flags: flags(
				stringFlag("summary", "`TEXT` that gives the goal and how far it has got"),
				listFlag("next", "`TEXT` of a next step"),
				listFlag("dont", "`TEXT` of a dead end"),
				listFlag("question", "`TEXT` of an open question"),
				stringFlag("item", "the `NAME` of the work item"),
				cwd,
			),
			run: writePacket,
		},
		{
			name: "packet show", summary: "print the pending packet and consume it",
			details: "This is how a session with no hook loads it. To look only, use base packet status.",
			example: "base packet show\nbase packet show --last",
			flags:   flags(boolFlag("last", "print the one that was already consumed"), cwd),
			run:     showPacket,
		},
		{
			name: "packet status", summary: "look at the pending packet without consuming it",
			example: "base packet status", flags: flags(cwd), run: packetStatus,
		},
	}
}

// packets moves to --cwd, so read any @FILE first.
func (c *call) packets() (packet.Service, error) {
	if err := moveTo(c.String("cwd")); err != nil {
		return packet.Service{}, err
	}
	return openService[packet.Service](c)
}

func (c *call) packetWords() (words packet.Words, err error) {
	words.Item = c.String("item")
	if words.Summary, err = c.prose("summary"); err != nil {
		return words, err
	}
	if words.Next, err = c.proseList("next"); err != nil {
		return words, err
	}
	if words.Dont, err = c.proseList("dont"); err != nil {
		return words, err
	}
	words.Questions, err = c.proseList("question")
	return words, err
}

func writePacket(c *call) error {
	words, err := c.packetWords()
	if err != nil {
		return err
	}
	s, err := c.packets()
	if err != nil {
		return err
	}
	written, err := s.Write(c.ctx, words)
	if err != nil {
		return err
	}
	for _, warning := range written.Warnings {
		c.warn(warning)
	}
	if c.json {
		return c.printJSON(struct {
			*packet.Fields
			Tier     string `json:"tier"`
			Bytes    int    `json:"bytes"`
			Replaced bool   `json:"replaced"`
		}{written.Fields(), written.Tier(), written.Size(), written.Replaced != nil})
	}
	c.say("Packet written for %s (%d bytes, %s tier)", written.Root, written.Size(), written.Tier())
	if old := written.Replaced; old != nil {
		c.say("It replaced the pending one, written %s ago.", old.Age(s.Now))
	}
	if written.MoreFiles > 0 {
		c.say("To fit, it lists %d of %d changed files.", len(written.Files), len(written.Files)+written.MoreFiles)
	}
	c.say("Now /clear or restart: the next session here receives it, once.")
	return nil
}

func showPacket(c *call) error {
	s, err := c.packets()
	if err != nil {
		return err
	}
	get := s.Take
	if c.Bool("last") {
		get = s.Last
	}
	p, err := get(c.ctx)
	if err != nil && p != nil {
		return plain.WithHint(fmt.Errorf("cannot consume the packet: %w", err), "base packet status prints it without writing")
	} else if err != nil {
		return err
	}
	return c.print(p.Fields(), func() { c.sayLines(p.Lines(s.Now)) })
}

// packetReport has a packet's fields unless its status is none.
type packetReport struct {
	*packet.Fields
	Status   string `json:"status"`
	Tier     string `json:"tier,omitempty"`
	Obstacle string `json:"obstacle,omitempty"`
}

func packetStatus(c *call) error {
	s, err := c.packets()
	if err != nil {
		return err
	}
	state, err := s.Look(c.ctx)
	p := state.Pending
	if p == nil && err != nil {
		return err
	} else if p == nil {
		return c.reportNoPacket(s, state)
	}
	obstacle := s.Obstacle(c.ctx, p)
	if c.json {
		return c.printJSON(packetReport{p.Fields(), "pending", p.Tier(), obstacle})
	}
	c.sayLines(p.Lines(s.Now))
	c.say("It is pending in the %s tier, and expires at %s.", p.Tier(), p.Expires.Format(time.RFC3339))
	if obstacle != "" {
		c.say("No session will receive it, because %s.", obstacle)
	}
	return nil
}

func (c *call) reportNoPacket(s packet.Service, state packet.State) error {
	if c.json {
		report := packetReport{Status: "none"}
		if p := state.Consumed; p != nil {
			report = packetReport{Fields: p.Fields(), Status: "consumed", Tier: p.Tier()}
		}
		return c.printJSON(report)
	}
	why := s.WhyNone(state)
	c.say("%s", why)
	if hint := plain.HintOf(why); hint != "" {
		c.say("%s", hint)
	}
	return nil
}
