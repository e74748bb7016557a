package schema

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/base/base/internal/text/plain"
)

const (
	nullTag  = "!!null"
	boolTag  = "!!bool"
	intTag   = "!!int"
	floatTag = "!!float"
	mergeTag = "!!merge"
)

// value is YAML with its aliases expanded. A nil one is absent, and reads as null.
type value struct {
	kind      yaml.Kind
	tag, text string
	line      int
	items     []*value // of a list
	entries   []entry  // of a mapping
}

type entry struct {
	key   string
	line  int // of the key
	value *value
}

func (v *value) isNull() bool { return v == nil || v.tag == nullTag }

func (v *value) isScalar() bool { return !v.isNull() && v.kind == yaml.ScalarNode }

// isBlank reports whether v has nothing to read.
func (v *value) isBlank() bool { return plain.Line(v.String()) == "" }

func (v *value) entry(key string) entry {
	if v != nil {
		for _, e := range v.entries {
			if e.key == key {
				return e
			}
		}
	}
	return entry{}
}

func (v *value) get(key string) *value { return v.entry(key).value }

// main returns a record's chief field, for which a bare string may stand.
func (v *value) main(key string) string {
	if v.isScalar() {
		return v.String()
	}
	return v.get(key).String()
}

func (v *value) list() []*value {
	if v == nil {
		return nil
	}
	return v.items
}

// strings returns the items of a list that are not blank.
func (v *value) strings() (texts []string) {
	for _, item := range v.list() {
		if !item.isBlank() {
			texts = append(texts, item.String())
		}
	}
	return texts
}

// String returns a scalar's text, trimmed, or the parts of anything else.
func (v *value) String() string {
	if v.isNull() {
		return ""
	}
	if v.isScalar() {
		return strings.TrimSpace(v.text)
	}
	var parts []string
	for _, item := range v.items {
		parts = append(parts, item.String())
	}
	for _, e := range v.entries {
		parts = append(parts, e.key+": "+e.value.String())
	}
	return strings.Join(parts, ", ")
}

func (v *value) integer() (int64, bool) {
	if v == nil || v.tag != intTag {
		return 0, false
	}
	n, err := strconv.ParseInt(strings.ReplaceAll(v.text, "_", ""), 0, 64)
	return n, err == nil
}

// describe names v in a fault.
func (v *value) describe() string {
	switch {
	case v.isNull():
		return "null"
	case v.kind == yaml.SequenceNode:
		return "a list"
	case v.kind == yaml.MappingNode:
		return "a mapping"
	case v.tag == intTag || v.tag == floatTag || v.tag == boolTag:
		return plain.Excerpt(v.text, quotedChars)
	}
	return "the text " + quote(v.text)
}

const quotedChars = 60

func quote(text string) string { return strconv.Quote(plain.Clip(text, quotedChars)) }

func (v *value) digest() string {
	hash := sha256.New()
	v.writeCanonical(hash)
	return hex.EncodeToString(hash.Sum(nil))
}

func (v *value) writeCanonical(hash io.Writer) {
	text := ""
	if v.isScalar() {
		text = v.String()
	}
	_, _ = fmt.Fprintf(hash, "%d %d %q", len(v.items), len(v.entries), text) // a hash never fails to write
	for _, item := range v.items {
		item.writeCanonical(hash)
	}
	for _, e := range slices.SortedFunc(slices.Values(v.entries), func(a, b entry) int { return cmp.Compare(a.key, b.key) }) {
		_, _ = fmt.Fprintf(hash, "%q", e.key)
		e.value.writeCanonical(hash)
	}
}
