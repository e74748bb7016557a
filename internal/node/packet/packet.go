// Package packet keeps restart packets: one short note for each checkout, which
// the next session there receives once. Start with [Service].
package packet

import (
	"fmt"
	"strings"
	"time"

	"github.com/base/base/internal/text/plain"
)

const (
	// lifetime is how long a packet can be read, whether consumed or not.
	lifetime = 14 * 24 * time.Hour

	// maxBytes bounds a packet's JSON. That keeps its text within what a host
	// passes on from one hook.
	maxBytes = 8 << 10
)

// Words is the part of a packet that only its writer can know.
type Words struct {
	Item, Summary         string
	Next, Dont, Questions []string
}

// Checkout is where a packet was written. Outside git it has only its folders.
type Checkout struct {
	Root, Dir            string
	Remote, Branch, Head string
}

// Packet is a note to the next session in a checkout.
type Packet struct {
	Words
	Checkout
	Files     []string // changed, relative to the root
	MoreFiles int      // changed too, but left out for room

	Created, Expires time.Time
	Consumed         time.Time // zero while it is pending

	place place
}

// Tier names the tier that holds the packet.
func (p *Packet) Tier() string { return p.place.tier.Name() }

// ShortHead is the head as people write it.
func (p *Packet) ShortHead() string { return plain.Line(p.Head[:min(len(p.Head), 12)]) }

func (p *Packet) fileLines() []string {
	lines := append([]string{}, p.Files...)
	if p.MoreFiles > 0 {
		lines = append(lines, fmt.Sprintf("... %d more changed files", p.MoreFiles))
	}
	return lines
}

// cleaned makes the words storable, and drops list entries that say nothing.
func (w Words) cleaned() Words {
	return Words{plain.Valid(w.Item), plain.Valid(w.Summary), entries(w.Next), entries(w.Dont), entries(w.Questions)}
}

func (w Words) isEmpty() bool {
	return strings.TrimSpace(w.Item+w.Summary) == "" && len(w.Next)+len(w.Dont)+len(w.Questions) == 0
}

func entries(texts []string) (kept []string) {
	for _, text := range texts {
		if strings.TrimSpace(text) != "" {
			kept = append(kept, plain.Valid(text))
		}
	}
	return kept
}
