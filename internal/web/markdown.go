package web

import (
	"bytes"
	"html/template"
	"net/url"
	"strconv"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/base/base/internal/text/plain"
)

// maxRendered is the longest document that is read as Markdown. The parser's
// work can grow faster than a hostile text does.
const maxRendered = 128 << 10

// rendered returns a document as HTML. It may be a stranger's, so its own HTML
// shows as text, its images load nothing, and its links lead only to the web.
func rendered(document string) template.HTML {
	document = plain.Text(document)
	if rest, ok := strings.CutPrefix(document, "---\n"); ok { // front matter is for programs
		if _, body, closed := strings.Cut(rest, "\n---\n"); closed {
			document = body
		}
	}
	var out bytes.Buffer
	converter := goldmark.New(
		goldmark.WithExtensions(extension.NewTable(extension.WithTableCellAlignMethod(extension.TableCellAlignAttribute)), extension.Strikethrough, extension.TaskList),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(inert{}, 0))))
	if len(document) > maxRendered || converter.Convert([]byte(document), &out) != nil {
		return template.HTML("<pre>" + template.HTMLEscapeString(document) + "</pre>")
	}
	return template.HTML(out.String())
}

// inert renders the nodes through which a document could act.
type inert struct{}

func (inert) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	write := func(kind ast.NodeKind, html func(source []byte, n ast.Node, entering bool) string) {
		r.Register(kind, func(w util.BufWriter, source []byte, n ast.Node, entering bool) (ast.WalkStatus, error) {
			_, err := w.WriteString(html(source, n, entering))
			return ast.WalkContinue, err
		})
	}
	escape := func(text []byte) string { return template.HTMLEscapeString(string(text)) }
	write(ast.KindRawHTML, func(source []byte, n ast.Node, entering bool) string {
		return around(entering, escape(n.(*ast.RawHTML).Segments.Value(source)), "")
	})
	write(ast.KindHTMLBlock, func(source []byte, n ast.Node, entering bool) string {
		text := n.Lines().Value(source)
		if block := n.(*ast.HTMLBlock); block.HasClosure() {
			text = append(text, block.ClosureLine.Value(source)...)
		}
		return around(entering, "<pre>"+escape(text)+"</pre>", "")
	})
	write(ast.KindImage, func(_ []byte, n ast.Node, entering bool) string {
		return around(entering, `<span class="image">[image: `, " "+escape(n.(*ast.Image).Destination)+"]</span>")
	})
	write(ast.KindLink, func(_ []byte, n ast.Node, entering bool) string {
		opening, closing := anchor(n.(*ast.Link).Destination)
		return around(entering, opening, closing)
	})
	write(ast.KindAutoLink, func(source []byte, n ast.Node, entering bool) string {
		opening, closing := anchor(n.(*ast.AutoLink).URL(source))
		return around(entering, opening+escape(n.(*ast.AutoLink).Label(source))+closing, "")
	})
	write(ast.KindHeading, func(_ []byte, n ast.Node, entering bool) string { // the page has the first two levels
		level := strconv.Itoa(min(n.(*ast.Heading).Level+2, 6))
		return around(entering, "<h"+level+">", "</h"+level+">")
	})
}

func around(entering bool, before, after string) string {
	if entering {
		return before
	}
	return after
}

func anchor(destination []byte) (opening, closing string) {
	if to, err := url.Parse(string(destination)); err == nil && (to.Scheme == "http" || to.Scheme == "https") && to.Host != "" {
		return `<a rel="noopener noreferrer" target="_blank" href="` + template.HTMLEscapeString(to.String()) + `">`, "</a>"
	}
	return `<span class="unlinked" title="` + template.HTMLEscapeString(string(destination)) + `">`, "</span>"
}
