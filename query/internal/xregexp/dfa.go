package xregexp

import (
	"encoding/binary"
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// dfa tells whether a text matches with one table look-up a character, where
// Go's regexp steps through the pattern. Its states are made as texts reach them.
type dfa struct {
	program  *syntax.Prog
	anchored bool // a match can only start at the start of the text
	states   []dfaState
	known    map[string]int32 // by the state's key
	// The transitions. A state's number is where its row of narrow starts.
	narrow []int32
	wide   map[wideKey]int32
	size   int // about how many bytes all this holds

	visited []bool // scratch for step
}

// dfaState is a set of places in the program, and what ^ and \b need to know
// about the character before.
type dfaState struct {
	threads  []uint32
	previous rune
}

type wideKey struct {
	state int32
	next  rune
}

// Where a transition leads, if not to a state. No transition leads to state 0,
// the start of the text.
const (
	notMade int32 = -iota
	matched
	failed
	overflowed
)

const (
	// A row has a column for each ASCII character, and one for the end of the text.
	endColumn  = utf8.RuneSelf
	rowLength  = endColumn + 1
	textEdge   = -1 // as a character, in syntax.EmptyOpContext
	maxDFASize = 1 << 20
)

func newDFA(program *syntax.Prog) *dfa {
	d := &dfa{
		program: program, anchored: program.StartCond()&syntax.EmptyBeginText != 0,
		known: map[string]int32{}, wide: map[wideKey]int32{}, visited: make([]bool, len(program.Inst)),
	}
	d.number(dfaState{previous: textEdge})
	return d
}

// match gives up, with ok false, once the automaton has outgrown its limit.
func (d *dfa) match(text string) (found, ok bool) {
	state, narrow := int32(0), d.narrow
	for _, r := range text {
		next := notMade
		if r < utf8.RuneSelf {
			next = narrow[state+r]
		}
		if next <= notMade {
			if next = d.follow(state, r); next < 0 {
				return next == matched, next != overflowed
			}
			narrow = d.narrow
		}
		state = next
	}
	return d.follow(state, textEdge) == matched, true
}

// follow returns where a character leads, making the transition if need be.
func (d *dfa) follow(state int32, r rune) int32 {
	if r >= utf8.RuneSelf {
		next := d.wide[wideKey{state, r}]
		if next == notMade {
			next = d.step(state, r)
			if d.size += 32; d.size > maxDFASize {
				return overflowed
			}
			d.wide[wideKey{state, r}] = next
		}
		return next
	}
	cell := state + r
	if r == textEdge {
		cell = state + endColumn
	}
	if d.narrow[cell] == notMade {
		next := d.step(state, r)
		d.narrow[cell] = next
	}
	return d.narrow[cell]
}

// step runs each of a state's threads, and a new one, over the character r.
func (d *dfa) step(state int32, r rune) int32 {
	from := d.states[state/rowLength]
	context := syntax.EmptyOpContext(from.previous, r)
	pending := append(slices.Clone(from.threads), uint32(d.program.Start))
	var threads []uint32
	clear(d.visited)
	for len(pending) > 0 {
		place := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if d.visited[place] {
			continue
		}
		d.visited[place] = true
		switch inst := &d.program.Inst[place]; inst.Op {
		case syntax.InstMatch:
			return matched
		case syntax.InstAlt, syntax.InstAltMatch:
			pending = append(pending, inst.Out, inst.Arg)
		case syntax.InstCapture, syntax.InstNop:
			pending = append(pending, inst.Out)
		case syntax.InstEmptyWidth:
			if syntax.EmptyOp(inst.Arg)&^context == 0 {
				pending = append(pending, inst.Out)
			}
		case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
			if inst.MatchRune(r) {
				threads = append(threads, inst.Out)
			}
		case syntax.InstFail:
		}
	}
	if r == textEdge || d.anchored && len(threads) == 0 {
		return failed
	}
	slices.Sort(threads)
	return d.number(dfaState{slices.Compact(threads), representative(r)})
}

// representative returns one character for all that ^ and \b cannot tell from r.
func representative(r rune) rune {
	switch {
	case syntax.IsWordChar(r):
		return 'a'
	case r == '\n':
		return r
	}
	return ' '
}

// number returns a state's number, adding the state if it is new.
func (d *dfa) number(s dfaState) int32 {
	key := []byte{byte(s.previous)}
	for _, place := range s.threads {
		key = binary.LittleEndian.AppendUint32(key, place)
	}
	if state, ok := d.known[string(key)]; ok {
		return state
	}
	if d.size += 4*rowLength + 2*len(key); d.size > maxDFASize {
		return overflowed
	}
	state := int32(len(d.narrow))
	d.known[string(key)] = state
	d.states = append(d.states, s)
	d.narrow = append(d.narrow, make([]int32, rowLength)...)
	return state
}
