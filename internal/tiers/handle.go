package tiers

// Handle is a [Set] with its fields hidden. The public tiers.Set is defined as
// this type, so a pointer to one converts to a pointer to the other.
type Handle struct{ set *Set }

// Handle wraps s for a public API.
func (s *Set) Handle() *Handle { return &Handle{s} }

// Set is the inverse of [Set.Handle].
func (h *Handle) Set() *Set { return h.set }
