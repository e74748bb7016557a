package handoff

import (
	"context"
	"errors"
	"slices"

	"github.com/base/base/internal/node"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/query"
)

// Retract withdraws the ruling that is text, or else the only one that contains
// it. Its node stays, so that the documents which list it cannot bring it back.
func (s Service) Retract(ctx context.Context, text string) (retracted Ruling, err error) {
	if fold(text) == "" {
		return Ruling{}, errors.New("give some of the ruling's words")
	}
	tier, err := s.Tiers.Writing(s.Global)
	if err != nil {
		return Ruling{}, err
	}
	err = s.write(ctx, tier, func(t transaction) error {
		all, err := t.rulings(ctx, "rulings.rq", nil)
		if err != nil {
			return err
		}
		if retracted, err = pickRuling(holding(all), text, tier.Name()); err != nil {
			return err
		}
		return t.update(ctx, "retract.ru", retracted.iri, query.Bindings{"retractedAt": node.Time(t.now)})
	})
	return retracted, err
}

func pickRuling(rulings []Ruling, text, tier string) (Ruling, error) {
	folded := fold(text)
	if i := slices.IndexFunc(rulings, func(r Ruling) bool { return fold(r.Text) == folded }); i >= 0 {
		return rulings[i], nil
	}
	if rulings = containing(rulings, text); len(rulings) == 1 {
		return rulings[0], nil
	}
	return Ruling{}, node.UnclearRuling.Errorf(node.Ref{Name: text}, "%s is in %s of the %s tier, and must name one", plain.Quote(text), plain.Count(len(rulings), "ruling"), tier)
}

// holding drops the retracted rulings.
func holding(rulings []Ruling) []Ruling {
	return slices.DeleteFunc(rulings, func(r Ruling) bool { return r.retracted })
}

// unretracted drops, from rulings that were read in a document, those that the
// tier has retracted since.
func (t transaction) unretracted(ctx context.Context, rulings []Ruling) ([]Ruling, error) {
	if len(rulings) == 0 {
		return nil, nil
	}
	retracted, err := t.rulings(ctx, "retracted.rq", nil)
	return without(rulings, retracted), err
}
