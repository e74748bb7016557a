package sessionstart

import (
	"slices"

	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/tiers"
)

const (
	deliveriesFile = "delivered"
	maxDeliveries  = 1000 // past it the oldest sessions are forgotten
	maxSessionID   = 200
)

// deliveries is the hash that each signal had when it was last shown whole.
type deliveries struct {
	folder  cacheFolder
	off     bool
	session string     // "" when all sessions share one record
	rows    []delivery // oldest first
	changed bool
}

type delivery struct{ Session, Signal, Hash string }

func openDeliveries(folder cacheFolder, mode tiers.Dedup, o Options) *deliveries {
	d := &deliveries{folder: folder, off: mode == tiers.DedupOff}
	if mode == tiers.DedupSession {
		d.session, d.off = plain.Clip(o.SessionID, maxSessionID), o.SessionID == ""
	}
	if !d.off {
		d.rows = load[[]delivery](folder, deliveriesFile)
	}
	if o.Source == "clear" || o.Source == "compact" { // the model has lost what it was told
		d.forget(func(row delivery) bool { return row.Session == d.session })
	}
	return d
}

func (d *deliveries) has(signal, hash string) bool {
	return slices.Contains(d.rows, delivery{d.session, signal, hash})
}

// record notes a signal's hash, or with "" that the session lacks some of it.
func (d *deliveries) record(signal, hash string) {
	d.forget(func(row delivery) bool { return row.Session == d.session && row.Signal == signal })
	if hash != "" && !d.off {
		d.rows, d.changed = append(d.rows, delivery{d.session, signal, hash}), true
	}
}

func (d *deliveries) forget(match func(row delivery) bool) {
	before := len(d.rows)
	d.rows = slices.DeleteFunc(d.rows, match)
	d.changed = d.changed || len(d.rows) < before
}

func (d *deliveries) save() error {
	if !d.changed {
		return nil
	}
	return save(d.folder, deliveriesFile, d.rows[max(0, len(d.rows)-maxDeliveries):])
}
