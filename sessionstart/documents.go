package sessionstart

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/base/base/internal/node/handoff"
	"github.com/base/base/internal/node/handoff/document"
	"github.com/base/base/internal/tiers"
)

const maxDocuments = 50 // that one tier's handoffs may have read

// documentFile is what a file says, where it differs from the stored text.
type documentFile struct{ Step, Title, Digest string }

// compareDocuments finds the handoffs whose files differ from what was
// registered, or have no stored copy, as adopted ones do not, and reads their
// next steps. A file is read again only when it has changed.
func (c *composer) compareDocuments(loops []*loop, tier *tiers.Tier) {
	tried := 0
	for _, l := range loops {
		if l.kind != &handoffKind || l.Received || !isLocal(l.Doc) {
			continue
		}
		if tried++; tried > maxDocuments {
			return
		}
		info, err := os.Stat(l.Doc)
		if err != nil {
			continue
		}
		file := c.brief.cache.fromFile(fmt.Sprint("document ", tier.Name(), l.Digest, l.Doc), info, func() *documentFile {
			// A graph.nq may be a stranger's, and name any file.
			if (l.Digest == "" || tier.HasOriginal()) && !handoff.IsInside(c.set, l.Doc) {
				return nil
			}
			text, err := l.ReadFile(c.set)
			if err != nil || digestOf(text) == l.Digest {
				return nil
			}
			doc := document.Parse(text)
			return &documentFile{excerpt(doc.FirstStep(), stepChars), excerpt(doc.Title(), titleChars), digestOf(text)}
		})
		ownsFile := func(other *loop) bool {
			return other.Doc == l.Doc && other.Digest == file.Digest && other.CreatedAt.After(l.CreatedAt)
		}
		if file != nil && l.Digest == "" {
			l.NextStep, l.Title = cmp.Or(l.NextStep, file.Step), file.Title
		} else if file != nil && !slices.ContainsFunc(loops, ownsFile) { // or its step would be another handoff's
			l.changed, l.fileStep = true, file.Step
		}
	}
}

// digestOf is the same for two texts that [handoff.SameText] takes for one, and "" for none.
func digestOf(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	return strconv.FormatUint(xxhash.Sum64String(text), 16)
}
