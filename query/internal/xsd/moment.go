package xsd

import (
	"bytes"
	"cmp"
	"math"
	"strconv"
	"strings"
	"time"
)

// MomentKind is one of the date and time types.
type MomentKind uint8

// The date and time types.
const (
	DateTime MomentKind = iota
	Date
	Time
	GYearMonth
	GYear
	GMonthDay
	GMonth
	GDay
)

// layouts spells each kind. Y, M, D and h stand for the year, the month, the day
// and the time of day; other characters stand for themselves.
var layouts = [...]string{"Y-M-DTh", "Y-M-D", "h", "Y-M", "Y", "--M-D", "--M", "---D"}

var momentTypes = [...]string{
	namespace + "dateTime", namespace + "date", namespace + "time", namespace + "gYearMonth",
	namespace + "gYear", namespace + "gMonthDay", namespace + "gMonth", namespace + "gDay",
}

// Datatype returns the IRI of the type.
func (k MomentKind) Datatype() string { return momentTypes[k] }

// MomentType returns the kind whose datatype has a local name.
func MomentType(name string) (MomentKind, bool) {
	for kind, known := range &momentTypes {
		if name == known[len(namespace):] {
			return MomentKind(kind), true
		}
	}
	return 0, false
}

// Part is a piece that the values of a [MomentKind] may have.
type Part byte

// The parts of a moment.
const (
	YearPart  Part = 'Y'
	MonthPart Part = 'M'
	DayPart   Part = 'D'
	ClockPart Part = 'h'
)

// Has reports whether values of the kind have a part.
func (k MomentKind) Has(part Part) bool { return strings.IndexByte(layouts[k], byte(part)) >= 0 }

// NoZone is the Zone of a moment that was written without one.
const NoZone = math.MinInt16

const (
	secondsPerDay = 24 * 60 * 60
	maxZone       = 14 * 60
	maxYearDigits = 9
	maxYear       = 999_999_999
	nanoDigits    = 9
)

// Moment is a value of a date or time type: the instant at which it starts, to
// the nanosecond. Parts that its kind lacks are those of 1972-01-01T00:00:00, in
// a leap year. Years have up to nine digits.
type Moment struct {
	Kind    MomentKind
	Zone    int16 // minutes east of UTC, or NoZone
	Nanos   int32
	Seconds int64 // since 1970 in UTC; without a zone, as if it were UTC
}

// Fields are the parts of a moment as its own time zone has them.
type Fields struct {
	Year, Month, Day, Hour, Minute, Second, Nanos int
}

var referenceFields = Fields{Year: 1972, Month: 1, Day: 1}

// ParseMoment reads a value of a date or time type.
func ParseMoment(kind MomentKind, text string) (Moment, bool) {
	s, f := scanner{rest: text}, referenceFields
	layout := layouts[kind]
	for i := range len(layout) {
		switch Part(layout[i]) {
		case YearPart:
			f.Year = s.year()
		case MonthPart:
			f.Month = s.twoDigits(1, 12)
		case DayPart:
			f.Day = s.twoDigits(1, daysIn(f.Year, f.Month))
		case ClockPart:
			s.clock(&f)
		default:
			s.expect(layout[i])
		}
	}
	zone := s.zone()
	if s.failed || s.rest != "" {
		return Moment{}, false
	}
	if kind == Time {
		f.Hour %= 24
	}
	return f.moment(kind, zone), true
}

func (f Fields) moment(kind MomentKind, zone int16) Moment {
	m := Moment{Kind: kind, Zone: zone, Nanos: int32(f.Nanos)}
	m.Seconds = time.Date(f.Year, time.Month(f.Month), f.Day, f.Hour, f.Minute, f.Second, 0, time.UTC).Unix() - m.offset()
	return m
}

func daysIn(year, month int) int {
	switch {
	case month == 4 || month == 6 || month == 9 || month == 11:
		return 30
	case month != 2:
		return 31
	case year%4 == 0 && (year%100 != 0 || year%400 == 0):
		return 29
	}
	return 28
}

// offset returns the seconds by which m's zone is ahead of UTC.
func (m Moment) offset() int64 {
	if m.Zone == NoZone {
		return 0
	}
	return int64(m.Zone) * 60
}

// Fields returns the parts of m.
func (m Moment) Fields() Fields {
	t := time.Unix(m.Seconds+m.offset(), 0).UTC()
	year, month, day := t.Date()
	hour, minute, second := t.Clock()
	return Fields{year, int(month), day, hour, minute, second, int(m.Nanos)}
}

// ExactSecond returns the second with its fraction, as a decimal.
func (f Fields) ExactSecond() Number {
	return smallExact(Decimal, int64(f.Second)*1e9+int64(f.Nanos), nanoDigits)
}

// Convert casts m to another kind, as XPath allows: a dateTime to any, and a
// date to any but a time.
func (m Moment) Convert(kind MomentKind) (Moment, bool) {
	if m.Kind != kind && m.Kind != DateTime && (m.Kind != Date || kind == Time) {
		return Moment{}, false
	}
	return m.keep(kind), true
}

// keep returns the parts of m that a kind has.
func (m Moment) keep(kind MomentKind) Moment {
	f := m.Fields()
	if !kind.Has(YearPart) {
		f.Year = referenceFields.Year
	}
	if !kind.Has(MonthPart) {
		f.Month = referenceFields.Month
	}
	if !kind.Has(DayPart) {
		f.Day = referenceFields.Day
	}
	if !kind.Has(ClockPart) {
		f.Hour, f.Minute, f.Second, f.Nanos = 0, 0, 0, 0
	}
	return f.moment(kind, m.Zone)
}

// Order is a total order on moments, in which a missing zone counts as UTC.
func (m Moment) Order(other Moment) int {
	return cmp.Or(cmp.Compare(m.Seconds, other.Seconds), cmp.Compare(m.Nanos, other.Nanos))
}

// Compare orders two moments of one kind. For dateTimes it is [Moment.Order],
// since SPARQL gives them XPath's implicit time zone. The other kinds have the
// partial order of XML Schema: if just one lacks a zone, they are unordered
// unless every zone would give the same answer.
func (m Moment) Compare(other Moment) (order int, ordered bool) {
	distance := magnitude(m.Seconds - other.Seconds)
	return m.Order(other), m.Kind == DateTime || (m.Zone == NoZone) == (other.Zone == NoZone) || distance > maxZone*60
}

// String returns m's canonical form, which keeps its zone.
func (m Moment) String() string {
	f, text := m.Fields(), make([]byte, 0, 48)
	for _, c := range []byte(layouts[m.Kind]) {
		switch Part(c) {
		case YearPart:
			text = appendPadded(text, f.Year, 4)
		case MonthPart:
			text = appendPadded(text, f.Month, 2)
		case DayPart:
			text = appendPadded(text, f.Day, 2)
		case ClockPart:
			text = append(appendPadded(text, f.Hour, 2), ':')
			text = append(appendPadded(text, f.Minute, 2), ':')
			text = appendFraction(appendPadded(text, f.Second, 2), f.Nanos)
		default:
			text = append(text, c)
		}
	}
	return string(m.appendZone(text))
}

// ZoneText returns "", "Z" or an offset such as "-05:00".
func (m Moment) ZoneText() string { return string(m.appendZone(nil)) }

func (m Moment) appendZone(dst []byte) []byte {
	minutes, sign := int(m.Zone), byte('+')
	switch {
	case m.Zone == NoZone:
		return dst
	case m.Zone == 0:
		return append(dst, 'Z')
	case m.Zone < 0:
		minutes, sign = -minutes, '-'
	}
	dst = append(appendPadded(append(dst, sign), minutes/60, 2), ':')
	return appendPadded(dst, minutes%60, 2)
}

// appendPadded appends n with at least width digits.
func appendPadded(dst []byte, n, width int) []byte {
	if n < 0 {
		dst, n = append(dst, '-'), -n
	}
	for ; width > 1 && int64(n) < powersOfTen[width-1]; width-- {
		dst = append(dst, '0')
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

// appendFraction appends nanoseconds as they follow the whole seconds.
func appendFraction(dst []byte, nanos int) []byte {
	if nanos == 0 {
		return dst
	}
	return bytes.TrimRight(appendPadded(append(dst, '.'), nanos, nanoDigits), "0")
}
