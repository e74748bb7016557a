package session

import (
	"cmp"
	"slices"
	"strings"
)

// Clues are what a command can tell of the session that runs it.
type Clues struct {
	// IDs are those that hosts put in the environment. An agent inherits those of
	// any agent that started it, and an MCP server keeps its first after a clear.
	IDs  []string
	Name string // $BASE_AGENT
	// InHost is set where a host is known to be calling, though it may give no id.
	InHost bool
}

// Identify returns the calling session, or nil. One whose hooks have not run has
// only its id, and a name made from that.
func (g Registry) Identify(c Clues) *Record {
	if len(c.IDs) == 0 && c.Name == "" && !c.InHost {
		return nil
	}
	live := g.Live()
	slices.SortStableFunc(live, func(a, b *Record) int { return b.LastSeenAt.Compare(a.LastSeenAt) })
	near := nearestHosted(live)
	hasID := func(r *Record) bool { return slices.Contains(c.IDs, r.ID) }
	hasName := func(r *Record) bool { return strings.EqualFold(r.Name, c.Name) }
	// An id that a session elsewhere has is an outer agent's, and that of an ended one is stale.
	byProcess := c.InHost && (len(c.IDs) == 0 || slices.ContainsFunc(g.All(), hasID))
	for _, try := range []struct {
		among []*Record
		fits  func(*Record) bool
		when  bool
	}{
		{near, hasID, true},
		{near, hasName, byProcess},
		{near, func(*Record) bool { return true }, byProcess},
		{live, hasID, true},
		{live, hasName, len(c.IDs) == 0},
	} {
		if i := slices.IndexFunc(try.among, try.fits); try.when && i >= 0 {
			return try.among[i]
		}
	}
	if len(c.IDs) == 0 {
		return nil
	}
	return &Record{Session: Session{ID: c.IDs[0], Name: cmp.Or(c.Name, freeName("", c.IDs[0], live))}}
}

// nearestHosted returns the sessions of the nearest process above this one that has any.
func nearestHosted(live []*Record) []*Record {
	for p := range ancestors() {
		if hosted := slices.DeleteFunc(slices.Clone(live), func(r *Record) bool { return r.Process != p.Process }); len(hosted) > 0 {
			return hosted
		}
	}
	return nil
}
