package xmlstream

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/base/base/internal/lex"
)

type position struct{ line, column int }

// limitError is the refusal of input past a limit.
type limitError string

func (e limitError) Error() string { return string(e) }

// input hands bytes to the decoder. That gathers a token and expands its
// entities with no limit and no hook, so the counting is done here.
type input struct {
	source     *bufio.Reader
	readErr    error
	offset     int64
	last, next position
	previous   byte

	tokenBytes  int    // expansions included
	inTag       bool   // the token is a start or end tag
	inOther     bool   // the token is a comment, CDATA or the like
	quote       byte   // that opened the attribute value being read, or 0
	masked      []byte // what the decoder is yet to get for a byte of a name
	inReference bool
	reference   []byte // the name after the last '&'
	entities    entities
	expanded    int64
}

func newInput(r io.Reader) *input {
	return &input{source: bufio.NewReaderSize(r, 64<<10), next: position{1, 1}}
}

// startToken returns the position of the token that the decoder, which may hold
// one byte back, is about to read at offset.
func (in *input) startToken(offset int64) position {
	in.tokenBytes, in.inTag, in.inOther, in.quote = 0, false, false, 0
	if offset < in.offset {
		return in.last
	}
	return in.next
}

// Read makes input an [io.Reader]. The decoder prefers ReadByte.
func (in *input) Read(p []byte) (n int, err error) {
	if len(p) == 0 {
		return 0, nil
	}
	if p[0], err = in.ReadByte(); err != nil {
		return 0, err
	}
	return 1, nil
}

func (in *input) ReadByte() (byte, error) {
	if len(in.masked) > 0 {
		c := in.masked[0]
		in.masked = in.masked[1:]
		in.offset++
		return c, in.charge(c)
	}
	c, err := in.source.ReadByte()
	if err != nil {
		if !errors.Is(err, io.EOF) {
			in.readErr = err
		}
		return 0, err
	}
	previous := in.previous
	in.advance(c)
	if previous == '<' && !in.inTag && !in.inOther {
		in.inOther = c == '!' || c == '?'
		in.inTag = !in.inOther
	}
	if in.inTag && (c == '\n' || c == '\r' || c == '\t') {
		// XML turns these into spaces in attribute values; the decoder does not.
		if c == '\n' && previous == '\r' {
			return in.ReadByte()
		}
		c = ' '
	}
	switch {
	case !in.inTag:
	case in.quote != 0:
		if c == in.quote {
			in.quote = 0
		}
	case c == '"' || c == '\'':
		in.quote = c
	case c >= utf8.RuneSelf:
		in.masked = mask(c)
		return in.ReadByte()
	}
	in.offset++
	return c, in.charge(c)
}

func (in *input) advance(c byte) {
	in.last = in.next
	switch {
	case c == '\n' && in.previous == '\r':
	case c == '\n' || c == '\r':
		in.next = position{in.next.line + 1, 1}
	case utf8.RuneStart(c):
		in.next.column++
	}
	in.previous = c
}

// charge counts a byte, and the expansion of a reference that it completes.
func (in *input) charge(c byte) error {
	switch {
	case c == '&' && !in.inOther:
		in.inReference, in.reference = true, in.reference[:0]
	case in.inReference && c == ';':
		in.inReference = false
		size := len(in.entities.text[string(in.reference)])
		in.tokenBytes += size
		if in.expanded += int64(size); in.expanded > freeExpansion+expansionRatio*in.offset {
			return limitError(fmt.Sprintf("entities expand to more than the limit of %d times the document's size", expansionRatio))
		}
	case in.inReference:
		in.reference = append(in.reference, c)
	}
	if in.tokenBytes++; in.tokenBytes > lex.MaxTermBytes {
		return limitError(lex.TooLong("tag or text", lex.MaxTermBytes))
	}
	return nil
}

// switchCharset honours the encoding in the XML declaration.
func (in *input) switchCharset(label string, _ io.Reader) (io.Reader, error) {
	switch strings.ToLower(label) {
	case "utf8", "utf-16", "utf-16le", "utf-16be", "us-ascii", "ascii": // UTF-8 by now
	case "iso-8859-1", "latin1":
		in.source = bufio.NewReader(charmap.ISO8859_1.NewDecoder().Reader(in.source))
	case "windows-1252", "cp1252":
		in.source = bufio.NewReader(charmap.Windows1252.NewDecoder().Reader(in.source))
	default:
		return nil, errors.New("expected UTF-8, UTF-16, ISO-8859-1 or Windows-1252; save the file as UTF-8")
	}
	return in, nil
}
