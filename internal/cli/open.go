package cli

import (
	"time"

	"github.com/base/base/internal/tiers"
)

// openedTiers holds the tiers once a command has asked for them.
type openedTiers struct {
	set *tiers.Set
	// told is set by a command whose own output covers the config's problems
	// and a vanished store.
	told bool
}

// tiers returns the tiers for the working folder. Their warnings are printed,
// and their stores closed, when the command ends.
func (c *call) tiers() (set *tiers.Set, err error) {
	if c.opened.set == nil {
		c.opened.set, err = c.findTiers(".")
	}
	return c.opened.set, err
}

// findTiers puts the tiers for dir on the command's clock.
func (c *call) findTiers(dir string) (*tiers.Set, error) {
	set, err := tiers.Find(dir)
	if err == nil {
		set.Now = c.now
	}
	return set, err
}

// writingTier returns the workspace tier, or under -g the global one.
func (c *call) writingTier() (*tiers.Tier, error) {
	set, err := c.tiers()
	if err != nil {
		return nil, err
	}
	return set.Writing(c.global)
}

func (c *call) closeTiers() error {
	set := c.opened.set
	switch {
	case set == nil:
		return nil
	case c.opened.told:
		c.warnAll(set.Notices())
	default:
		c.warnAll(set.Warnings())
	}
	return set.Close()
}

// scope is the fields that the node packages' Service types have in common.
type scope = struct {
	Tiers  *tiers.Set
	Global bool
	Now    time.Time
}

// openService returns a node package's Service on the command's tiers.
func openService[S ~scope](c *call) (S, error) {
	set, err := c.tiers()
	return S{Tiers: set, Global: c.global, Now: c.now()}, err
}

// withService makes a command of a function that needs a Service.
func withService[S ~scope](run func(*call, S) error) func(*call) error {
	return func(c *call) error {
		s, err := openService[S](c)
		if err != nil {
			return err
		}
		return run(c, s)
	}
}
