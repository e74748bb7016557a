package sessionstart

import (
	"fmt"
	"path/filepath"
	"strconv"
	"time"

	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/text/plain"
)

var (
	handoffKind = kind{
		counted: "open handoff", title: "Handoffs", order: "newest first", list: "base handoff list",
		help: "A handoff is where a project's work was left. `base handoff resume SLUG` prints one; " +
			"`base handoff snooze SLUG DAYS` hides it; `base handoff archive SLUG` closes it.",
	}
	reminderKind = kind{
		counted: "due reminder", title: "Reminders", order: "most overdue first", list: "base reminder list",
		help: "`base reminder snooze SLUG 2d` puts one off; `base reminder archive SLUG` closes it.",
	}
	forkKind = kind{
		counted: "open fork", title: "Forks", order: "newest first", list: "base fork list",
		help: "A fork is side-work parked for later. `base fork show SLUG` prints one; " +
			"`base fork snooze SLUG DAYS` hides it; `base fork archive SLUG` closes it.",
	}
)

// One long text must not cost the other loops their place.
const (
	nameChars = 300
	stepChars = 200
)

// loop is a handoff, a fork or a reminder that is open, or will be in time.
type loop struct {
	kind                 *kind
	slug, tier           string
	label                string // the project, or a reminder's name
	lane, doc, nextStep  string
	createdAt, resurface time.Time
}

func (l loop) row() []string {
	seconds := func(t time.Time) string { return strconv.FormatInt(t.Unix(), 10) }
	return []string{l.kind.title, l.slug, l.tier, l.label, l.lane, l.doc, l.nextStep, seconds(l.createdAt), seconds(l.resurface)}
}

func loopOf(row []string) *loop {
	moment := func(column int) time.Time {
		seconds, _ := strconv.ParseInt(cell(row, column), 10, 64) // written by row
		return time.Unix(seconds, 0)
	}
	l := &loop{&handoffKind, cell(row, 1), cell(row, 2), cell(row, 3), cell(row, 4), cell(row, 5), cell(row, 6), moment(7), moment(8)}
	for _, k := range []*kind{&reminderKind, &forkKind} {
		if k.title == cell(row, 0) {
			l.kind = k
		}
	}
	return l
}

// rank is lowest for the newest handoff or fork, and the most overdue reminder.
func (l *loop) rank() int64 {
	if l.kind == &reminderKind {
		return l.resurface.Unix()
	}
	return -l.createdAt.Unix()
}

// name is a handoff's or fork's slug as a shell would need it typed, and a reminder's own words.
func (l *loop) name() string {
	if l.kind == &reminderKind {
		return plain.Excerpt(l.label, nameChars)
	}
	return l.typedSlug()
}

func (l *loop) typedSlug() string { return plain.Clip(plain.Quote(l.slug), nameChars) }

func (l *loop) detail(now time.Time) string {
	if l.kind == &reminderKind {
		due := "now" // its time is missing or unreadable
		if !l.resurface.IsZero() {
			due = plain.Age(l.resurface, now) + " ago"
		}
		return fmt.Sprintf("%s (%s, due %s, %s)", l.name(), l.typedSlug(), due, l.tier)
	}
	project := plain.Excerpt(l.label, nameChars)
	if l.lane != "" {
		project += ", lane " + plain.Excerpt(l.lane, nameChars)
	}
	text := fmt.Sprintf("%s (project %s, %s old, %s) %s", l.name(), project, plain.Age(l.createdAt, now), l.tier, l.document())
	if l.nextStep != "" {
		text += " Next: " + plain.Line(l.nextStep)
	}
	return text
}

func (l *loop) document() string {
	if l.doc == "" {
		return "[document missing]"
	}
	path := plain.Clip(plain.Quote(l.doc), 2*nameChars)
	if isLocal(l.doc) && (handoff.Item{Doc: l.doc}).DocMissing() {
		return path + " [missing]"
	}
	return path
}

// isLocal reports whether a path can be looked at without reaching a Windows
// network share, which a stranger's graph could name.
func isLocal(path string) bool { return len(filepath.VolumeName(path)) <= len("C:") }
