package graph

import (
	"context"
	"iter"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/storage"
)

// Batch holds quads in memory, compactly, for [Tx.AddBatch] or [Store.Replace].
// Fill it before the update, so that no other writer waits for the input. The
// zero value is empty; do not copy one that is in use.
type Batch storage.Batch

// Read adds the quads of one document. Its blank nodes get fresh labels, so they
// stay apart from those of every other document. After an error the batch is of
// no more use, so that part of a document is never stored.
func (b *Batch) Read(ctx context.Context, quads iter.Seq2[rdf.Quad, error]) error {
	return (*storage.Batch)(b).Read(ctx, quads)
}

// Add adds one quad as it is, blank node labels included. [Tx.Add] says which
// quads are allowed.
func (b *Batch) Add(quad rdf.Quad) error { return (*storage.Batch)(b).Add(quad) }

// AddGraph adds a named graph, which exists from then on even with no quads.
func (b *Batch) AddGraph(name rdf.Term) error { return (*storage.Batch)(b).AddGraph(name) }

// Len returns the number of quads added, repeats included.
func (b *Batch) Len() int { return (*storage.Batch)(b).Len() }
