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
	// When not even the names fit, the help stays while it takes at most one part
	// in helpShare of the limit, and the essential signals get one in essentialShare.
	helpShare      = 8
	essentialShare = 4
)

const advice = "\nBefore you decide what may have been decided already, run `base search WORDS`.\n"

// page is the text for one session. It fits a limit by giving up detail, and
// gives up names only when nothing else is left.
type page struct {
	handoffs, reminders, forks section
	hasOwn                     bool // the first handoff is the session's own
	forMail                    bool // messages are to follow, within the same limit

	faults            []string // whole lines
	blocks, unchanged []*block // the signals to show, in order, and those only to count

	signals, advice, closing string // set by fit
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
	size := len(p.firstLine()) + len(strings.Join(p.faults, "")) + len(p.signals) + len(p.advice) + len(p.closing)
	for _, s := range p.sections() {
		size += s.size()
	}
	return size
}

// fit lays the page out within limit bytes, or 0 for no limit. After every name
// come the session's own handoff, the essential signals, those that recur, the
// detail of reminders and handoffs, the other signals, the advice to search, and last the detail of forks.
func (p *page) fit(limit, budget int) {
	if limit <= 0 {
		limit = math.MaxInt / 2
	}
	bytesOf := func(wanted standing) (bytes int) {
		for _, b := range p.blocks {
			if b.standing == wanted {
				bytes += len(b.text(len(b.lines)))
			}
		}
		return bytes
	}
	own, wanted := 0, bytesOf(essential)
	if p.hasOwn {
		own, wanted = 1, wanted+len(p.handoffs.items[0].detail())
	}
	p.nameAll(false)
	closing := len(p.leftOut()) // at its longest, since nothing is placed yet
	if p.size()+wanted+closing > limit {
		if p.nameAll(true); p.size() > limit {
			p.fitNames(limit - min(wanted, limit/essentialShare))
		}
	}
	room := limit - p.size()
	closing = min(closing, max(room-wanted, 0))
	room -= closing

	p.handoffs.addDetails(own, &room)
	isEssential := func(b *block) bool { return b.standing == essential }
	room -= len(share(slices.DeleteFunc(slices.Clone(p.blocks), func(b *block) bool { return !isEssential(b) }), space{room, room}))
	if p.forMail {
		room -= min(room, limit/2)
	}
	kept := min(room, budget, bytesOf(recurring))
	room -= kept
	allInFull := p.reminders.addDetails(math.MaxInt, &room) && p.handoffs.addDetails(math.MaxInt, &room)
	room += kept
	room -= len(share(slices.DeleteFunc(slices.Clone(p.blocks), isEssential), space{budget, room}))
	if len(advice) <= room && (p.size() > len(p.firstLine()) || len(p.blocks) > 0) {
		p.advice, room = advice, room-len(advice)
	}
	if allInFull {
		p.forks.addDetails(math.MaxInt, &room)
	}

	for _, b := range p.blocks {
		if b.placed {
			p.signals += b.text(b.shown)
		}
	}
	if line := p.leftOut(); len(line) <= room+closing {
		p.closing = line
	}
}

// leftOut counts, on one line, what the page says nothing else about.
func (p *page) leftOut() string {
	var parts []string
	for _, b := range p.unchanged {
		parts = append(parts, fmt.Sprintf("%s (`%s`)", plain.Count(b.total, "unchanged "+b.counted), b.list))
	}
	for _, b := range p.blocks {
		if !b.placed {
			parts = append(parts, fmt.Sprintf("%s (`%s`)", plain.Count(b.total, b.counted), b.list))
		}
	}
	if slices.ContainsFunc(p.sections(), func(s *section) bool { return len(s.details) < len(s.items) }) {
		parts = append(parts, "some detail (`"+fullBrief+"`)")
	}
	if len(parts) == 0 {
		return ""
	}
	return "\nLeft out: " + strings.Join(parts, separator) + ".\n"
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

// fitNames gives each kind an equal share of the bytes. What one does not need goes to the others.
func (p *page) fitNames(limit int) {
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
		body += p.signals + p.advice + p.closing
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
