package document

import (
	"regexp"
	"strings"
	"sync"
)

var inlineNumber = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([.;:])\s+\d{1,2}\.\s+(\S)`)
})

// Steps returns the entries of Immediate Next Steps.
func (d *Document) Steps() (steps []string) {
	for _, item := range d.itemsOf(NextSteps) {
		steps = append(steps, splitInline(item)...)
	}
	return steps
}

// splitInline reads "A. 2. B." as two entries.
func splitInline(item string) []string {
	return strings.Split(inlineNumber().ReplaceAllString(item, "$1\n$2"), "\n")
}
