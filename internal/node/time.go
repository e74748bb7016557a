package node

import (
	"cmp"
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

// HiddenUntil returns when a node surfaces, or the zero time if it was due
// already when it was last written. So a clock that is set back hides nothing.
func HiddenUntil(n *Node) time.Time {
	if at := n.Earliest("resurfaceAt"); at.After(cmp.Or(n.Latest("updatedAt"), n.Latest("lastActive"), n.Latest("createdAt"))) {
		return at
	}
	return time.Time{}
}
