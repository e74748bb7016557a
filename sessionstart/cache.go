package sessionstart

import (
	"context"
	"crypto/sha256"
	"io/fs"
	"sync"

	"github.com/base/base/graph"
	"github.com/base/base/internal/node/worklock"
)

const cacheFile = "session-start"

// cache keeps answers from one session to the next. A store that has not
// changed is not opened, and one that has is asked again only what the change
// could affect. Nothing in it depends on the time.
type cache struct {
	folder cacheFolder
	before map[string]answer

	mu      sync.Mutex // work that was given up may still finish
	used    map[string]answer
	changed bool
}

// question is something to read from the tiers.
type question struct {
	// key names all that the answer depends on besides the graph. With none it is never cached.
	key string
	// classes, if there are any, promises that read looks only at their nodes, in one tier.
	classes []string
	read    func([]*graph.Tx) (answer, error)
}

// answer has the fields that its question asks for. Do not change what they point to.
type answer struct {
	Stamp, Fingerprint string // of its stores, and of its classes' nodes

	Project string // this project's name in the tier
	Loops   []loop
	Listing listing
	Locks   []worklock.Lock
	File    *documentFile
}

func openCache(folder cacheFolder) *cache {
	return &cache{folder: folder, before: load[map[string]answer](folder, cacheFile), used: map[string]answer{}}
}

// ask answers a question on the sources, from the cache if it can.
func (c *cache) ask(ctx context.Context, sources []*source, q question) (answer, error) {
	name, stamps := q.key, ""
	for _, s := range sources {
		name, stamps = name+"\x00"+s.Name(), stamps+"\x00"+s.stamp
	}
	name, stamps = digest(name), digest(stamps)
	a := c.before[name]
	stale := a.Stamp != stamps
	if stale {
		current, err := viewAll(ctx, sources, func(txs []*graph.Tx) (err error) {
			a, err = q.refresh(sources[0], txs, a)
			return err
		})
		if a.Stamp = stamps; err != nil || !current || q.key == "" {
			return a, err
		}
	}
	c.keep(name, a, stale)
	return a, nil
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return string(sum[:])
}

// refresh returns the answer, given the last one.
func (q question) refresh(from *source, txs []*graph.Tx, last answer) (a answer, err error) {
	var fingerprint string
	if len(q.classes) > 0 {
		if fingerprint, err = from.fingerprint(txs[0], q.classes); err != nil || fingerprint == "" {
			return a, err
		} else if fingerprint == last.Fingerprint {
			return last, nil
		}
	}
	a, err = q.read(txs)
	a.Fingerprint = fingerprint
	return a, err
}

// fromFile returns what read finds in a file, from the cache while info is as it was.
func (c *cache) fromFile(key string, info fs.FileInfo, read func() *documentFile) *documentFile {
	name := digest(key + string(appendFileStamp(nil, info)))
	a, kept := c.before[name]
	if !kept {
		a.File = read()
	}
	c.keep(name, a, !kept)
	return a.File
}

func (c *cache) keep(name string, a answer, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used[name], c.changed = a, c.changed || isNew
}

func (c *cache) save() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.changed {
		return nil
	}
	return save(c.folder, cacheFile, c.used)
}
