// Package session knows who is at work in a workspace, with no daemon: each
// session's hooks keep one small file in the tier's cache. Losing those costs
// little, since the next hook writes its file again. Start with [In].
package session

import (
	"hash/crc32"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/base/base/internal/text/plain"
)

// idleLimit is how long a session that runs no hook counts as live. It decides
// only where its process cannot be seen, or outlives it, as an editor's does.
const idleLimit = 12 * time.Hour

// Session is one conversation of a coding agent.
type Session struct {
	Name       string    `json:"name"`
	ID         string    `json:"id"`
	Host       string    `json:"host"`
	Project    string    `json:"project"`
	Lane       string    `json:"lane"`
	Branch     string    `json:"branch"`
	StartedAt  time.Time `json:"startedAt"`
	LastSeenAt time.Time `json:"lastSeenAt"`
}

// Record is all that is kept of a session.
type Record struct {
	Session
	Checkout string
	Head     string // when it started
	Process  Process

	PromptedAt time.Time // by its user
	EndedAt    time.Time
	Ending     string // the host's reason, or Died

	// Untold is set while the host has dropped what the session was to be told at its start.
	Untold bool
	// Replies is the length of the exchange of messages that it is in, since its user last spoke.
	Replies int

	Edits  []Edit
	Warned []string // of other sessions' edits, each as its id and the path

	saved string // the ending that its file has
}

// Died is the ending of a session that never said that it had ended.
const Died = "died"

// Live reports whether the session is at work, as of when the record was read.
func (r *Record) Live() bool { return r.Ending == "" }

// notice marks a session that has gone without a word.
func (r *Record) notice(now time.Time) {
	if r.saved = r.Ending; r.Live() && (now.Sub(r.LastSeenAt) > idleLimit || r.Process.isGone()) {
		r.EndedAt, r.Ending = r.LastSeenAt, Died
	}
}

// WorkedSince reports whether the session did more after t than finish its turn.
func (r *Record) WorkedSince(t time.Time) bool {
	const finishing = 10 * time.Minute
	return r.StartedAt.After(t) || r.PromptedAt.After(t) || r.LastSeenAt.Sub(t) > finishing ||
		slices.ContainsFunc(r.Edits, func(e Edit) bool { return e.At.After(t) })
}

// Fate says what became of the session, and when.
func (r *Record) Fate(now time.Time) string {
	switch r.Ending {
	case "":
		return "is still at work, last seen " + plain.Age(r.LastSeenAt, now) + " ago"
	case Died:
		return "was killed or crashed, last seen " + plain.Age(r.LastSeenAt, now) + " ago"
	case "clear":
		return "was cleared " + plain.Age(r.EndedAt, now) + " ago"
	}
	return "ended " + plain.Age(r.EndedAt, now) + " ago (" + r.Ending + ")"
}

const shortNames = `alder aspen basil beech birch briar cedar clove coral crane delta dune eagle ember fern finch flint fox gale hazel
	heron holly iris ivy jade kite lark laurel lotus lynx maple marsh moss oak olive onyx opal otter pearl pine
	quail raven reed ridge robin rowan sage slate spruce swift tern thyme tide vale willow wren yew zinc`

// freeName returns a name that none of the others has, from the one that is
// wanted, or else from the id, so that a session which is met again keeps its own.
func freeName(wanted, id string, others []*Record) string {
	isFree := func(name string) bool {
		return !strings.EqualFold(name, All) && !slices.ContainsFunc(others, func(r *Record) bool {
			return strings.EqualFold(r.Name, name) && (r.Live() || wanted == "")
		})
	}
	if wanted == "" {
		names := strings.Fields(shortNames)
		first := int(crc32.ChecksumIEEE([]byte(id)) % uint32(len(names)))
		for _, name := range slices.Concat(names[first:], names[:first]) {
			if isFree(name) {
				return name
			}
		}
		wanted = names[first]
	}
	name := wanted
	for n := 2; !isFree(name); n++ {
		name = wanted + "-" + strconv.Itoa(n)
	}
	return name
}

// All is the address of every live session, and so nobody's name.
const All = "all"
