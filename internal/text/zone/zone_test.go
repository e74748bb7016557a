package zone

import (
	"testing"
	"time"
)

func TestParse(t *testing.T) {
	winter, summer := time.Date(2026, 1, 15, 12, 0, 0, 0, time.UTC), time.Date(2026, 7, 15, 12, 0, 0, 0, time.UTC)
	for tz, want := range map[string]string{
		"JST-9": "21:00 21:00", "EST5EDT,M3.2.0,M11.1.0": "07:00 08:00", "<+0545>-5:45": "17:45 17:45", "UTC0": "12:00 12:00", "": "12:00 12:00",
		"AEST-10AEDT,M10.1.0,M4.1.0/3": "23:00 22:00", ":Europe/Paris": "13:00 14:00", "Etc/GMT+5": "07:00 07:00",
		"Asia/Tokio": "", "JST": "", "JST-99": "", "EST5EDT,M13": "", "Etc/GMT+15": "", "/no/such/zone": "",
	} {
		got := ""
		if zone, err := Parse(tz); err == nil {
			got = winter.In(zone).Format("15:04 ") + summer.In(zone).Format("15:04")
		}
		if got != want {
			t.Errorf("%s: %q, want %q", tz, got, want)
		}
	}
}
