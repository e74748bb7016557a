package storage

import (
	"bytes"
	"cmp"
	"container/heap"
	"iter"
	"slices"

	"github.com/base/base/graph/rdf"
)

// subjectsPerRun bounds how many subjects' text is in memory at once.
const subjectsPerRun = 1 << 16

// Sorted yields every quad in the byte order of its N-Quads line. It holds
// eight bytes for each subject, and the quads of one subject at a time.
func (tx *Tx) Sorted() iter.Seq2[rdf.Quad, error] {
	return func(yield func(rdf.Quad, error) bool) {
		var group lineSorter
		cursor, writes := tx.Cursor(SPOG), tx.writes
		for id := range tx.subjectsByText() {
			if !tx.unwrittenSince(writes) {
				break
			}
			subject := tx.Term(id)
			group.reset()
			for cursor.Seek(Key{id}, 1); cursor.Next(); {
				key := cursor.Key()
				group.add(tx.Quad(Key{0, key[1], key[2], key[3]}))
			}
			if tx.Err() != nil {
				break
			}
			for _, line := range group.sorted() {
				quad := group.quads[line.quad]
				if quad.Subject = subject; !yield(quad, nil) {
					return
				}
			}
		}
		if err := tx.Err(); err != nil {
			yield(rdf.Quad{}, err)
		}
	}
}

// lineSorter orders quads by their text.
type lineSorter struct {
	quads []rdf.Quad
	lines []line
	text  []byte
}

type line struct{ quad, start, end int }

func (s *lineSorter) reset() { s.quads, s.lines, s.text = s.quads[:0], s.lines[:0], s.text[:0] }

func (s *lineSorter) add(quad rdf.Quad) {
	start := len(s.text)
	s.text = quad.Append(s.text)
	s.lines = append(s.lines, line{quad: len(s.quads), start: start, end: len(s.text)})
	s.quads = append(s.quads, quad)
}

func (s *lineSorter) sorted() []line {
	slices.SortFunc(s.lines, func(a, b line) int { return bytes.Compare(s.text[a.start:a.end], s.text[b.start:b.end]) })
	return s.lines
}

// subjectsByText sorts the subjects in runs, keeps only their ids, and merges.
func (tx *Tx) subjectsByText() iter.Seq[ID] {
	return func(yield func(ID) bool) {
		runs := tx.subjectRuns()
		heap.Init(&runs)
		for len(runs) > 0 && yield(runs[0].ids[0]) {
			if next := &runs[0]; len(next.ids) > 1 {
				next.ids = next.ids[1:]
				next.text = tx.Term(next.ids[0]).String()
				heap.Fix(&runs, 0)
			} else {
				heap.Pop(&runs)
			}
		}
	}
}

func (tx *Tx) subjectRuns() (runs subjectHeap) {
	type subject struct {
		id   ID
		text string
	}
	var pending []subject
	finishRun := func() {
		slices.SortFunc(pending, func(a, b subject) int { return cmp.Compare(a.text, b.text) })
		run := subjectRun{ids: make([]ID, len(pending)), text: pending[0].text}
		for i, s := range pending {
			run.ids[i] = s.id
		}
		runs, pending = append(runs, run), pending[:0]
	}
	cursor := tx.Cursor(SPOG)
	for cursor.Seek(Key{}, 0); cursor.Next(); cursor.SeekFrom(Key{cursor.At(0) + 1}, 0) {
		pending = append(pending, subject{id: cursor.At(0), text: tx.Term(cursor.At(0)).String()})
		if len(pending) == subjectsPerRun {
			finishRun()
		}
	}
	if len(pending) > 0 {
		finishRun()
	}
	return runs
}

// subjectRun is a sorted run of subjects, with the text of the first.
type subjectRun struct {
	ids  []ID
	text string
}

type subjectHeap []subjectRun

func (h *subjectHeap) Len() int           { return len(*h) }
func (h *subjectHeap) Less(i, j int) bool { return (*h)[i].text < (*h)[j].text }
func (h *subjectHeap) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *subjectHeap) Push(run any)       { *h = append(*h, run.(subjectRun)) }

func (h *subjectHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
