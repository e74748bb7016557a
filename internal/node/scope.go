package node

import (
	"fmt"
	"time"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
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

// Redact puts a mark in place of each secret in some texts, and says so.
func (s Scope) Redact(texts ...*string) {
	total := 0
	for _, text := range texts {
		var count int
		*text, count = secret.Redact(*text)
		total += count
	}
	s.Redacted(total)
}

// Redacted says how many secrets were not stored.
func (s Scope) Redacted(count int) {
	if count > 0 {
		s.Warn(fmt.Errorf("%s is stored in place of %s", secret.Mark, plain.Count(count, "likely secret")))
	}
}
