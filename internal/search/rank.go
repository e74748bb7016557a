package search

import (
	"cmp"
	"math"
	"slices"
)

// An item's score is its BM25, plus that of its best passage, plus a part for
// each two words of the question that it has side by side.
const (
	saturation    = 1.2  // BM25's k1
	lengthEffect  = 0.75 // BM25's b
	passageLength = 40   // in words
	pairReach     = 3    // in words, so that "the" or "of a" may come between
	pairWeight    = 0.5
)

// closelyRead is how many of the best by BM25 have their positions read.
const closelyRead = 200

// A shelf is one segment, with the postings of a question's terms.
type shelf struct {
	*segment
	source   *source
	postings [][]posting
}

// A candidate is an item that has some of the terms.
type candidate struct {
	shelf  *shelf
	number int
	score  float64
}

func (c candidate) record() record { return c.shelf.record(c.number) }

// positions fills a list for each term.
func (c candidate) positions(lists [][]int) {
	for i, postings := range c.shelf.postings {
		lists[i] = lists[i][:0]
		if at, ok := slices.BinarySearchFunc(postings, c.number, func(p posting, number int) int { return p.number - number }); ok {
			lists[i] = postings[at].appendPositions(lists[i])
		}
	}
}

// ranking scores the items of all tiers on one scale.
type ranking struct {
	question
	shelves []*shelf
	// The rarity of each term among items, and among passages; 0 if it does not count.
	weights, passageWeights []float64
	meanLength              float64
}

func newRanking(q question, shelves []*shelf) *ranking {
	r := &ranking{question: q, shelves: shelves, weights: make([]float64, len(q.terms)), passageWeights: make([]float64, len(q.terms))}
	var items, length float64
	for _, s := range shelves {
		for number := range s.len() {
			if !s.isDead(number) {
				items, length = items+1, length+float64(s.record(number).length)
			}
		}
	}
	r.meanLength = max(1, length/max(1, items))
	for i, counts := range q.counts {
		having, uses := 0.0, 0
		for _, s := range shelves {
			having += float64(len(s.postings[i]))
			for _, p := range s.postings[i] {
				uses += p.count
			}
		}
		if counts {
			r.weights[i] = math.Log(1 + (items-having+0.5)/(having+0.5))
			r.passageWeights[i] = math.Log(1 + max(items, length/passageLength)/(float64(uses)+0.5))
		}
	}
	return r
}

// best returns at most limit of the items that their source admits, best first.
func (r *ranking) best(limit int) []candidate {
	var all []candidate
	for _, s := range r.shelves {
		all = r.appendCandidates(all, s)
	}
	slices.SortFunc(all, betterFirst)
	kept, positions := all[:0], make([][]int, len(r.terms))
	for _, c := range all {
		if len(kept) == max(limit, closelyRead) {
			break
		}
		c.positions(positions)
		if slices.ContainsFunc(r.phrases, func(phrase []int) bool { return len(phraseEnds(phrase, positions)) == 0 }) {
			continue
		}
		_, passage := r.bestPassage(positions, passageLength)
		c.score += passage + pairWeight*r.pairScore(positions)
		kept = append(kept, c)
	}
	slices.SortFunc(kept, betterFirst)
	return kept[:min(len(kept), limit)]
}

// betterFirst puts the later of equals first, and a document before its revisions.
func betterFirst(a, b candidate) int {
	if a.score != b.score {
		return cmp.Compare(b.score, a.score)
	}
	x, y := a.record(), b.record()
	return cmp.Or(cmp.Compare(y.updated, x.updated), cmp.Compare(x.kind, y.kind), cmp.Compare(y.subject, x.subject))
}

func (r *ranking) appendCandidates(all []candidate, s *shelf) []candidate {
	scores := make([]float64, s.len())
	for i, postings := range s.postings {
		for _, p := range postings {
			length := float64(s.record(p.number).length) / r.meanLength
			scores[p.number] += r.weights[i] * saturated(p.count, 1-lengthEffect+lengthEffect*length)
		}
	}
	all = slices.Grow(all, len(scores))
	for number, score := range scores {
		if score > 0 && s.source.admits(s.record(number)) {
			all = append(all, candidate{s, number, score})
		}
	}
	return all
}

func saturated(count int, length float64) float64 {
	return float64(count) * (saturation + 1) / (float64(count) + saturation*length)
}

// bestPassage finds the run of some length that scores best, and returns where its first term is.
func (r *ranking) bestPassage(positions [][]int, length int) (start int, best float64) {
	var occurrences []int // a position, then a term's index
	for i, list := range positions {
		for _, at := range list {
			occurrences = append(occurrences, at*maxTerms+i)
		}
	}
	slices.Sort(occurrences)
	var counts [maxTerms]int
	score, first := 0.0, 0
	change := func(occurrence, by int) {
		i := uint(occurrence) % maxTerms
		score += r.passageWeights[i] * (saturated(counts[i]+by, 1) - saturated(counts[i], 1))
		counts[i] += by
	}
	for _, occurrence := range occurrences {
		for change(occurrence, 1); occurrence/maxTerms-occurrences[first]/maxTerms >= length; first++ {
			change(occurrences[first], -1)
		}
		if score > best+1e-9 {
			start, best = occurrences[first]/maxTerms, score
		}
	}
	return start, best
}

func (r *ranking) pairScore(positions [][]int) (score float64) {
	for _, pair := range r.pairs {
		count, second := 0, positions[pair[1]]
		for _, at := range positions[pair[0]] {
			if i, _ := slices.BinarySearch(second, at); i < len(second) && second[i]-at <= pairReach {
				count++
			}
		}
		score += min(r.weights[pair[0]], r.weights[pair[1]]) * saturated(count, 1)
	}
	return score
}
