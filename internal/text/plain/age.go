package plain

import (
	"strconv"
	"time"
)

// Age says how long before now t was, as [Duration] does, or "?" for the zero time.
func Age(t, now time.Time) string {
	if t.IsZero() {
		return "?"
	}
	return Duration(now.Sub(t))
}

// Duration rounds d down to its largest unit: "0m", "45m", "3h", "12d".
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d >= day:
		return strconv.Itoa(int(d/day)) + "d"
	case d >= time.Hour:
		return strconv.Itoa(int(d/time.Hour)) + "h"
	default:
		return strconv.Itoa(int(max(d, 0)/time.Minute)) + "m"
	}
}

// Date writes the local day of a time, or "undated" for the zero time.
func Date(t time.Time) string {
	if t.IsZero() {
		return "undated"
	}
	return t.Local().Format(time.DateOnly)
}
