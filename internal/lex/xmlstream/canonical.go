package xmlstream

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strings"

	"github.com/base/base/internal/lex"
)

// InnerXML reads the rest of the open element, and returns its content as
// exclusive canonical XML with comments.
func (r *Reader) InnerXML() string {
	c := canonicalizer{
		Reader:        r,
		declared:      map[string]string{"xml": Namespace},
		textEscapes:   strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#xD;"),
		quotedEscapes: strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\t", "&#x9;", "\n", "&#xA;", "\r", "&#xD;"),
	}
	c.content()
	return c.out.String()
}

type canonicalizer struct {
	*Reader
	out                        strings.Builder
	declared                   map[string]string // the namespaces in force in out
	textEscapes, quotedEscapes *strings.Replacer
}

func (c *canonicalizer) write(parts ...string) {
	for _, part := range parts {
		if c.out.Len()+len(part) > lex.MaxTermBytes {
			c.Fail("%s", lex.TooLong("XML literal", lex.MaxTermBytes))
			return
		}
		c.out.WriteString(part)
	}
}

func (c *canonicalizer) content() {
	for {
		switch token := c.token().(type) {
		case xml.CharData:
			c.write(c.textEscapes.Replace(string(token)))
		case xml.Comment:
			c.write("<!--", strings.ReplaceAll(string(token), "\r\n", "\n"), "-->")
		case xml.ProcInst:
			c.write("<?", strings.TrimSuffix(token.Target+" "+string(token.Inst), " "), "?>")
		case *Element:
			c.element(token)
		case xml.EndElement, nil:
			return
		}
	}
}

func (c *canonicalizer) element(e *Element) {
	c.write("<", e.String())
	hidden := c.declareUsed(e)
	slices.SortFunc(e.Attributes, func(a, b Attribute) int {
		return cmp.Or(cmp.Compare(a.Space, b.Space), cmp.Compare(a.Local, b.Local))
	})
	for _, a := range e.Attributes {
		c.attribute(a.String(), a.Value)
	}
	c.write(">")
	c.content()
	c.write("</", e.String(), ">")
	for _, b := range hidden {
		c.declared[b.prefix] = b.space
	}
}

// declareUsed declares the namespaces that e uses and that are not yet in
// force. It returns the bindings that they hide.
func (c *canonicalizer) declareUsed(e *Element) (hidden []binding) {
	used := []Name{e.Name}
	for _, a := range e.Attributes {
		if a.Prefix != "" {
			used = append(used, a.Name)
		}
	}
	slices.SortFunc(used, func(a, b Name) int { return cmp.Compare(a.Prefix, b.Prefix) })
	for _, name := range used {
		if outer := c.declared[name.Prefix]; outer != name.Space {
			hidden = append(hidden, binding{name.Prefix, outer})
			c.declared[name.Prefix] = name.Space
			c.attribute(strings.TrimSuffix("xmlns:"+name.Prefix, ":"), name.Space)
		}
	}
	return hidden
}

func (c *canonicalizer) attribute(name, value string) {
	c.write(" ", name, `="`, c.quotedEscapes.Replace(value), `"`)
}
