package session

import (
	"errors"
	"os"
	"strings"
)

// A flag is an empty file which says that the store may hold a message for some
// addressee, so that a hook with nothing to deliver need not open the store.
// Flags come down only under the store's write lock, and go up before the commit.
// A kill can thus leave one too many, but never one too few.
const flagSuffix = ".mail"

// LaneKey is the addressee of a message that waits in a lane. A session's is its id.
func LaneKey(lane string) string { return "lane " + strings.ToLower(lane) }

// Flag raises an addressee's flag.
func (g Registry) Flag(key string) error { return g.cache.Write(fileName(key)+flagSuffix, nil) }

// Flagged reports whether a message may be waiting for a session.
func (g Registry) Flagged(r *Record) bool {
	_, err := os.Lstat(g.cache.Path(fileName(r.ID) + flagSuffix))
	return err == nil
}

// SetFlags leaves up the flags of these addressees. It lowers that of the reader,
// which has just looked, and any other but a live session's, which has yet to.
func (g Registry) SetFlags(keys []string, reader *Record) (err error) {
	up := map[string]bool{}
	for _, r := range g.Live() {
		up[fileName(r.ID)+flagSuffix] = r.ID != reader.ID
	}
	for _, key := range keys {
		up[fileName(key)+flagSuffix], err = true, errors.Join(err, g.Flag(key))
	}
	for _, name := range g.flags() {
		if !up[name] {
			err = errors.Join(err, os.Remove(g.cache.Path(name)))
		}
	}
	return err
}

func (g Registry) flags() (names []string) {
	entries, _ := os.ReadDir(g.cache.Path("")) // with no folder there are none
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), flagSuffix) {
			names = append(names, entry.Name())
		}
	}
	return names
}
