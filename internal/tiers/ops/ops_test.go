package ops

import (
	"strings"
	"testing"
	"time"
)

func TestSlugify(t *testing.T) {
	for name, want := range map[string]string{
		" Rotate the KEYS! ":             "rotate-the-keys",
		"Ünï/côde 日本":                    "ünï-côde-日本",
		"?!":                             "",
		strings.Repeat("語", 30):          strings.Repeat("語", 26),
		strings.Repeat("abcdefghij ", 9): strings.Repeat("abcdefghij-", 6) + "abcdefghij",
	} {
		if got := Slugify(name); got != want {
			t.Errorf("Slugify(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestParseTime(t *testing.T) {
	for text, want := range map[string]time.Time{
		"2026-03-01T10:00:00-05:00": time.Date(2026, 3, 1, 15, 0, 0, 0, time.UTC),
		"2026-03-01T10:00:00.5Z":    time.Date(2026, 3, 1, 10, 0, 0, 5e8, time.UTC),
		"2026-03-01T10:00:00":       time.Date(2026, 3, 1, 10, 0, 0, 0, time.Local),
		"2026-03-01":                time.Date(2026, 3, 1, 0, 0, 0, 0, time.Local),
		"nonsense":                  {},
	} {
		if got, ok := ParseTime(text); !got.Equal(want) || ok == want.IsZero() {
			t.Errorf("ParseTime(%q) = %v, %v", text, got, ok)
		}
	}
}
