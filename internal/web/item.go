package web

import (
	"fmt"
	"html/template"
	"slices"
	"time"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/node/handoff"
)

// dossier is the page of a handoff or a fork.
type dossier struct {
	app.Dossier
	Document, Registered template.HTML
	Revisions            []revision
	Drawing              drawing
}

type revision struct {
	At       time.Time
	Document template.HTML
}

func itemPage(v *visit) (c content, err error) {
	kind, slug := v.Param("kind"), v.Param("slug")
	v.Title, v.Section = slug, kind+"s"
	err = v.with(v.Place, func(a *app.App) error {
		if kind == "report" {
			markdown, err := a.RenderReport(v.Context(), app.Rendering{Slug: slug})
			c = content{"report", rendered(markdown)}
			return err
		} else if kind != string(handoff.Handoff) && kind != string(handoff.Fork) || slug == "" {
			return errNoPage
		}
		found, err := a.Items(handoff.Kind(kind)).Dossier(v.Context(), app.One{Slug: slug})
		if err != nil {
			return err
		}
		d := dossier{Dossier: found, Document: rendered(found.Text), Registered: rendered(found.RegisteredText), Drawing: draw(found.Chain, v.Place)}
		const latest = 20
		for _, link := range found.Chain {
			for i := len(link.Replaced) - 1; link.Named && i >= 0 && len(d.Revisions) < latest; i-- {
				d.Revisions = append(d.Revisions, revision{link.Replaced[i].ReplacedAt, rendered(link.Replaced[i].Text)})
			}
		}
		v.Title, c = found.ShortSlug(), content{"item", d}
		return nil
	})
	return c, err
}

// drawing is the part of a chain around one handoff, newest first: a dot and a
// row for each, and a curve to each that it continues.
type drawing struct {
	Stops          []stop
	Curves         []string // SVG paths
	Width, Height  int
	Later, Earlier int // how many are left out on each side
}

type stop struct {
	handoff.Link
	X, Y int
	To   string
}

func draw(chain handoff.History, in place) (d drawing) {
	const around, rowHeight, columnWidth = 6, 48, 16 // the height is that of a row in board.css
	at := max(0, slices.IndexFunc(chain, func(l handoff.Link) bool { return l.Named }))
	from, to := max(0, at-around), min(len(chain), at+around+1)
	d.Earlier, d.Later, d.Height = from, len(chain)-to, (to-from)*rowHeight
	placed, continued, columns := map[string]stop{}, map[string]bool{}, 0
	for i, link := range chain[from:to] {
		s := stop{Link: link, Y: d.Height - i*rowHeight - rowHeight/2, To: in.To("item", "kind", string(link.Kind), "slug", link.Slug)}
		for _, slug := range link.ContinuesFrom { // the first to continue another stays in its column
			if parent, drawn := placed[slug]; drawn && !continued[slug] && s.X == 0 {
				s.X, continued[slug] = parent.X, true
			}
		}
		if s.X == 0 {
			s.X, columns = columns*columnWidth+columnWidth/2, columns+1
		}
		for _, slug := range link.ContinuesFrom {
			if parent, drawn := placed[slug]; drawn {
				d.Curves = append(d.Curves, fmt.Sprintf("M%d %d V%d Q%[1]d %[4]d %[5]d %[4]d", s.X, s.Y, parent.Y-rowHeight/2, parent.Y, parent.X))
			}
		}
		placed[link.Slug], d.Stops = s, append(d.Stops, s)
	}
	slices.Reverse(d.Stops)
	d.Width = columns * columnWidth
	return d
}
