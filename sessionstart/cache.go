package sessionstart

import (
	"context"
	"crypto/sha256"
	"fmt"
	"os"
	"slices"
	"sync"

	"github.com/base/base/graph"
)

const cacheFile = "session-start"

// cache keeps query results from one session to the next, so that a store
// that has not changed is not opened. Nothing in it depends on the time.
type cache struct {
	folder cacheFolder
	build  []byte // tells this binary from others, whose rows may differ

	mu      sync.Mutex // work that was given up may still finish
	before  map[string]table
	used    map[string]table
	changed bool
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

// rows returns what read gives on the sources, from the cache if it can. The
// question must name everything else that the answer depends on; an empty one
// is never cached.
func (c *cache) rows(ctx context.Context, sources []*source, question string, read func([]*graph.Tx) (table, error)) (table, error) {
	key := fmt.Appendf(slices.Clone(c.build), "%d %s", len(question), question)
	for _, s := range sources {
		key = append(append(key, 0), s.stamp...)
	}
	sum := sha256.Sum256(key)
	rows, found := c.before[string(sum[:])]
	if !found {
		current, err := viewAll(ctx, sources, func(txs []*graph.Tx) (err error) {
			rows, err = read(txs)
			return err
		})
		if err != nil || !current || question == "" {
			return rows, err
		}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.used[string(sum[:])], c.changed = rows, c.changed || !found
	return rows, nil
}

func (c *cache) save() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.changed {
		return nil
	}
	return c.folder.write(cacheFile, c.used)
}
