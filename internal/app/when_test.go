package app

import (
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/base/base/internal/text/plain"
)

func TestADateIsTheFirstMomentOfTheLocalDay(t *testing.T) {
	for _, c := range []struct{ zone, want string }{
		{"America/New_York", "2026-01-15T00:00:00-05:00"},
		{"America/New_York", "2026-07-15T00:00:00-04:00"},
		{"America/New_York", "2026-03-08T00:00:00-05:00"},
		{"America/New_York", "2026-11-01T00:00:00-04:00"},
		{"America/Santiago", "2026-09-06T01:00:00-03:00"}, // midnight is skipped
		{"Asia/Beirut", "2026-03-29T01:00:00+03:00"},
		{"America/Havana", "2026-11-01T00:00:00-04:00"}, // midnight comes twice
		{"Atlantic/Azores", "2026-10-25T00:00:00Z"},
		{"Asia/Amman", "2021-10-29T00:00:00+03:00"},
	} {
		zone, err := time.LoadLocation(c.zone)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := startOfDay(c.want[:10], zone); err != nil || got.Format(time.RFC3339) != c.want {
			t.Errorf("%s: got %v, %v, want %s", c.zone, got, err, c.want)
		}
	}
}

func TestIn(t *testing.T) {
	now := time.Unix(1e9, 0)
	for text, want := range map[string]time.Duration{
		"0s": 0, "45m": 45 * time.Minute, "1h30m": 90 * time.Minute, "1.5h": 90 * time.Minute, " 2w 1d ": 15 * day,
	} {
		if got, err := after(text, now); err != nil || got.Sub(now) != want {
			t.Errorf("%q: got %v, %v", text, got.Sub(now), err)
		}
	}
}

func TestUnreadableTimesAreRefusedWithTheForms(t *testing.T) {
	for _, c := range [][3]string{
		{"soon"}, {"5"}, {"-1h"}, {"2M"}, {"1h5"}, {"5ms"}, {"d"}, {"99999999999d"}, {"1é"},
		{"", "tomorrow"}, {"", "2026-01-01T25:00:00Z"}, {"", "0001-01-01T00:00:00Z"},
		{"", "", "2026-02-30"}, {"", "", "01/02/2026"}, {}, {"1h", "", "2026-01-01"},
	} {
		if got, err := when(c[0], c[1], c[2], time.Unix(1e9, 0)); !strings.Contains(plain.HintOf(err), "--due 2030-01-31") {
			t.Errorf("%q: got %v, %v", c, got, err)
		}
	}
}

func TestATimeThatTheClocksSkipComesAfterTheChange(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Skip(err)
	}
	for text, want := range map[string]string{
		"2027-03-14 02:30":          "2027-03-14T03:30:00-04:00",
		"2027-03-14 01:30":          "2027-03-14T01:30:00-05:00",
		"2027-03-14T02:30:00+09:00": "2027-03-14T02:30:00+09:00",
	} {
		if got, err := at(text, zone); err != nil || got.Format(time.RFC3339) != want {
			t.Errorf("%s: got %v, %v, want %s", text, got, err, want)
		}
	}
}
