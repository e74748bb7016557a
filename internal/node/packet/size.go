package packet

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/base/base/internal/text/plain"
)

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

// fit drops files from the end of the list until the packet is within maxBytes.
// If the words alone are too long it refuses.
func (p *Packet) fit() error {
	all := p.Files
	keep := func(n int) int {
		p.Files, p.MoreFiles = all[:n], len(all)-n
		return p.Size()
	}
	if keep(len(all)) <= maxBytes {
		return nil
	}
	tooMany := sort.Search(len(all), func(n int) bool { return keep(n) > maxBytes })
	if size := keep(max(tooMany-1, 0)); size > maxBytes {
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
		fmt.Errorf("the packet is %d bytes with no files listed, over the 8 KB limit (%d bytes); nothing was written", size, maxBytes),
		fmt.Sprintf("cut at least %s from %s", plain.Count(size-maxBytes, "byte"), strings.Join(named, " or ")))
}
