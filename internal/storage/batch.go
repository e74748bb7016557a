package storage

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
)

// maxBatchTerms keeps a term's number, with its tag, within 32 bits. The same
// limit on quads lets the sort count in 32 bits.
const maxBatchTerms = 1 << 30

var errBatchUsed = errors.New("the batch has already been added to a store: make a new one")

// stagedQuad is a quad as the numbers of its terms in a batch.
type stagedQuad [4]uint32

// Batch holds quads for a bulk load, at 16 bytes each plus their distinct terms.
// It needs no store, so filling it keeps no writer waiting. The zero value is empty.
type Batch struct {
	terms  termSet
	chunks [][]stagedQuad
	count  int
	used   bool

	// Files repeat the subject and the graph from line to line.
	previous        [4]rdf.Term
	previousNumbers stagedQuad
}

// Len returns the number of quads added, repeats included.
func (b *Batch) Len() int { return b.count }

// Add stages a quad.
func (b *Batch) Add(quad rdf.Quad) error {
	if b.used {
		return errBatchUsed
	}
	if err := CheckQuad(quad); err != nil {
		return err
	}
	if max(b.count, b.terms.count+4) >= maxBatchTerms {
		return fmt.Errorf("one load takes at most %d quads or terms: split it", maxBatchTerms)
	}
	if b.terms.count == 0 {
		b.terms.add(rdf.Term{}, hashTerm(rdf.Term{})) // number 0, as previous starts out
	}
	for i, term := range [...]*rdf.Term{&quad.Subject, &quad.Predicate, &quad.Object, &quad.Graph} {
		if *term == b.previous[i] {
			continue
		}
		hash := hashTerm(*term)
		number, found := b.terms.find(*term, hash)
		if !found {
			if err := lex.CheckTerm(*term); err != nil {
				return err
			}
			number = b.terms.add(*term, hash)
		}
		b.previous[i], b.previousNumbers[i] = *term, uint32(number)
	}
	b.push(b.previousNumbers)
	return nil
}

func (b *Batch) push(quad stagedQuad) {
	const maxChunk = 1 << 16
	if n := len(b.chunks); n == 0 || len(b.chunks[n-1]) == cap(b.chunks[n-1]) {
		b.chunks = append(b.chunks, make([]stagedQuad, 0, min(b.count+64, maxChunk)))
	}
	last := &b.chunks[len(b.chunks)-1]
	*last = append(*last, quad)
	b.count++
}

// Read stages the quads of one document, giving its blank nodes fresh labels.
func (b *Batch) Read(ctx context.Context, quads iter.Seq2[rdf.Quad, error]) error {
	var labels termSet
	var fresh []rdf.Term
	rename := func(term *rdf.Term) {
		if term.Kind() != rdf.KindBlank {
			return
		}
		hash := hashTerm(*term)
		number, found := labels.find(*term, hash)
		if !found {
			number, fresh = labels.add(*term, hash), append(fresh, NewBlank())
		}
		*term = fresh[number]
	}
	for quad, err := range quads {
		if err != nil {
			return err
		}
		if err := pollContext(ctx, b.count); err != nil {
			return err
		}
		rename(&quad.Subject)
		rename(&quad.Object)
		rename(&quad.Graph)
		if err := b.Add(quad); err != nil {
			return err
		}
	}
	return nil
}

// pollContext returns the reason that ctx ended, looking once in 1,024 steps.
func pollContext(ctx context.Context, step int) error {
	if step%1024 != 0 || ctx.Err() == nil {
		return nil
	}
	return context.Cause(ctx)
}
