package session

import (
	"slices"
	"time"
)

const (
	justNow  = 10 * time.Minute // how long an edit can collide with another
	maxEdits = 100
)

// Edit is a file that a session has changed.
type Edit struct {
	Path string
	At   time.Time
}

// Collision is another live session's recent edit of the same file.
type Collision struct {
	Edit
	With string // its name
}

// Edited notes a session's edits, and calls tell with the collisions that it has
// not been told of. Those count as told only if that succeeds.
func (g Registry) Edited(id string, paths []string, tell func([]Collision) error) error {
	return g.Change(id, func(me *Record) error {
		now := g.now()
		var found []Collision
		for _, other := range g.Live() {
			for _, e := range other.Edits {
				key := other.ID + " " + e.Path
				if other.ID != id && other.Checkout == me.Checkout && now.Sub(e.At) < justNow && slices.Contains(paths, e.Path) && !slices.Contains(me.Warned, key) {
					found, me.Warned = append(found, Collision{e, other.Name}), append(me.Warned, key)
				}
			}
		}
		me.Edits = slices.DeleteFunc(me.Edits, func(e Edit) bool { return slices.Contains(paths, e.Path) })
		for _, path := range paths {
			me.Edits = append(me.Edits, Edit{path, now})
		}
		me.Edits, me.Warned = me.Edits[max(0, len(me.Edits)-maxEdits):], me.Warned[max(0, len(me.Warned)-maxEdits):]
		return tell(found)
	})
}
