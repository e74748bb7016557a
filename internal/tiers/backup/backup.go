// Package backup writes and reads N-Quads that prove they are whole.
//
// A backup is ordinary N-Quads between comments, so any RDF tool reads it. The
// first comments give the format and each empty named graph, which N-Quads cannot
// hold. The last has the SHA-256 of all the lines before it.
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
	"io"
	"iter"
	"strings"

	"github.com/base/base/graph/rdf"
	"github.com/base/base/graph/syntax"
	"github.com/base/base/internal/text/textfile"
)

const (
	header        = "# base backup, format 1\n"
	graphPrefix   = "# empty graph "
	trailerPrefix = "# sha256 "
	maxLineBytes  = 1 << 30
)

// Reasons for refusing a file.
var (
	ErrNotBackup = errors.New("not a backup made by this version of base")
	ErrDamaged   = errors.New("the backup is damaged")
)

// Write writes quads and empty graphs as a backup, and returns how many quads there were.
func Write(ctx context.Context, w io.Writer, quads iter.Seq2[rdf.Quad, error], emptyGraphs ...rdf.Term) (int, error) {
	const flushAt = 64 << 10
	sum := sha256.New()
	both := io.MultiWriter(w, sum)
	buffer, count := []byte(header), 0
	for _, name := range emptyGraphs {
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

// Read checks a whole backup, calls visit with each quad, and returns its empty
// graphs. The file may have been compressed with gzip, or saved with other line
// ends or as UTF-16.
func Read(ctx context.Context, file io.ReadSeeker, visit func(rdf.Quad) error) (emptyGraphs []rdf.Term, err error) {
	// Each name is put in a quad, for the one parser to read.
	var inQuads bytes.Buffer
	if err := verify(file, func(name []byte) { fmt.Fprintf(&inQuads, "_:s <urn:p> _:o %s .\n", name) }); err != nil {
		return nil, err
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	if inQuads.Len() > 0 {
		err = parse(ctx, &inQuads, func(quad rdf.Quad) error {
			emptyGraphs = append(emptyGraphs, quad.Graph)
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	return emptyGraphs, parse(ctx, file, visit)
}

func parse(ctx context.Context, r io.Reader, visit func(rdf.Quad) error) error {
	for quad, err := range syntax.Read(r, syntax.NQuads, syntax.Options{Name: "the backup", Lenient: true}) {
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = visit(quad)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Is reports whether r starts as a backup does.
func Is(r io.Reader) bool {
	_, err := afterHeader(r)
	return err == nil
}

func verify(r io.Reader, emptyGraph func(name []byte)) error {
	lines, err := afterHeader(r)
	if err != nil {
		return err
	}
	sum := sha256.New()
	sum.Write([]byte(header))
	stated := ""
	for lines.Scan() {
		line := bytes.TrimRight(lines.Bytes(), " \t")
		switch rest, isTrailer := bytes.CutPrefix(line, []byte(trailerPrefix)); {
		case len(line) == 0:
		case stated != "":
			return fmt.Errorf("%w: text follows its checksum", ErrDamaged)
		case isTrailer:
			stated = string(rest)
		default:
			if name, found := bytes.CutPrefix(line, []byte(graphPrefix)); found {
				emptyGraph(name)
			}
			sum.Write(line)
			sum.Write([]byte{'\n'})
		}
	}
	switch {
	case lines.Err() != nil:
		return fmt.Errorf("%w: %w", ErrDamaged, lines.Err())
	case stated == "":
		return fmt.Errorf("%w: it is cut short, before its checksum", ErrDamaged)
	case stated != hex.EncodeToString(sum.Sum(nil)):
		return fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	return nil
}

// afterHeader returns the lines that follow the header.
func afterHeader(r io.Reader) (*bufio.Scanner, error) {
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
	lines := bufio.NewScanner(text)
	lines.Buffer(nil, maxLineBytes)
	for lines.Scan() {
		if first := strings.TrimSpace(lines.Text()); first+"\n" == header {
			return lines, nil
		} else if first != "" {
			break
		}
	}
	return nil, ErrNotBackup
}
