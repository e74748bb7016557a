package cli

import (
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

const redrawInterval = 100 * time.Millisecond

// progress shows how many bytes have been written to it, on a terminal only.
// Faults in drawing are ignored: they must not fail the work that is shown.
type progress struct {
	bar     *progressbar.ProgressBar
	pending int
	drawn   time.Time // the bar's own throttle would also drop a new label
}

// newProgress shows a spinner in place of a bar when total is unknownSize.
func newProgress(w io.Writer, label string, total int64) *progress {
	if !decorated(w) || total == 0 {
		return &progress{}
	}
	if total > 0 {
		total++ // a full bar takes no new label
	}
	return &progress{bar: progressbar.NewOptions64(total,
		progressbar.OptionSetWriter(w),
		progressbar.OptionSetDescription(label),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(20),
		progressbar.OptionSetPredictTime(false),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionSetSpinnerChangeInterval(0),
	)}
}

func (p *progress) Write(data []byte) (int, error) {
	if p.pending += len(data); p.bar != nil && time.Since(p.drawn) > redrawInterval {
		p.draw()
	}
	return len(data), nil
}

func (p *progress) draw() {
	_ = p.bar.Add(p.pending)
	p.pending, p.drawn = 0, time.Now()
}

func (p *progress) describe(label string) {
	if p.bar != nil {
		p.draw()
		p.bar.Describe(label)
	}
}

// clear removes the bar for good. It is safe beside a Write.
func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Exit()
		_ = p.bar.Clear()
	}
}
