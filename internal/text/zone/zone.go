// Package zone reads the value of TZ. Go's own reading takes what it does not
// know, the POSIX forms among it, for UTC.
package zone

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"
	_ "time/tzdata" // for a machine that has no zone files

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/text/plain"
)

// Parse reads a zone's name, the path of its file, or a POSIX rule such as JST-9.
func Parse(tz string) (*time.Location, error) {
	name := strings.TrimPrefix(tz, ":")
	zone, err := time.LoadLocation(name)
	if filepath.IsAbs(name) {
		data, _ := files.Read(name, 1<<20) // what cannot be read is no zone
		zone, err = time.LoadLocationFromTZData(name, data)
	}
	if err == nil {
		return zone, nil
	}
	if zone = fromRule(name); zone != nil {
		return zone, nil
	}
	return nil, plain.WithHint(fmt.Errorf("TZ=%s is not a time zone", plain.Quote(tz)), "set TZ to a name such as Asia/Tokyo or a rule such as JST-9, or unset it")
}

// fromRule has the standard library read a rule, as the footer of a zone file
// that holds nothing else (RFC 8536). It returns nil for a faulty one.
func fromRule(rule string) *time.Location {
	const unread = "?" // the file's one zone, which shows only if the footer is faulty
	counts := strings.Repeat("\x00", 16) + "\x00\x00\x00\x01" + "\x00\x00\x00\x02"
	block := "TZif2" + strings.Repeat("\x00", 15) + counts + strings.Repeat("\x00", 6) + unread + "\x00"
	zone, err := time.LoadLocationFromTZData(rule, []byte(block+block+"\n"+rule+"\n"))
	if err != nil {
		return nil
	}
	const day = 24 * 60 * 60
	if name, offset := time.Unix(0, 0).In(zone).Zone(); name == unread || strings.ContainsAny(name, "/ ") || max(offset, -offset) > day {
		return nil
	}
	return zone
}
