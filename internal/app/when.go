package app

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/base/base/internal/text/plain"
)

const (
	day = 24 * time.Hour

	timeForms = "use --in 30s, 45m, 2h, 3d, 2w or 1h30m; --at 2030-01-31T09:00:00Z or '2030-01-31 09:00' (local); or --due 2030-01-31"
)

func unreadable(what, text string) error {
	return plain.WithHint(fmt.Errorf("cannot read %s as a %s", plain.Quote(text), what), timeForms)
}

// after returns the time a duration after now, such as 2h, 3d or 1h30m.
func after(text string, now time.Time) (time.Time, error) {
	d, ok := parseDuration(text)
	if !ok {
		return time.Time{}, unreadable("duration", text)
	}
	return now.Add(d), nil
}

// snoozeEnd is after, where a bare number is days, as it is for a handoff.
func snoozeEnd(text string, now time.Time) (time.Time, error) {
	d, ok := parseDuration(text)
	if !ok {
		d, ok = parseDuration(text + "d")
	}
	if !ok {
		return time.Time{}, plain.WithHint(fmt.Errorf("cannot snooze for %s", plain.Quote(text)), "give days (7 or 7d), or 45m, 2h or 2w")
	}
	return now.Add(d), nil
}

// parseDuration is time.ParseDuration with days and weeks, and without signs.
func parseDuration(text string) (time.Duration, bool) {
	const digits = "0123456789."
	units := map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day, "w": 7 * day}
	rest, total := strings.TrimSpace(text), 0.0
	for {
		tail := strings.TrimLeft(rest, digits)
		number, err := strconv.ParseFloat(rest[:len(rest)-len(tail)], 64)
		if err != nil || tail == "" || units[tail[:1]] == 0 {
			return 0, false
		}
		total += number * float64(units[tail[:1]])
		if rest = strings.TrimSpace(tail[1:]); rest == "" {
			return time.Duration(total), total < math.MaxInt64
		}
	}
}

// at reads a moment in RFC 3339, or as a date and time in zone.
func at(text string, zone *time.Location) (time.Time, error) {
	if t, err := startOfDay(text, zone); err == nil {
		return t, nil
	}
	spelled := strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, spelled, zone); err == nil && t.Year() >= firstYear {
			asWritten, _ := time.Parse(layout, spelled) // it has just been parsed
			return notEarly(t, asWritten), nil
		}
	}
	return time.Time{}, unreadable("time", text)
}

// notEarly moves a time that the clocks skip to after the change, not before it.
func notEarly(t, asWritten time.Time) time.Time {
	wall := func(t time.Time) time.Time { _, offset := t.Zone(); return t.Add(time.Duration(offset) * time.Second) }
	return t.Add(max(0, wall(asWritten).Sub(wall(t))))
}

// firstYear keeps out slips such as 0026, and the zero time, which means unknown.
const firstYear = 1970

// startOfDay returns the first moment of a date in zone. That is midnight, unless
// the clocks skip it that night.
func startOfDay(text string, zone *time.Location) (time.Time, error) {
	date, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil || date.Year() < firstYear {
		return time.Time{}, unreadable("date", text)
	}
	t := time.Date(date.Year(), date.Month(), date.Day(), 0, 0, 0, 0, zone)
	start, end := t.ZoneBounds()
	if t.Day() != date.Day() {
		return end, nil
	}
	if before := start.Add(-time.Second); before.Format(time.DateOnly) == date.Format(time.DateOnly) {
		return startOfDay(text, time.FixedZone(before.Zone())) // midnight came twice
	}
	return t, nil
}

// when reads whichever one of a duration, a moment and a date is given.
func when(in, clock, due string, now time.Time) (time.Time, error) {
	switch {
	case in != "" && clock+due == "":
		return after(in, now)
	case clock != "" && in+due == "":
		return at(clock, now.Location())
	case due != "" && in+clock == "":
		return startOfDay(due, now.Location())
	}
	return time.Time{}, plain.WithHint(Usagef("a reminder needs exactly one of --in, --at and --due"), timeForms)
}

// moment reads a duration from now, or a time.
func moment(text string, now time.Time) (time.Time, error) {
	if t, err := after(text, now); err == nil {
		return t, nil
	}
	t, err := at(text, now.Location())
	if err != nil {
		err = plain.WithHint(fmt.Errorf("cannot read --at %s as a time", plain.Quote(text)),
			"use 2030-01-31T09:00:00Z, '2030-01-31 09:00', 2030-01-31, or 3d for three days from now")
	}
	return t, err
}

// ago reads a duration before now, such as 30d, or a time. No text gives the zero time.
func ago(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	if d, ok := parseDuration(text); ok {
		return now.Add(-d), nil
	}
	t, err := at(text, now.Location())
	if err != nil {
		err = plain.WithHint(fmt.Errorf("cannot read %s as an age", plain.Quote(text)), "write 12h, 30d or 2w, or a date such as 2030-01-31")
	}
	return t, err
}
