package node

import (
	"time"

	"github.com/base/base/graph/rdf"
)

// Time is t as times are stored: an xsd:dateTime in whole seconds. The zero time
// gives the zero term.
func Time(t time.Time) rdf.Term {
	return Instant(t.Truncate(time.Second))
}

// Instant is [Time] to the microsecond, for events whose order matters.
func Instant(t time.Time) rdf.Term {
	if t.IsZero() {
		return rdf.Term{}
	}
	return rdf.DateTime(t.Truncate(time.Microsecond))
}

// Due is the one rule for whether a node surfaces. A missing or unreadable time
// is the zero time, and so is due: hiding the node would lose it.
func Due(resurfaceAt, now time.Time) bool {
	return !resurfaceAt.After(now)
}
