package sessionstart

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node"
	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
	"github.com/base/base/internal/tiers"
	"github.com/base/base/internal/tiers/ops"
)

var (
	handoffKind = kind{
		counted: "open handoff", title: "Handoffs", order: "this project's first, then the newest", list: "base handoff list",
		help: "A handoff is where a project's work was left. `base handoff resume` prints yours, or the one that you name; " +
			"`base handoff snooze NAME DAYS` hides one; `base handoff archive NAME` closes it.",
	}
	reminderKind = kind{
		counted: "due reminder", title: "Reminders", order: "most overdue first", list: "base reminder list",
		help: "`base reminder snooze SLUG 2d` puts one off; `base reminder archive SLUG` closes it.",
	}
	forkKind = kind{
		counted: "open fork", title: "Forks", order: "newest first", list: "base fork list",
		help: "A fork is side-work parked for later. `base fork show NAME` prints one; " +
			"`base fork snooze NAME DAYS` hides it; `base fork archive NAME` closes it.",
	}
)

// One long text must not cost the other loops their place.
const (
	nameChars  = 300
	stepChars  = 200
	titleChars = 120
)

// excerpt is a user's text as a session may have it: one short line, with no
// secret, and nothing that a host would take for its own markup.
func excerpt(text string, chars int) string {
	const longestSecret = 8 << 10
	text = text[:min(len(text), 8*chars+longestSecret)] // beyond that all is clipped
	return plain.Inert(plain.Excerpt(secret.Hide(plain.Inert(text)), chars))
}

// loop is a handoff, a fork or a reminder that is open, or will be in time. A
// reminder has its name as its title. All but the slug and the document are excerpts.
type loop struct {
	handoff.Item
	Digest string // of a handoff's stored text

	// The cache leaves out the rest.
	kind     *kind
	nearness handoff.Nearness
	yours    bool
	changed  bool   // its file differs from its stored text
	fileStep string // the next step in that file
}

// compareLoops puts first the most overdue reminder, and the nearest and then newest of the others.
func compareLoops(a, b *loop) int {
	if a.kind == &reminderKind && b.kind == &reminderKind {
		return a.ResurfaceAt.Compare(b.ResurfaceAt)
	}
	return cmp.Or(cmp.Compare(a.kind.title, b.kind.title), cmp.Compare(a.nearness, b.nearness), b.CreatedAt.Compare(a.CreatedAt))
}

// name is a handoff's or fork's slug as a shell would need it typed, and a reminder's own words.
func (l *loop) name() string {
	if l.kind == &reminderKind {
		return l.Title
	}
	return typed(l.Slug)
}

func typed(word string) string { return plain.Inert(plain.Clip(plain.Quote(word), 2*nameChars)) }

func (l *loop) detail(set *tiers.Set, now time.Time) string {
	if l.kind == &reminderKind {
		due := "now" // its time is missing or unreadable
		if !l.ResurfaceAt.IsZero() {
			due = plain.Age(l.ResurfaceAt, now) + " ago"
		}
		about := typed(l.Slug)
		if l.Teammate != "" {
			about += ", author " + excerpt(l.Teammate, titleChars)
		}
		return fmt.Sprintf("%s (%s, due %s, %s)", l.name(), about, due, l.Tier)
	}
	var line strings.Builder
	add := func(format, value string) {
		if value != "" {
			fmt.Fprintf(&line, format, value)
		}
	}
	name, path := l.nameAndPath(set)
	if line.WriteString(name); l.yours {
		line.WriteString(" [yours]")
	}
	add(" (%s", excerpt(l.Whose(), 2*nameChars))
	add(", branch %s", excerpt(l.Branch, titleChars))
	add(", by %s", strings.TrimSuffix(l.Agent, "unknown"))
	add(", %s)", plain.Age(l.CreatedAt, now)+" old, "+l.Tier)
	add(" %s", path)
	if l.Received {
		add(" `%s`", plain.Inert(plain.Clip(plain.Verb(string(l.Kind)+" show", l.Tier == tiers.GlobalName, l.Slug), 2*nameChars)))
	} else if l.Doc == "" || isLocal(l.Doc) && l.DocMissing() {
		line.WriteString(" [missing]")
	}
	if ops.Slugify(l.Title) != ops.Slugify(l.Slug) && (l.NextStep == "" || !strings.HasSuffix(l.Title, l.NextStep)) {
		add(" “%s”", l.Title)
	}
	if add(" Next: %s", l.NextStep); l.changed {
		line.WriteString(" [the file has changed since it was registered]")
		if l.fileStep != l.NextStep {
			add(" Next in the file: %s", l.fileStep)
		}
	}
	return line.String()
}

// nameAndPath says the slug once. A document in the workspace that is named for
// the slug is the item's name too, as every verb takes it, unless base wrote it.
func (l *loop) nameAndPath(set *tiers.Set) (name, path string) {
	relative, inside := files.Within(set.Checkout, l.Doc)
	inside = inside && set.Workspace != nil
	file := filepath.Base(l.Doc)
	saysSlug := node.SameSlug(strings.TrimSuffix(file, filepath.Ext(file)), l.Slug)
	switch {
	case l.Doc == "", l.Received, saysSlug && (files.Under(".base", l.Doc) || l.ShortSlug() != l.Slug):
		return l.name(), ""
	case saysSlug && inside:
		return typed(filepath.ToSlash(relative)), ""
	case inside:
		return l.name(), typed(filepath.ToSlash(relative))
	case set.Workspace != nil && set.Workspace.Relative(l.Doc) != l.Doc:
		return l.name(), typed(set.Workspace.Relative(l.Doc)) + " in the main checkout"
	}
	return l.name(), typed(l.Doc)
}

// isLocal reports whether a path can be looked at without reaching a Windows
// network share, which a stranger's graph could name.
func isLocal(path string) bool { return len(filepath.VolumeName(path)) <= len("C:") }
