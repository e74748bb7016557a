package handoff

import (
	"fmt"
	"time"

	"github.com/base/base/internal/text/plain"
)

// Change is what a write did.
type Change struct {
	Slug     string   `json:"slug"`
	Path     string   `json:"path"`
	Tier     string   `json:"tier"`
	Archived []string `json:"archived"` // slugs
	Kind     Kind     `json:"kind"`
	Project  string   `json:"project"`
	Lane     string   `json:"lane"`
	Status   Status   `json:"status"`
	Reopened []string `json:"reopened,omitempty"`
	LeftOpen []string `json:"leftOpen,omitempty"` // the project's handoffs in other lanes and tiers
	// ResurfaceAt is set by a snooze.
	ResurfaceAt time.Time `json:"resurfaceAt,omitzero"`
	// ReplacedDoc is the other document that the slug pointed at until now.
	ReplacedDoc string   `json:"replacedDoc,omitempty"`
	Warnings    []string `json:"warnings,omitempty"`

	lines []string
}

func newChange(item Item) *Change {
	return &Change{
		Slug: item.Slug, Path: item.Doc, Tier: item.Tier, Archived: []string{},
		Kind: item.Kind, Project: item.Project, Lane: item.Lane, Status: item.Status,
	}
}

// Lines words the change for people, the warnings aside. Scripts read the first
// line, so its wording is fixed.
func (c *Change) Lines() []string {
	return c.lines
}

func (c *Change) say(format string, args ...any) {
	c.lines = append(c.lines, plain.OneLine(fmt.Sprintf(format, args...)))
}

// sayOf starts a line about the item: "Fork 'slug' archived".
func (c *Change) sayOf(what string) {
	noun := "Handoff"
	if c.Kind == Fork {
		noun = "Fork"
	}
	c.say("%s '%s' %s (%s tier)", noun, c.Slug, what, c.Tier)
}

func (c *Change) displaced(items []Item) {
	for _, item := range items {
		c.Archived = append(c.Archived, item.Slug)
		c.say("archived: %s (undo: %s)", item.Slug, item.Command("unarchive"))
	}
}

func (c *Change) leftOpen(items []Item) {
	for _, item := range items {
		place := item.Tier + " tier"
		if item.Lane != "" {
			place = "lane " + item.Lane + ", " + place
		}
		c.LeftOpen = append(c.LeftOpen, item.Slug)
		c.say("left open: %s (%s)", item.Slug, place)
	}
}
