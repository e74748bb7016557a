package host

import (
	"fmt"
	"strings"
	"unicode/utf16"

	"github.com/tidwall/gjson"
	"github.com/tidwall/pretty"
)

// jsonText is a JSON document that is edited by splicing, so that every byte
// outside an edit stays as its author wrote it, and removing what was added
// gives the first text back. An edit makes the nodes found before it stale.
type jsonText struct {
	text     string
	comments bool
}

// jsonNode is a value and its place in the text. For an object's member, start
// is where the key begins.
type jsonNode struct {
	gjson.Result
	key   string
	start int
}

func (n jsonNode) end() int { return n.Index + len(n.Raw) }

// strict returns the text with what plain JSON lacks turned into spaces, so
// that offsets into the two agree.
func (j *jsonText) strict() string {
	text := j.text
	if rest, ok := strings.CutPrefix(text, byteOrderMark); ok {
		text = strings.Repeat(" ", len(byteOrderMark)) + rest
	}
	if j.comments {
		return blankComments(text)
	}
	return text
}

func (j *jsonText) root() jsonNode {
	text := j.strict()
	value := gjson.Parse(strings.TrimSpace(text))
	value.Index = len(text) - len(strings.TrimLeft(text, jsonSpace))
	return jsonNode{Result: value, start: value.Index}
}

const jsonSpace = " \t\r\n"

func (n jsonNode) children() []jsonNode {
	if !n.IsObject() && !n.IsArray() {
		return nil
	}
	var nodes []jsonNode
	n.ForEach(func(key, value gjson.Result) bool {
		child := jsonNode{Result: value, start: value.Index}
		if n.IsObject() {
			child.key, child.start = key.Str, key.Index
		}
		nodes = append(nodes, child)
		return true
	})
	return nodes
}

// member returns the last member of that name, which is the one a host reads.
func (n jsonNode) member(key string) (found jsonNode) {
	for _, child := range n.children() {
		if child.key == key {
			found = child
		}
	}
	return found
}

func (j *jsonText) replace(n jsonNode, value string) { j.splice(n.Index, n.end(), value) }

func (j *jsonText) splice(from, to int, text string) { j.text = j.text[:from] + text + j.text[to:] }

// add puts a value last in an object, under key, or in an array, laid out
// like its neighbours.
func (j *jsonText) add(parent jsonNode, key, value string) {
	if key != "" {
		key = quoteASCII(key) + ": "
	}
	outer, step := j.indentAt(parent.start), j.indentStep()
	siblings := parent.children()
	if len(siblings) == 0 {
		inside := j.text[parent.Index+1 : parent.end()-1]
		at := parent.Index + 1 + len(strings.TrimRight(inside, jsonSpace))
		j.splice(at, parent.end()-1, j.newline(outer+step)+key+j.layOut(value, outer+step)+j.newline(outer))
		return
	}
	last := siblings[len(siblings)-1]
	if !strings.Contains(j.text[parent.Index:siblings[0].start], "\n") {
		j.splice(last.end(), last.end(), ", "+key+value)
		return
	}
	inner := j.indentAt(last.start)
	at := len(strings.TrimRight(j.text[:parent.end()-1], jsonSpace)) // past any comment on the last sibling
	j.splice(at, at, j.newline(inner)+key+j.layOut(value, inner))
	j.splice(last.end(), last.end(), ",")
}

// remove takes a child out of parent, with its comma and the space before it.
func (j *jsonText) remove(parent, child jsonNode) {
	strict := j.strict()
	from := len(strings.TrimRight(j.text[:child.start], jsonSpace))
	before := len(strings.TrimRight(strict[:child.start], jsonSpace)) - 1
	after := len(strict) - len(strings.TrimLeft(strict[child.end():], jsonSpace))
	if from > before+1 && !strings.HasPrefix(strings.TrimLeft(j.text[child.end():], ", \t\r"), "\n") {
		from = child.start // the line break ends a comment, and no other would
	}
	switch {
	case strict[after] == ',':
		j.splice(after, after+1, "")
		j.splice(from, child.end(), "")
	case strict[before] == ',':
		j.splice(from, child.end(), "")
		j.splice(before, before+1, "")
	case from == before+1 && strings.TrimSpace(j.text[child.end():after]) == "":
		j.splice(parent.Index+1, parent.end()-1, "")
	default:
		j.splice(from, child.end(), "")
	}
}

func (j *jsonText) layOut(value, indent string) string {
	text := pretty.PrettyOptions([]byte(value), &pretty.Options{Indent: j.indentStep()})
	return strings.ReplaceAll(strings.TrimSpace(string(text)), "\n", j.newline(indent))
}

func (j *jsonText) newline(indent string) string {
	if strings.Contains(j.text, "\r\n") {
		return "\r\n" + indent
	}
	return "\n" + indent
}

// indentAt returns the indentation of the line that holds an offset.
func (j *jsonText) indentAt(offset int) string {
	line := j.text[strings.LastIndexByte(j.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

func (j *jsonText) indentStep() string {
	if members := j.root().children(); len(members) > 0 {
		if indent := j.indentAt(members[0].start); indent != "" {
			return indent
		}
	}
	return "  "
}

// blankComments turns // and /* */ comments into spaces. Unlike pretty.Spec it
// leaves a trailing comma, which no host accepts.
func blankComments(text string) string {
	out := []byte(text)
	for i, quoted := 0, false; i < len(text); i++ {
		length := 0
		switch rest := text[i:]; {
		case quoted && rest[0] == '\\':
			i++
		case rest[0] == '"':
			quoted = !quoted
		case !quoted && strings.HasPrefix(rest, "//"):
			line, _, _ := strings.Cut(rest, "\n")
			length = len(line)
		case !quoted && strings.HasPrefix(rest, "/*"):
			if body, _, closed := strings.Cut(rest[2:], "*/"); closed {
				length = len(body) + len("/**/")
			}
		}
		for k := i; k < i+length; k++ {
			if out[k] != '\n' {
				out[k] = ' '
			}
		}
		i += max(length-1, 0)
	}
	return string(out)
}

// quoteASCII returns s as a JSON string of ASCII alone. Gemini CLI garbles a
// raw character that straddles two of its reads.
func quoteASCII(s string) string {
	out := append(make([]byte, 0, len(s)+len(s)/8), '"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', byte(r))
		case r == '\n':
			out = append(out, `\n`...)
		case ' ' <= r && r <= '~':
			out = append(out, byte(r))
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
		}
	}
	return string(append(out, '"'))
}
