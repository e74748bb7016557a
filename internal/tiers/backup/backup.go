// Package backup writes and reads N-Quads that prove they are whole.
//
// A backup is ordinary N-Quads between comments, so any RDF tool reads it. The
// first comments give the format and a [Label]. The last has the SHA-256 of all
// the lines before it.
package backup

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"iter"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/textfile"
)

const (
	header        = "# base backup, format 1\n"
	tierPrefix    = "# tier "
	storePrefix   = "# store "
	graphPrefix   = "# empty graph "
	trailerPrefix = "# sha256 "

	headerWithin = 4 << 10   // bytes
	maxLineBytes = 128 << 20 // as for any N-Quads
)

// Reasons for refusing a file.
var (
	ErrNotBackup = errors.New("not a backup made by this version of base")
	ErrDamaged   = errors.New("the backup is damaged")
)

// Label is what a backup says besides its quads.
type Label struct {
	Tier, Store string     // what it is of; "" in one made by 0.1.0
	EmptyGraphs []rdf.Term // which N-Quads cannot hold
}

// Write writes a backup, and returns how many quads there were.
func Write(ctx context.Context, w io.Writer, quads iter.Seq2[rdf.Quad, error], label Label) (int, error) {
	const flushAt = 64 << 10
	sum := sha256.New()
	both := io.MultiWriter(w, sum)
	buffer, count := []byte(header), 0
	for _, line := range [][2]string{{tierPrefix, label.Tier}, {storePrefix, label.Store}} {
		if line[1] != "" {
			buffer = fmt.Appendf(buffer, "%s%s\n", line[0], line[1])
		}
	}
	for _, name := range label.EmptyGraphs {
		buffer = fmt.Appendf(buffer, "%s%s\n", graphPrefix, name)
	}
	for quad, err := range quads {
		if err != nil {
			return 0, err
		}
		buffer = append(quad.Append(buffer), '\n')
		if count++; len(buffer) >= flushAt {
			if _, err := both.Write(buffer); err != nil || ctx.Err() != nil {
				return 0, cmp.Or(err, ctx.Err())
			}
			buffer = buffer[:0]
		}
	}
	if _, err := both.Write(buffer); err != nil {
		return 0, err
	}
	_, err := fmt.Fprintf(w, "%s%x\n", trailerPrefix, sum.Sum(nil))
	return count, err
}

// Read calls visit with each quad of a backup. Use none of them unless it returns
// nil, since the checksum comes last. The file may have been compressed with gzip,
// or saved with other line ends or as UTF-16.
func Read(ctx context.Context, r io.Reader, visit func(rdf.Quad) error) (Label, error) {
	b, err := open(r)
	if err != nil {
		return Label{}, err
	}
	err = parse(ctx, b, visit)
	if _, isSyntax := errors.AsType[*syntax.Error](err); isSyntax {
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	if err = cmp.Or(b.fault, err); err != nil {
		return Label{}, err
	}
	err = parse(ctx, &b.emptyGraphs, func(quad rdf.Quad) error {
		b.EmptyGraphs = append(b.EmptyGraphs, quad.Graph)
		return nil
	})
	return b.Label, err
}

// ReadLabel reads only far enough to tell the tier and store of a backup.
func ReadLabel(r io.Reader) (Label, error) {
	b, err := open(r)
	if err != nil {
		return Label{}, err
	}
	_, _ = b.Read(make([]byte, 1)) // past the comments
	return b.Label, nil
}

func parse(ctx context.Context, r io.Reader, visit func(rdf.Quad) error) error {
	for quad, err := range syntax.Read(r, syntax.NQuads, syntax.Options{Lenient: true}) {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = visit(quad)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// body reads the quads of a backup, and takes in its comments on the way.
type body struct {
	Label
	lines       *bufio.Scanner
	sum         hash.Hash
	stated      string
	emptyGraphs bytes.Buffer // each name in a quad, for the one parser to read
	unread      bytes.Buffer
	fault       error
}

func open(r io.Reader) (*body, error) {
	buffered := bufio.NewReader(r)
	r = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		var err error
		if r, err = gzip.NewReader(buffered); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
		}
	}
	text, err := textfile.NewReader(r)
	if err != nil {
		return nil, err
	}
	buffered = bufio.NewReaderSize(text, headerWithin)
	start, _ := buffered.Peek(headerWithin)
	if first, _, _ := bytes.Cut(bytes.TrimSpace(start), []byte("\n")); string(bytes.TrimSpace(first))+"\n" != header {
		return nil, ErrNotBackup
	}
	b := &body{lines: bufio.NewScanner(buffered), sum: sha256.New()}
	b.lines.Buffer(nil, maxLineBytes)
	return b, nil
}

func (b *body) Read(p []byte) (int, error) {
	for b.fault == nil && b.unread.Len() < len(p) && b.lines.Scan() {
		b.take(bytes.Trim(b.lines.Bytes(), " \t"))
	}
	switch {
	case b.fault != nil:
	case b.unread.Len() > 0:
		return b.unread.Read(p)
	case b.lines.Err() != nil:
		b.fault = fmt.Errorf("%w: %w", ErrDamaged, b.lines.Err())
	case b.stated == "":
		b.fault = fmt.Errorf("%w: it is cut short, before its checksum", ErrDamaged)
	case b.stated != hex.EncodeToString(b.sum.Sum(nil)):
		b.fault = fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	return 0, cmp.Or(b.fault, io.EOF)
}

func (b *body) take(line []byte) {
	switch stated, isTrailer := bytes.CutPrefix(line, []byte(trailerPrefix)); {
	case len(line) == 0:
		return
	case b.stated != "":
		b.fault = fmt.Errorf("%w: text follows its checksum", ErrDamaged)
	case isTrailer:
		b.stated = string(stated)
		return
	case line[0] != '#':
		b.unread.Write(line)
		b.unread.WriteByte('\n')
	case bytes.HasPrefix(line, []byte(tierPrefix)):
		b.Tier = plain.Excerpt(string(line[len(tierPrefix):]), 20)
	case bytes.HasPrefix(line, []byte(storePrefix)):
		b.Store = string(line[len(storePrefix):])
	case bytes.HasPrefix(line, []byte(graphPrefix)):
		fmt.Fprintf(&b.emptyGraphs, "_:s <urn:p> _:o %s .\n", line[len(graphPrefix):])
	}
	b.sum.Write(line)
	b.sum.Write([]byte{'\n'})
}
