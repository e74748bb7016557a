package handoff

import "time"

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
	NextStep string   `json:"nextStep,omitempty"` // what a create has stored
	// ResurfaceAt is set by a snooze.
	ResurfaceAt time.Time `json:"resurfaceAt,omitzero"`
	// ReplacedDoc is the other document that the slug pointed at until now.
	ReplacedDoc string `json:"replacedDoc,omitempty"`

	Needless bool   `json:"-"` // it was so already
	InPlace  bool   `json:"-"` // a registration found its slug in use, by its earlier self
	Others   []Item `json:"-"` // those of LeftOpen or Reopened
}

// Unchanged describes an item as it is.
func Unchanged(item Item) *Change {
	return &Change{
		Slug: item.Slug, Path: item.Doc, Tier: item.Tier, Archived: []string{},
		Kind: item.Kind, Project: item.Project, Lane: item.Lane, Status: item.Status,
	}
}

func (c *Change) leftOpen(items []Item) {
	c.LeftOpen, c.Others = append(c.LeftOpen, slugsOf(items)...), append(c.Others, items...)
}
