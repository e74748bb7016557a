package app

import (
	"fmt"
	"slices"

	"github.com/base/base/internal/text/plain"
)

// maxText bounds one text of a note, a reminder, a task and their like. Every
// session start may have to read them all. A longer one belongs in a document.
const maxText = 64 << 10

// storable makes texts fit to keep: it refuses one that is too long, and takes
// the secrets out of the rest. A nil is passed over.
func (a *App) storable(texts ...*string) error {
	texts = slices.DeleteFunc(texts, func(text *string) bool { return text == nil })
	for _, text := range texts {
		if len(*text) > maxText {
			return plain.WithHint(fmt.Errorf("a text of %d bytes is over the limit of %d KiB; nothing was written", len(*text), maxText>>10),
				"keep it as a document: base fork create --slug NAME --text @FILE")
		}
	}
	a.scope().Redact(texts...)
	return nil
}

// each returns the places of the texts in some lists.
func each(lists ...[]string) (places []*string) {
	for _, list := range lists {
		for i := range list {
			places = append(places, &list[i])
		}
	}
	return places
}
