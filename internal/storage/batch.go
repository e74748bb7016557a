package storage

import (
	"cmp"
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
	graphs []rdf.Term // to exist even with no quads
	// spoiled says why the batch takes no more: it was used up, or holds part of a document.
	spoiled error

	// Files repeat the subject and the graph from line to line.
	previous        rdf.Quad
	previousNumbers stagedQuad
}

// Len returns the number of quads added, repeats included.
func (b *Batch) Len() int { return b.count }

// Add stages a quad.
func (b *Batch) Add(quad rdf.Quad) error { return b.addGroup([]rdf.Quad{quad}) }

// AddGraph stages the name of a graph, which may stay empty.
func (b *Batch) AddGraph(name rdf.Term) error {
	if name.Kind() != rdf.KindIRI && name.Kind() != rdf.KindBlank {
		return fmt.Errorf("%.200s cannot name a graph: only an IRI or a blank node can", name)
	}
	if err := cmp.Or(b.spoiled, lex.CheckTerm(name)); err != nil {
		return err
	}
	b.graphs = append(b.graphs, name)
	return nil
}

// quadsPerGroup is how many quads have their terms looked up together.
const quadsPerGroup = preloadGroup / 4

func (b *Batch) addGroup(quads []rdf.Quad) error {
	if b.spoiled != nil {
		return b.spoiled
	}
	if max(b.count, b.terms.len())+preloadGroup >= maxBatchTerms {
		return fmt.Errorf("one load takes at most %d quads or terms: split it", maxBatchTerms)
	}
	if b.terms.len() == 0 {
		b.terms.add(rdf.Term{}, hashTerm(rdf.Term{})) // number 0, as previous starts out
	}
	var hashes [preloadGroup]uint32
	var differs [quadsPerGroup][4]bool
	count, before := 0, termsOf(&b.previous)
	for i := range quads {
		terms := termsOf(&quads[i])
		for column, term := range terms {
			if differs[i][column] = *term != *before[column]; differs[i][column] {
				hashes[count] = hashTerm(*term)
				count++
			}
		}
		before = terms
	}
	if len(quads) > 1 {
		b.terms.preload(hashes[:count])
	}
	count = 0
	for i := range quads {
		if err := CheckQuad(quads[i]); err != nil {
			return err
		}
		staged := b.previousNumbers
		for column, term := range termsOf(&quads[i]) {
			if differs[i][column] {
				var err error
				if staged[column], err = b.number(*term, hashes[count]); err != nil {
					return err
				}
				count++
			}
		}
		b.previous, b.previousNumbers = quads[i], staged
		b.push(staged)
	}
	return nil
}

func termsOf(q *rdf.Quad) [4]*rdf.Term {
	return [4]*rdf.Term{&q.Subject, &q.Predicate, &q.Object, &q.Graph}
}

func (b *Batch) number(term rdf.Term, hash uint32) (uint32, error) {
	number, found := b.terms.find(term, hash)
	if !found {
		if err := lex.CheckTerm(term); err != nil {
			return 0, err
		}
		number = b.terms.add(term, hash)
	}
	return uint32(number), nil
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
	rename := func(blank rdf.Term) rdf.Term {
		hash := hashTerm(blank)
		number, found := labels.find(blank, hash)
		if !found {
			number, fresh = labels.add(blank, hash), append(fresh, NewBlank())
		}
		return fresh[number]
	}
	err := b.addAll(ctx, func(yield func(rdf.Quad, error) bool) {
		for quad, err := range quads {
			for _, term := range [...]*rdf.Term{&quad.Subject, &quad.Object, &quad.Graph} {
				if kind := term.Kind(); kind == rdf.KindBlank || kind == rdf.KindTriple {
					*term = term.MapBlanks(rename)
				}
			}
			if !yield(quad, err) {
				return
			}
		}
	})
	if err != nil && b.spoiled == nil {
		b.spoiled = fmt.Errorf("the batch holds part of a document that failed: %w", err)
	}
	return err
}

// addAll stages quads as they are, blank node labels included.
func (b *Batch) addAll(ctx context.Context, quads iter.Seq2[rdf.Quad, error]) error {
	group := make([]rdf.Quad, 0, quadsPerGroup)
	for quad, err := range quads {
		if err != nil {
			return err
		}
		if group = append(group, quad); len(group) == quadsPerGroup {
			if err := cmp.Or(context.Cause(ctx), b.addGroup(group)); err != nil {
				return err
			}
			group = group[:0]
		}
	}
	return cmp.Or(context.Cause(ctx), b.addGroup(group))
}
