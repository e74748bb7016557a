package sessionstart

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/base/base/internal/text/plain"
)

const (
	noRoomNotice = "\nNo room is left for other signals; `base brief --full` prints everything.\n"

	// When not even the names fit, the help stays while it takes at most one
	// part in helpShare of the limit.
	helpShare = 8
)

// page is the text for one session. It fits a limit by giving up detail, and
// gives up names only when nothing else is left.
type page struct {
	handoffs, reminders, forks section

	faults  []string // whole lines, as are the next two
	signals string
	closing string
}

func (p *page) sections() []*section { return []*section{&p.handoffs, &p.reminders, &p.forks} }

func (p *page) firstLine() string {
	var counts []string
	for _, s := range []*section{&p.handoffs, &p.forks, &p.reminders} {
		counts = append(counts, plain.Count(len(s.items), s.counted))
	}
	return "base: " + strings.Join(counts, separator) + ".\n"
}

func (p *page) size() int {
	size := len(p.firstLine()) + len(strings.Join(p.faults, "")) + len(p.signals) + len(p.closing)
	for _, s := range p.sections() {
		size += s.size()
	}
	return size
}

// fit lays out the open loops within limit bytes, or 0 for no limit. It
// returns the bytes left for signals, which is 0 unless every loop is in full.
func (p *page) fit(limit int) (room int) {
	if limit <= 0 {
		limit = math.MaxInt
	}
	p.nameAll(false)
	if p.size() > limit {
		p.fitNames(limit)
		return 0
	}
	room = limit - p.size()
	if p.addDetails(&room) {
		return room
	}
	p.nameAll(false)
	if room = limit - p.size(); room >= len(noRoomNotice) {
		p.closing = noRoomNotice
		room -= len(noRoomNotice)
	}
	p.addDetails(&room)
	return 0
}

func (p *page) reset(terse bool) {
	for _, s := range p.sections() {
		*s = section{kind: s.kind, items: s.items, terse: terse}
	}
}

func (p *page) nameAll(terse bool) {
	p.reset(terse)
	for _, s := range p.sections() {
		for range s.items {
			s.addName()
		}
	}
}

// addDetails spends room on details, forks last, and reports whether all fit.
func (p *page) addDetails(room *int) bool {
	for _, s := range []*section{&p.reminders, &p.handoffs, &p.forks} {
		for range s.items {
			if !s.grow(s.addDetail, room) {
				return false
			}
		}
	}
	return true
}

// fitNames drops the help to keep every name. Failing that, each kind gets an
// equal share of the bytes, and what one does not need goes to the others.
func (p *page) fitNames(limit int) {
	if p.nameAll(true); p.size() <= limit {
		return
	}
	if p.reset(false); p.size() > limit/helpShare {
		p.reset(true)
	}
	room := limit - p.size()
	for growing := p.sections(); len(growing) > 0; {
		s := slices.MinFunc(growing, func(a, b *section) int { return cmp.Compare(a.bytes, b.bytes) })
		if s.named == len(s.items) || !s.grow(s.addName, &room) {
			growing = slices.DeleteFunc(growing, func(other *section) bool { return other == s })
		}
	}
}

// text returns the fitted page, or "" when it has nothing to say. Under a limit
// too small for the headings it keeps the counts, and what it can of the faults.
func (p *page) text(limit int) string {
	body := strings.Join(p.faults, "")
	if limit <= 0 || p.size() <= limit {
		for _, s := range p.sections() {
			body += s.text()
		}
		body += p.signals + p.closing
	}
	if p.size() == len(p.firstLine()) {
		return ""
	}
	text := strings.TrimSuffix(p.firstLine()+body, "\n")
	if 0 < limit && limit < len(text) {
		return text[:max(0, strings.LastIndexAny(text[:limit+1], " \n"))] // half a number would be a wrong count
	}
	return text
}

func (p *page) verdicts() (verdicts []Verdict) {
	for _, s := range p.sections() {
		v := Verdict{strings.ToLower(s.title), shown, plain.Count(len(s.items), s.counted) + "; never deduped, and outside the budget"}
		if len(s.items) == 0 {
			v.Outcome, v.Reason = empty, "nothing to say"
		} else if full := len(s.details); full < len(s.items) {
			v.Outcome = trimmed
			v.Reason = fmt.Sprintf("%d in full, %d by name and %d counted, to fit signal.host_limit", full, s.named-full, len(s.items)-s.named)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts
}
