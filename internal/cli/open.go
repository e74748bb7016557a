package cli

// openedTiers holds the tiers once a command has asked for them.
type openedTiers struct{}

func (openedTiers) close() error { return nil }
