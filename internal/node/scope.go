package node

import (
	"time"

	"github.com/base/base/internal/tiers"
)

// Scope is where and when a verb runs. A node package defines its Service as
// one, so a front builds it once for them all.
type Scope struct {
	Tiers  *tiers.Set
	Global bool // write to the global tier, and read no other
	Now    time.Time
}
