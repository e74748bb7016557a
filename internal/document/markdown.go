package document

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// span is a range of bytes.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

type heading struct {
	span          // its lines
	title         string
	startsSection bool // "## " at the margin
}

// markdown is what the format needs to know about a text. The three views blank
// parts of it with spaces, so an offset means the same in each.
type markdown struct {
	visible string // without HTML comments
	prose   string // nor fenced code
	words   string // nor code spans

	headings   []heading // outside lists, quotes and code
	codeSpans  []span    // their contents
	fenced     []span    // the contents of fenced code
	textBlocks []span    // where a comment can be: none runs from one into the next
	last       ast.Node  // the last top-level block
}

func parseMarkdown(source string) *markdown {
	root := parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 0)),
	).Parse(text.NewReader(shallow(source)))

	m := &markdown{last: root.LastChild()}
	_ = ast.Walk(root, func(n ast.Node, entering bool) (ast.WalkStatus, error) { // the visitor never fails
		if entering {
			m.note(source, n)
		}
		return ast.WalkContinue, nil
	})
	var comments []span
	withoutCode := blank(source, m.codeSpans)
	for _, block := range m.textBlocks {
		comments = append(comments, findComments(withoutCode, block)...)
	}
	m.visible = blank(source, comments)
	m.prose = blank(m.visible, m.fenced)
	m.words = blank(m.prose, m.codeSpans)
	return m
}

// shallow returns the text to parse. The parser's work grows with the square of
// the nesting, so a line's indent and markers are cut off where no real one reaches.
func shallow(source string) []byte {
	const deepest = 120
	parsed := []byte(source)
	for line := range bytes.Lines(parsed) {
		if len(line) > deepest && len(bytes.TrimLeft(line[:deepest+1], " \t>-*+.)0123456789")) == 0 {
			line[deepest] = 'x'
		}
	}
	return parsed
}

func (m *markdown) note(source string, n ast.Node) {
	if code, ok := n.(*ast.CodeSpan); ok {
		first, _ := code.FirstChild().(*ast.Text)
		if last, ok := code.LastChild().(*ast.Text); ok && first != nil && first.Segment.Start <= last.Segment.Stop {
			m.codeSpans = append(m.codeSpans, span{first.Segment.Start, last.Segment.Stop})
		}
	}
	if n.Type() != ast.TypeBlock || n.Lines().Len() == 0 {
		return
	}
	lines := linesOf(n)
	switch n := n.(type) {
	case *ast.Heading:
		if n.Parent().Kind() == ast.KindDocument {
			m.headings = append(m.headings, newHeading(source, n))
		}
	case *ast.FencedCodeBlock:
		m.fenced = append(m.fenced, lines)
	case *ast.HTMLBlock:
		if n.HasClosure() {
			lines.end = n.ClosureLine.Stop
		}
		m.textBlocks = append(m.textBlocks, lines)
	case *ast.Paragraph, *ast.TextBlock:
		m.textBlocks = append(m.textBlocks, lines)
	}
}

func linesOf(block ast.Node) span {
	lines := block.Lines()
	return span{lines.At(0).Start, lines.At(lines.Len() - 1).Stop}
}

func newHeading(source string, n *ast.Heading) heading {
	title := linesOf(n)
	h := heading{span: span{lineStart(source, title.start), len(source)}, title: strings.Join(strings.Fields(title.of(source)), " ")}
	if i := strings.IndexByte(source[title.start:], '\n'); i >= 0 {
		h.end = title.start + i + 1
	}
	h.startsSection = n.Level == 2 && h.start < title.start && source[h.start] == '#'
	return h
}

func lineStart(text string, offset int) int {
	return strings.LastIndexByte(text[:offset], '\n') + 1
}

func findComments(text string, block span) []span {
	text = text[:block.end]
	var comments []span
	for at := block.start; ; {
		start := strings.Index(text[at:], "<!--")
		if start < 0 {
			return comments
		}
		start += at
		length := strings.Index(text[start:], "-->")
		if length < 0 {
			return comments
		}
		at = start + length + len("-->")
		comments = append(comments, span{start, at})
	}
}

// blank overwrites spans with spaces, keeping line ends.
func blank(text string, spans []span) string {
	if len(spans) == 0 {
		return text
	}
	blanked := []byte(text)
	for _, s := range spans {
		for i := s.start; i < s.end; i++ {
			if blanked[i] != '\n' {
				blanked[i] = ' '
			}
		}
	}
	return string(blanked)
}

// trimBlankLines is strings.TrimSpace, except that the first line keeps its indent.
func trimBlankLines(text string) string {
	trimmed := strings.TrimSpace(text)
	if trimmed == "" {
		return ""
	}
	start := strings.Index(text, trimmed)
	return text[lineStart(text, start) : start+len(trimmed)]
}
