package sessionstart

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/base/base/graph"
)

const cacheFile = "session-start"

// cache keeps answers from one session to the next. A store that has not
// changed is not opened, and one that has is asked again only what the change
// could affect. Nothing in it depends on the time.
type cache struct {
	folder cacheFolder
	build  []byte // tells this binary from others, whose rows may differ

	mu      sync.Mutex       // work that was given up may still finish
	before  map[string]table // an answer's rows, after one of its stamp and fingerprint
	used    map[string]table
	changed bool
}

// question is something to read from the tiers.
type question struct {
	// key names all that the answer depends on besides the graph. With none it is never cached.
	key string
	// classes, if there are any, promises that read looks only at their nodes, in one tier.
	classes []string
	read    func([]*graph.Tx) (table, error)
}

func openCache(folder cacheFolder) *cache {
	c := &cache{folder: folder, before: folder.read(cacheFile), used: map[string]table{}}
	if self, err := os.Executable(); err == nil {
		if info, err := os.Stat(self); err == nil {
			c.build = appendFileStamp(nil, info)
		}
	}
	return c
}

// rows answers a question on the sources, from the cache if it can.
func (c *cache) rows(ctx context.Context, sources []*source, q question) (table, error) {
	name, stamp := c.identify(sources, q.key)
	var marks []string
	var rows table
	if kept := c.before[name]; len(kept) > 0 {
		marks, rows = kept[0], kept[1:]
	}
	stale, nodes := cell(marks, 0) != stamp, cell(marks, 1)
	if stale {
		current, err := viewAll(ctx, sources, func(txs []*graph.Tx) (err error) {
			rows, nodes, err = q.refresh(sources[0], txs, rows, nodes)
			return err
		})
		if err != nil || !current || q.key == "" {
			return rows, err
		}
	}
	c.keep(name, append(table{{stamp, nodes}}, rows...), stale)
	return rows, nil
}

// fromFile returns what read finds in a file, from the cache while info is as it was.
func (c *cache) fromFile(key string, info fs.FileInfo, read func() []string) []string {
	name, _ := c.identify(nil, key+string(appendFileStamp(nil, info)))
	kept := c.before[name]
	stale := len(kept) == 0
	if stale {
		kept = table{read()}
	}
	c.keep(name, kept, stale)
	return kept[0]
}

func (c *cache) keep(name string, answer table, isNew bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used[name], c.changed = answer, c.changed || isNew
}

// identify returns an answer's name in the cache, and the state of its stores.
func (c *cache) identify(sources []*source, key string) (name, stamp string) {
	names, stamps := fmt.Appendf(slices.Clone(c.build), "%d %s", len(key), key), []byte{}
	for _, s := range sources {
		names, stamps = append(append(names, 0), s.Name()...), append(append(stamps, 0), s.stamp...)
	}
	digest := func(data []byte) string { sum := sha256.Sum256(data); return string(sum[:]) }
	return digest(names), digest(stamps)
}

// refresh returns the answer and its nodes' fingerprint, given the last ones.
func (q question) refresh(from *source, txs []*graph.Tx, last table, lastNodes string) (rows table, nodes string, err error) {
	if len(q.classes) > 0 {
		if nodes, err = from.fingerprint(txs[0], q.classes); err != nil || nodes == "" {
			return nil, "", err
		}
		if nodes == lastNodes {
			return last, nodes, nil
		}
	}
	rows, err = q.read(txs)
	return rows, nodes, err
}

func (c *cache) save() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.changed {
		return nil
	}
	return c.folder.write(cacheFile, c.used)
}
