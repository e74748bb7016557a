package cli

import "github.com/dustin/go-humanize"

func init() { register(compactCommands) }

func compactCommands() []*command {
	return []*command{{
		name: "compact", category: upkeep,
		summary: "give back the space of removed data now",
		details: "Writes do this by themselves from time to time. It acts on the workspace tier,\nor with -g on the global one.",
		example: "base compact",
		run:     compact,
	}}
}

func compact(c *call) error {
	tier, err := c.writingTier()
	if err != nil {
		return err
	}
	before, after, err := tier.Compact(c.ctx)
	if err != nil {
		return err
	}
	return c.printResult(struct {
		Tier   string `json:"tier"`
		Before int64  `json:"bytesBefore"`
		After  int64  `json:"bytesAfter"`
	}{tier.Name(), before, after}, "Compacted the %s tier: %s, now %s", tier.Name(), humanize.Bytes(uint64(before)), humanize.Bytes(uint64(after)))
}
