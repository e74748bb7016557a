package xsd

import (
	"cmp"
	"fmt"
	"strings"
)

// DurationKind is xsd:duration or one of the two types derived from it.
type DurationKind uint8

// The duration types.
const (
	AnyDuration DurationKind = iota
	YearMonthDuration
	DayTimeDuration
)

var durationTypes = [...]string{namespace + "duration", namespace + "yearMonthDuration", namespace + "dayTimeDuration"}

// Datatype returns the IRI of the type.
func (k DurationKind) Datatype() string { return durationTypes[k] }

// DurationType returns the kind whose datatype has a local name.
func DurationType(name string) (DurationKind, bool) {
	for kind, known := range &durationTypes {
		if name == known[len(namespace):] {
			return DurationKind(kind), true
		}
	}
	return 0, false
}

// A duration is no longer than the span of all moments, so that no sum overflows.
const (
	maxMonths  = 2 * 12 * (maxYear + 1)
	maxSeconds = maxMonths * 31 * secondsPerDay
)

// Duration is a number of months and a number of seconds, never of opposite signs.
type Duration struct {
	Kind    DurationKind
	months  int64
	seconds int64 // rounded down
	nanos   int64 // from 0 to 999,999,999
}

// newDuration carries nanos into seconds, and reports whether the result is valid.
func newDuration(kind DurationKind, months, seconds, nanos int64) (Duration, bool) {
	carry := floorDivide(nanos, 1e9)
	d := Duration{kind, months, seconds + carry, nanos - carry*1e9}
	opposed := d.months > 0 && d.seconds < 0 || d.months < 0 && d.seconds >= 0 && d.hasTime()
	return d, !opposed && magnitude(d.months) <= maxMonths && magnitude(d.seconds) <= maxSeconds
}

func (d Duration) hasTime() bool { return d.seconds != 0 || d.nanos != 0 }

// ParseDuration reads a value of a duration type.
func ParseDuration(kind DurationKind, text string) (Duration, bool) {
	s := scanner{rest: text}
	negative := s.accept('-')
	s.expect('P')
	s.require(s.rest != "")
	var months, seconds, nanos int64
	if kind != DayTimeDuration {
		months = s.component('Y', 12) + s.component('M', 1)
	}
	if kind != YearMonthDuration {
		seconds = s.component('D', secondsPerDay)
		if s.accept('T') {
			s.require(s.rest != "")
			seconds += s.component('H', 3600) + s.component('M', 60)
			if s.rest != "" {
				seconds += s.amount(1)
				nanos = int64(s.nanos())
				s.expect('S')
			}
		}
	}
	d, ok := newDuration(kind, months, seconds, nanos)
	if negative {
		d = d.Negate()
	}
	return d, ok && !s.failed && s.rest == ""
}

// component takes a number and its designator if they come next, and returns
// the number times unit.
func (s *scanner) component(designator byte, unit int64) int64 {
	if n := countDigits(s.rest); n == len(s.rest) || s.rest[n] != designator {
		return 0
	}
	amount := s.amount(unit)
	s.expect(designator)
	return amount
}

func (s *scanner) amount(unit int64) int64 {
	digits := strings.TrimLeft(s.digits(), "0")
	amount, fits := multiply64(shiftIn(0, digits), unit)
	s.require(len(digits) <= maxSmallDigits && fits && amount <= maxSeconds)
	return amount
}

// Negate returns -d.
func (d Duration) Negate() Duration {
	negated, _ := newDuration(d.Kind, -d.months, -d.seconds, -d.nanos)
	return negated
}

// Add returns d + e. It fails if the months and the seconds would have opposite signs.
func (d Duration) Add(e Duration) (Duration, bool) {
	kind := d.Kind
	if e.Kind != kind {
		kind = AnyDuration
	}
	return newDuration(kind, d.months+e.months, d.seconds+e.seconds, d.nanos+e.nanos)
}

// Convert casts d to another kind, dropping the part that the kind lacks.
func (d Duration) Convert(kind DurationKind) Duration {
	d.Kind = kind
	if kind == YearMonthDuration {
		d.seconds, d.nanos = 0, 0
	}
	if kind == DayTimeDuration {
		d.months = 0
	}
	return d
}

// Order is a total order on durations that never contradicts [Duration.Compare].
func (d Duration) Order(e Duration) int {
	const meanMonth = 2_629_746 // seconds
	return cmp.Or(
		cmp.Compare(d.months*meanMonth+d.seconds, e.months*meanMonth+e.seconds),
		cmp.Compare(d.nanos, e.nanos),
		cmp.Compare(d.months, e.months))
}

// Compare orders two durations. They are unordered when the answer depends on
// the length of a month, which XML Schema tries on four dates.
func (d Duration) Compare(e Duration) (order int, ordered bool) {
	order = d.Order(e)
	if d.months == e.months {
		return order, true
	}
	for _, start := range [...][2]int{{1696, 9}, {1697, 2}, {1903, 3}, {1903, 7}} {
		m := Fields{Year: start[0], Month: start[1], Day: 1}.moment(DateTime, 0)
		a, aFits := m.Add(d)
		b, bFits := m.Add(e)
		if !aFits || !bFits || a.Order(b) != order {
			return 0, false
		}
	}
	return order, true
}

// String returns d's canonical form.
func (d Duration) String() string {
	switch {
	case d.months < 0 || d.seconds < 0:
		return "-" + d.Negate().String()
	case d.months != 0 || d.hasTime():
	case d.Kind == YearMonthDuration:
		return "P0M"
	default:
		return "PT0S"
	}
	text := "P" + componentText(d.months/12, 'Y') + componentText(d.months%12, 'M') + componentText(d.seconds/secondsPerDay, 'D')
	clock := componentText(d.seconds/3600%24, 'H') + componentText(d.seconds/60%60, 'M')
	if d.seconds%60 != 0 || d.nanos != 0 {
		clock += fmt.Sprintf("%d%sS", d.seconds%60, appendFraction(nil, int(d.nanos)))
	}
	if clock == "" {
		return text
	}
	return text + "T" + clock
}

func componentText(amount int64, designator byte) string {
	if amount == 0 {
		return ""
	}
	return fmt.Sprintf("%d%c", amount, designator)
}

// ZoneOffset returns m's zone as a duration, if it has a zone.
func (m Moment) ZoneOffset() (Duration, bool) {
	return Duration{Kind: DayTimeDuration, seconds: m.offset()}, m.Zone != NoZone
}

// Add moves a dateTime, a date or a time by d: first the months, staying
// within the month reached, and then the seconds.
func (m Moment) Add(d Duration) (Moment, bool) {
	if m.Kind > Time || m.Kind == Time && d.months != 0 {
		return Moment{}, false
	}
	f := m.Fields()
	months := int64(f.Year)*12 + int64(f.Month-1) + d.months
	year := floorDivide(months, 12)
	f.Year, f.Month = int(year), int(months-year*12)+1
	f.Day = min(f.Day, daysIn(f.Year, f.Month))
	moved := f.moment(m.Kind, m.Zone)
	nanos := int64(moved.Nanos) + d.nanos
	moved.Seconds += d.seconds + nanos/1e9
	moved.Nanos = int32(nanos % 1e9)
	moved = moved.keep(m.Kind)
	return moved, magnitude(int64(moved.Fields().Year)) <= maxYear
}

// Subtract returns the time from other to m, both dateTimes, dates or times.
func (m Moment) Subtract(other Moment) (Duration, bool) {
	d, ok := newDuration(DayTimeDuration, 0, m.Seconds-other.Seconds, int64(m.Nanos-other.Nanos))
	return d, ok && m.Kind == other.Kind && m.Kind <= Time
}
