package sessionstart

import (
	"github.com/base/base/internal/document"
	"github.com/base/base/internal/files"
	"github.com/base/base/internal/handoff"
	"github.com/base/base/internal/textfile"
	"github.com/base/base/internal/tiers"
)

const (
	maxStepDocuments = 50
	maxStepDocument  = 64 << 10
)

// fillNextSteps reads the first next step of the newest handoffs that have
// none in the graph, as adopted ones do not. The graph may be a stranger's, so
// only documents inside the tier are read. One that cannot be read has no step.
func fillNextSteps(items []handoff.Item, tier *tiers.Tier) {
	tried := 0
	for i, it := range items {
		if it.Kind != handoff.Handoff || it.NextStep != "" || it.Deferred {
			continue
		}
		if tried++; tried > maxStepDocuments {
			return
		}
		if isLocal(it.Doc) && !it.DocMissing() {
			items[i].NextStep, _ = firstStep(it.Doc, tier)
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
