package xmlstream

import (
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/base/base/internal/lex"
)

// The limits on entities. Real documents use them to shorten namespaces.
const (
	// maxEntityBytes bounds the expanded text of all declarations together.
	maxEntityBytes = 1 << 20
	// References may add freeExpansion bytes, plus expansionRatio for each byte read.
	freeExpansion  = 8 << 20
	expansionRatio = 20
)

// entities are the general entities of the internal DTD subset.
type entities struct {
	declared map[string]string // as written
	text     map[string]string // expanded
	unusable map[string]string // why each of the others is not expanded
	bytes    int
}

var entityDeclaration = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<!ENTITY\s+([^\s%]+)\s+("[^"]*"|'[^']*'|SYSTEM|PUBLIC)`)
})

func (r *Reader) declareEntities(doctype string) {
	e := &r.input.entities
	if e.declared != nil || len(r.open) > 0 {
		r.Fail("expected at most one DOCTYPE, before the first element")
		return
	}
	*e = entities{declared: map[string]string{}, text: map[string]string{}, unusable: map[string]string{}}
	var names []string
	for _, match := range entityDeclaration().FindAllStringSubmatch(doctype, -1) {
		if name := match[1]; e.declared[name] == "" { // the first declaration binds
			e.declared[name], names = match[2], append(names, name)
		}
	}
	for _, name := range names {
		e.expand(name, 0)
	}
	if e.bytes > maxEntityBytes {
		r.Fail("the entities declared here expand to more than the limit of %d MiB", maxEntityBytes>>20)
	}
	r.decoder.Entity = e.text
}

// expand files the entity under text or unusable, once.
func (e *entities) expand(name string, depth int) (text string, ok bool) {
	if text, ok = e.text[name]; ok || e.unusable[name] != "" {
		return text, ok
	}
	switch written := e.declared[name]; {
	case written == "":
	case written == "SYSTEM" || written == "PUBLIC":
		e.unusable[name] = "is external, and nothing is ever fetched; put its text in the document"
	case strings.Contains(written, "<"):
		e.unusable[name] = "holds markup; only entities of plain text are expanded"
	default:
		// Filed first, so that a cycle ends here.
		e.unusable[name] = "refers to itself, or to an entity that is undeclared, external or nested too deeply"
		if text, ok = e.replaceReferences(written[1:len(written)-1], depth); ok {
			e.text[name] = text
			delete(e.unusable, name)
		}
	}
	return text, ok
}

func (e *entities) replaceReferences(value string, depth int) (string, bool) {
	var b strings.Builder
	for depth < lex.MaxDepth && e.bytes <= maxEntityBytes {
		plain, rest, found := strings.Cut(value, "&")
		b.WriteString(plain)
		if e.bytes += len(plain); !found {
			return b.String(), true
		}
		name, rest, closed := strings.Cut(rest, ";")
		text, ok := characterReference(name)
		if !ok {
			text, ok = e.expand(name, depth+1)
		}
		if !ok || !closed {
			break
		}
		b.WriteString(text)
		e.bytes += len(text)
		value = rest
	}
	return "", false
}

// characterReference expands a number or one of XML's five own entities.
func characterReference(name string) (string, bool) {
	switch name {
	case "amp", "lt", "gt", "quot", "apos":
	default:
		if !strings.HasPrefix(name, "#") {
			return "", false
		}
	}
	return html.UnescapeString("&" + name + ";"), true
}
