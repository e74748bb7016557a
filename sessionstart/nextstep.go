package sessionstart

import (
	"os"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/node/handoff/document"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/textfile"
	"github.com/base/base/internal/tiers"
)

const (
	maxStepDocuments = 50
	maxStepDocument  = 64 << 10
)

// fillNextSteps reads the first next step of the newest handoffs that have
// none in the graph, as adopted ones do not. The graph may be a stranger's, so
// only documents inside the tier are read. One that cannot be read has no step.
func (c *composer) fillNextSteps(loops []*loop, tier *tiers.Tier) {
	tried := 0
	for _, l := range loops {
		if l.kind != &handoffKind || l.nextStep != "" || !isLocal(l.doc) {
			continue
		}
		if tried++; tried > maxStepDocuments {
			return
		}
		if info, err := os.Stat(l.doc); err == nil {
			l.nextStep = c.brief.cache.fromFile("step "+tier.Name()+" "+l.doc, info, func() string {
				step, _ := firstStep(l.doc, tier)
				return plain.Excerpt(step, stepChars)
			})
		}
	}
}

func firstStep(doc string, tier *tiers.Tier) (string, error) {
	path, err := tier.Inside(doc)
	if err != nil {
		return "", err
	}
	data, err := files.Read(path, maxStepDocument)
	if err != nil {
		return "", err
	}
	text, err := textfile.Clean(data)
	return document.Parse(text).FirstStep(), err
}
