package safety

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/tiers/backup"
	"github.com/base/base/internal/tiers/item"
	"github.com/base/base/internal/tiers/ops"
)

// The items are in one file that only grows, until it is worth writing anew. An
// entry is a node as N-Quads, then a comment with a checksum and the node's IRI.
// The last entry for an IRI counts, and one with no quads removes it.
const (
	logFile     = "items.nq"
	loopsFolder = "loops" // in its place 0.1.0 kept a backup file for each open loop
)

func appendEntry(log []byte, node ops.Node) []byte {
	start := len(log)
	for _, quad := range node.Quads {
		log = append(quad.Append(log), '\n')
	}
	return append(log, trailer(log[start:], node.IRI.String())...)
}

func trailer(quads []byte, iri string) string {
	return fmt.Sprintf("# %016x %s\n", xxhash.Sum64(quads)^xxhash.Sum64String(iri), iri)
}

// Items reads the copy. With an error, which says what is damaged, it still returns the rest.
func (c Copy) Items(ctx context.Context) ([]ops.Node, error) {
	path := filepath.Join(c.Dir, logFile)
	log, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return c.openLoops(ctx)
	}
	entries, start, end := make(map[string][]byte), 0, 0
	for line := range bytes.Lines(log) {
		quads := log[start:end]
		if end += len(line); line[0] != '#' {
			continue
		}
		fields := strings.Fields(string(line))
		if iri := fields[len(fields)-1]; string(line) == trailer(quads, iri) {
			entries[iri] = quads
		} else {
			err = fmt.Errorf("%s is damaged at byte %d", path, start)
		}
		start = end
	}
	if int64(start) < c.mark().size {
		err = fmt.Errorf("%s is cut short", path)
	}
	nodes, fault := item.Parse(slices.SortedFunc(maps.Values(entries), bytes.Compare), rdf.Term{})
	return slices.DeleteFunc(nodes, func(n ops.Node) bool { return len(n.Quads) == 0 }), cmp.Or(err, fault)
}

// openLoops reads a copy made by 0.1.0, where a kill could leave two files for a loop.
func (c Copy) openLoops(ctx context.Context) (nodes []ops.Node, err error) {
	names := namesIn(filepath.Join(c.Dir, loopsFolder))
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return filepath.Ext(name) != ".nq" }) {
		var node ops.Node
		path := filepath.Join(c.Dir, loopsFolder, name)
		text, fault := os.ReadFile(path)
		if fault == nil {
			_, fault = backup.Read(ctx, bytes.NewReader(text), func(quad rdf.Quad) error {
				node.IRI, node.Quads = quad.Subject, append(node.Quads, quad)
				return nil
			})
		}
		if fault != nil {
			err = errors.Join(err, fmt.Errorf("%s: %w", path, fault))
		} else {
			nodes = append(nodes, node)
		}
	}
	slices.SortFunc(nodes, func(a, b ops.Node) int {
		return cmp.Or(strings.Compare(a.IRI.Value(), b.IRI.Value()), b.Latest("updatedAt").Compare(a.Latest("updatedAt")))
	})
	return slices.CompactFunc(nodes, func(a, b ops.Node) bool { return a.IRI == b.IRI }), err
}

// LoopsOnly reports whether the copy is one of 0.1.0's, which held nothing but open loops.
func (c Copy) LoopsOnly() bool { return !files.IsRegular(filepath.Join(c.Dir, logFile)) }
