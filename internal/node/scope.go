package node

import (
	"time"

	"github.com/base/base/internal/tiers"
)

// Scope is who runs a verb, where and when. A node package with verbs that take
// several steps defines its Service as one.
type Scope struct {
	Tiers       *tiers.Set
	Global      bool   // write to the global tier, and read no other
	Lane, Agent string // the caller's own; either may be ""
	// Now is read once the write lock is held, so that times follow the order of commits.
	Now func() time.Time
	// Warn hears what does not stop the verb.
	Warn func(error)
}
