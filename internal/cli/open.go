package cli

import "github.com/base/base/internal/tiers"

// openedTiers holds the tiers once a command has asked for them.
type openedTiers struct {
	set  *tiers.Set
	warn func(format string, args ...any)
	// told is set by a command whose own output covers the config's problems
	// and a vanished store.
	told bool
}

// tiers returns the tiers for the working folder. Their warnings are printed,
// and their stores closed, when the command ends.
func (c *call) tiers() (*tiers.Set, error) {
	if c.opened.set == nil {
		set, err := tiers.Find(".")
		if err != nil {
			return nil, err
		}
		c.opened.set, c.opened.warn = set, c.warnf
	}
	return c.opened.set, nil
}

// writingTier returns the workspace tier, or under -g the global one.
func (c *call) writingTier() (*tiers.Tier, error) {
	set, err := c.tiers()
	if err != nil {
		return nil, err
	}
	return set.Writing(c.global)
}

func (o openedTiers) close() error {
	if o.set == nil {
		return nil
	}
	warnings := o.set.Warnings()
	if o.told {
		warnings = warnings[len(o.set.Config.Problems):]
	} else if loss := o.set.Vanished(); loss != nil {
		warnings = append(warnings, loss.String())
	}
	for _, warning := range warnings {
		o.warn("%s", warning)
	}
	return o.set.Close()
}
