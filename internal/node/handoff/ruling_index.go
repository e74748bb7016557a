package handoff

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/node"
	"github.com/base/base/query"
)

// rulingIndex adds rulings to a tier, each once, numbered in the order they come.
type rulingIndex struct {
	transaction
	has   map[rdf.Term]Ruling
	last  int
	added int
}

func (t transaction) indexRulings(ctx context.Context) (*rulingIndex, error) {
	rulings, err := t.rulings(ctx, "rulings.rq", nil)
	b := &rulingIndex{transaction: t, has: make(map[rdf.Term]Ruling, len(rulings))}
	for _, ruling := range rulings {
		b.has[rulingIRI(ruling.Text)] = ruling
		b.last = max(b.last, ruling.sequence)
	}
	return b, err
}

// add has a handoff book rulings. The source is for those that name none.
func (b *rulingIndex) add(ctx context.Context, handoff rdf.Term, source string, rulings []Ruling) error {
	for _, ruling := range rulings {
		ruling.Source = cmp.Or(ruling.Source, source)
		iri, err := b.enter(ctx, ruling)
		if err != nil {
			return err
		}
		if err := b.update(ctx, "link.ru", handoff, query.Bindings{"ruling": iri}); err != nil {
			return err
		}
	}
	return nil
}

// reinstate has rulings hold again, if they were retracted.
func (b *rulingIndex) reinstate(ctx context.Context, rulings []Ruling) error {
	for _, ruling := range rulings {
		if iri := rulingIRI(ruling.Text); b.has[iri].retracted {
			if err := b.update(ctx, "retract.ru", iri, query.Bindings{}); err != nil {
				return err
			}
		}
	}
	return nil
}

// enter makes a ruling's node, unless there is one.
func (b *rulingIndex) enter(ctx context.Context, ruling Ruling) (rdf.Term, error) {
	iri := rulingIRI(ruling.Text)
	if _, has := b.has[iri]; has {
		return iri, nil
	}
	b.has[iri] = ruling
	b.last++
	b.added++
	bindings := query.Bindings{
		"text": rdf.String(ruling.Text), "sequence": rdf.Integer(int64(b.last)),
		"source": node.Optional(ruling.Source), "created": node.Time(cmp.Or(ruling.Booked, b.now)),
	}
	if ruling.FromRepository {
		bindings["origin"] = rdf.String("repository")
	}
	return iri, b.update(ctx, "ruling.ru", iri, bindings)
}

func rulingIRI(text string) rdf.Term {
	return node.IRI("ruling", digest(fold(text)))
}

// digest names a node by its content.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}
