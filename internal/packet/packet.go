// Package packet keeps restart packets: one short note for each checkout, which
// the next session there receives once. Start with [Service].
package packet

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"time"

	"github.com/base/base/internal/plain"
)

const (
	// Lifetime is how long a packet can be read, whether consumed or not.
	Lifetime = 14 * 24 * time.Hour

	// MaxBytes bounds a packet's JSON. That keeps its text within what a host
	// passes on from one hook.
	MaxBytes = 8 << 10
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

// Fields is a packet in the sd-handoff/1 format.
type Fields struct {
	Schema    string     `json:"schema"`
	Created   *string    `json:"created"`
	Expires   *string    `json:"expires"`
	Consumed  *string    `json:"consumed"`
	Repo      repoFields `json:"repo"`
	Item      *string    `json:"item"`
	Summary   string     `json:"summary"`
	Next      []string   `json:"next"`
	Dont      []string   `json:"dont"`
	Questions []string   `json:"questions"`
	Files     []string   `json:"files"`
}

type repoFields struct {
	Root   string  `json:"root"`
	Dir    string  `json:"cwd_raw"`
	Remote *string `json:"remote"`
	Label  string  `json:"label"`
	Branch *string `json:"branch"`
	Head   *string `json:"head_sha"`
}

// Fields returns what --json prints.
func (p *Packet) Fields() *Fields {
	return &Fields{
		Schema: "sd-handoff/1", Created: stamp(p.Created), Expires: stamp(p.Expires), Consumed: stamp(p.Consumed),
		Repo: repoFields{p.Root, p.Dir, nullable(p.Remote), filepath.Base(p.Root), nullable(p.Branch), nullable(p.Head)},
		Item: nullable(p.Item), Summary: p.Summary,
		Next: append([]string{}, p.Next...), Dont: append([]string{}, p.Dont...),
		Questions: append([]string{}, p.Questions...), Files: p.fileLines(),
	}
}

func (p *Packet) fileLines() []string {
	lines := append([]string{}, p.Files...)
	if p.MoreFiles > 0 {
		lines = append(lines, fmt.Sprintf("... %d more changed files", p.MoreFiles))
	}
	return lines
}

func nullable(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func stamp(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return new(t.UTC().Format("2006-01-02T15:04:05-07:00"))
}

// Size is the length of the packet's JSON once it is consumed, when it is longest.
func (p *Packet) Size() int {
	fields := p.Fields()
	fields.Consumed = fields.Created
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(fields) // strings always encode
	return text.Len()
}

// fit drops files from the end of the list until the packet is within MaxBytes.
// If the words alone are too long it refuses.
func (p *Packet) fit() error {
	all := p.Files
	keep := func(n int) int {
		p.Files, p.MoreFiles = all[:n], len(all)-n
		return p.Size()
	}
	if keep(len(all)) <= MaxBytes {
		return nil
	}
	tooMany := sort.Search(len(all), func(n int) bool { return keep(n) > MaxBytes })
	if size := keep(max(tooMany-1, 0)); size > MaxBytes {
		return p.tooLarge(size)
	}
	return nil
}

func (w Words) tooLarge(size int) error {
	type part struct {
		flag  string
		bytes int
	}
	var parts []part
	measure := func(flag string, texts ...string) {
		if n := len(strings.Join(texts, "")); n > 0 && len(texts) > 1 {
			parts = append(parts, part{fmt.Sprintf("the %d %s entries", len(texts), flag), n})
		} else if n > 0 {
			parts = append(parts, part{flag, n})
		}
	}
	measure("--summary", w.Summary)
	measure("--next", w.Next...)
	measure("--dont", w.Dont...)
	measure("--question", w.Questions...)
	measure("--item", w.Item)
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(b.bytes, a.bytes) })
	var named []string
	for _, p := range parts {
		named = append(named, fmt.Sprintf("%s (%s)", p.flag, plain.Count(p.bytes, "byte")))
	}
	return plain.WithHint(
		fmt.Errorf("the packet is %d bytes with no files listed, over the 8 KB limit (%d bytes); nothing was written", size, MaxBytes),
		fmt.Sprintf("cut at least %s from %s", plain.Count(size-MaxBytes, "byte"), strings.Join(named, " or ")))
}

// cleaned makes the words storable, and drops list entries that say nothing.
func (w Words) cleaned() Words {
	return Words{validText(w.Item), validText(w.Summary), entries(w.Next), entries(w.Dont), entries(w.Questions)}
}

func entries(texts []string) (kept []string) {
	for _, text := range texts {
		if strings.TrimSpace(text) != "" {
			kept = append(kept, validText(text))
		}
	}
	return kept
}

func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
