package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/base/base/internal/app/doctor"
)

func init() { register(doctorCommands) }

func doctorCommands() []*command {
	return []*command{{
		name: "doctor", category: upkeep, bareStore: true,
		summary: "check the stores, the config and the hooks",
		details: "Checks each tier's checksums and indexes, that no project has two open handoffs\nin one lane, and that documents exist. A fault is exit 1 and comes with its mend.\nAbsent hooks and missing documents are only warnings.",
		example: "base doctor\nbase doctor --repair",
		flags:   flags(boolFlag("repair", "keep a copy, then rebuild a damaged store and archive surplus handoffs")),
		run:     runDoctor,
	}}
}

func runDoctor(c *call) error {
	report, err := c.examine(doctor.Options{GlobalOnly: c.global, Repair: c.Bool("repair"), Now: c.now()})
	if err != nil {
		return err
	}
	if slices.ContainsFunc(report.Findings, func(f doctor.Finding) bool { return f.Status == doctor.Repaired }) {
		c.followLedger(c.opened.set)
	}
	if c.json {
		err = c.printJSON(report)
	} else {
		for _, f := range report.Findings {
			c.say("%-8s  %s: %s", f.Status, strings.TrimSpace(f.Tier+" "+f.Check), f.Message)
			if f.Mend != "" {
				c.say("%-8s  mend: %s", "", f.Mend)
			}
		}
	}
	if err == nil && !report.Healthy {
		return errors.New("doctor found a fault")
	}
	return err
}

func (c *call) examine(o doctor.Options) (doctor.Report, error) {
	if c.store != "" {
		return doctor.ExamineStore(c.ctx, c.store, o)
	}
	set, err := c.tiers()
	if err != nil {
		return doctor.Report{}, err
	}
	c.opened.told = true
	return doctor.Examine(c.ctx, set, o)
}
