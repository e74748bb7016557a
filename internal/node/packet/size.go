package packet

import (
	"bytes"
	"encoding/json"
	"fmt"
	"sort"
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
		return &TooLargeError{p.Words, size - maxBytes}
	}
	return nil
}

// TooLargeError refuses words that do not fit.
type TooLargeError struct {
	Words
	Over int // bytes
}

func (e *TooLargeError) Error() string {
	return fmt.Sprintf("the packet is %d bytes with no files listed, over the 8 KB limit (%d bytes); nothing was written", maxBytes+e.Over, maxBytes)
}
