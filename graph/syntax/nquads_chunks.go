package syntax

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"unicode/utf8"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/internal/lex"
	"github.com/base/base/internal/text/textfile"
)

const (
	maxLineBytes = 2 * lex.MaxTermBytes
	chunkBytes   = 128 << 10
	// chunksAhead is how many chunks are parsed while the caller takes the
	// quads of an earlier one.
	chunksAhead = 4
)

var errLongLine = errors.New("line too long")

// chunk is a run of whole lines, parsed on a goroutine of its own.
type chunk struct {
	parsed chan struct{}
	quads  []rdf.Quad
	faults []badLine
	lines  int
}

// badLine is a fault, with its line counted within the chunk.
type badLine struct {
	*lex.Error
	quadsBefore int
}

// readLines reads N-Triples or N-Quads. Only parsing is done on other
// goroutines, so that nothing touches r or calls back after it has returned.
func readLines(r io.Reader, f Format, o Options, yield sink) error {
	var (
		splitter    = lineSplitter{source: r}
		queue       []*chunk
		spare       []rdf.Quad
		linesBefore int
		readErr     error
	)
	for readErr == nil || len(queue) > 0 {
		for readErr == nil && len(queue) < chunksAhead {
			c := &chunk{parsed: make(chan struct{}), quads: spare[:0]}
			queue, spare = append(queue, c), nil
			var text string
			if text, readErr = splitter.next(); errors.Is(readErr, errLongLine) {
				c.faults = []badLine{{Error: &lex.Error{Line: 1, Column: 1, Message: lex.TooLong("line", maxLineBytes)}}}
				if o.OnBadLine != nil {
					readErr = nil
				}
			}
			go c.parse(text, f, o)
		}
		c := queue[0]
		<-c.parsed
		if err := c.deliver(linesBefore, o, yield); err != nil {
			return err
		}
		queue, spare, linesBefore = queue[1:], c.quads, linesBefore+c.lines
	}
	if errors.Is(readErr, io.EOF) {
		return nil
	}
	return readErr
}

func (c *chunk) parse(text string, f Format, o Options) {
	defer close(c.parsed)
	text = textfile.WithLF(text)
	p := lineParser{Lexer: lex.FromString("", lex.Lines), graphs: f.HasGraphs()}
	p.Lenient = o.Lenient
	plain := len(text) <= lex.MaxTermBytes && utf8.ValidString(text)
	for line := range strings.Lines(text) {
		c.lines++
		line = strings.TrimSuffix(line, "\n")
		var q rdf.Quad
		if !plain || !p.usualLine(line, &q) {
			var fault *lex.Error
			if q, fault = p.anyLine(line); fault != nil {
				fault.Line = c.lines
				c.faults = append(c.faults, badLine{fault, len(c.quads)})
			}
		}
		if q.Graph.IsZero() {
			q.Graph = o.Graph
		}
		if !q.Subject.IsZero() {
			c.quads = append(c.quads, q)
		}
	}
}

func (c *chunk) deliver(linesBefore int, o Options, yield sink) error {
	faults := c.faults
	for i := 0; ; i++ {
		for ; len(faults) > 0 && faults[0].quadsBefore == i; faults = faults[1:] {
			fault := faults[0].Error
			fault.Name, fault.Line = o.Name, fault.Line+linesBefore
			if o.OnBadLine == nil {
				return fault
			}
			o.OnBadLine((*Error)(fault))
		}
		if i == len(c.quads) {
			return nil
		}
		if !yield(c.quads[i], nil) {
			return errStopped
		}
	}
}

// lineSplitter cuts a stream into runs of whole lines.
type lineSplitter struct {
	source   io.Reader
	buffer   []byte
	held     int  // bytes of an unfinished line at the start of buffer
	skipping bool // the rest of a line that was too long
}

// next returns some lines, perhaps together with an error. After errLongLine it
// goes on from the end of that line.
func (s *lineSplitter) next() (string, error) {
	for {
		if s.held > maxLineBytes {
			s.held, s.skipping = 0, true
			return "", errLongLine
		}
		size := min(max(chunkBytes, 2*s.held), maxLineBytes+1)
		if size > len(s.buffer) {
			s.buffer = append(make([]byte, 0, size), s.buffer[:s.held]...)[:size]
		}
		n, err := lex.Fill(s.source, s.buffer[s.held:size])
		data := s.buffer[:s.held+n]
		if s.skipping {
			if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
				data, s.skipping = data[end:], false
			} else {
				data = nil
			}
		}
		end := len(data)
		if !errors.Is(err, io.EOF) {
			end = wholeLines(data)
		}
		text := string(data[:end])
		s.held = copy(s.buffer, data[end:])
		if end > 0 || err != nil {
			return text, err
		}
	}
}

// wholeLines returns the length of the lines in data that have surely ended. A
// final CR may yet be followed by LF.
func wholeLines(data []byte) int {
	return bytes.LastIndexAny(bytes.TrimSuffix(data, []byte("\r")), "\r\n") + 1
}
