package syntax

import (
	"strconv"
	"strings"

	"github.com/base/base/graph/rdf"
)

// blankNodes labels the blank nodes of a document that may also leave some
// unlabelled. Written labels are kept unless they could clash or are not valid.
type blankNodes struct{ count int }

const madeUpLabel = "anon"

func (b *blankNodes) fresh() rdf.Term {
	b.count++
	return rdf.Blank(madeUpLabel + strconv.Itoa(b.count))
}

func (b *blankNodes) labelled(label string) rdf.Term {
	if strings.HasPrefix(label, madeUpLabel) || strings.HasSuffix(label, ".") {
		label = madeUpLabel + "_" + label + "_"
	}
	return rdf.Blank(label)
}

// listBuilder emits the triples of an RDF collection as its items arrive.
type listBuilder struct {
	blanks     *blankNodes
	emit       func(subject, predicate, object rdf.Term)
	head, last rdf.Term
}

func (l *listBuilder) add(item rdf.Term) {
	l.link(l.blanks.fresh())
	l.emit(l.last, rdf.IRI(rdf.RDFFirst), item)
}

// finish ends the list and returns its head.
func (l *listBuilder) finish() rdf.Term {
	l.link(rdf.IRI(rdf.RDFNil))
	return l.head
}

func (l *listBuilder) link(cell rdf.Term) {
	if l.head.IsZero() {
		l.head = cell
	} else {
		l.emit(l.last, rdf.IRI(rdf.RDFRest), cell)
	}
	l.last = cell
}
