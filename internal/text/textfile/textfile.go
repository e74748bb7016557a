// Package textfile reads text as people save it: with a byte order mark, as
// UTF-16, with Windows line ends.
//
// Call [Read] for a file or [Clean] for bytes in hand. To edit a file and save
// it as it was found, use [DecodeToEdit] and [Encoding.Encode]. [NewReader] serves
// input too large to hold.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/base/base/internal/files"
)

// ErrNotText reports bytes that are neither UTF-8 nor UTF-16.
var ErrNotText = errors.New("not UTF-8 or UTF-16 text; save it as UTF-8")

// Encoding is how a file's characters are stored. The zero value is plain UTF-8.
type Encoding struct {
	mark  string            // the byte order mark found, if any
	utf16 encoding.Encoding // nil for UTF-8
}

// sniffLength is how many bytes sniff wants.
const sniffLength = 4

// sniff also knows UTF-16 without a mark, by the zero bytes of two ASCII characters.
func sniff(head []byte) Encoding {
	little := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	big := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	for _, e := range []Encoding{{"\xef\xbb\xbf", nil}, {"\xff\xfe", little}, {"\xfe\xff", big}} {
		if bytes.HasPrefix(head, []byte(e.mark)) {
			return e
		}
	}
	switch {
	case len(head) < sniffLength:
	case head[0] != 0 && head[1] == 0 && head[2] != 0 && head[3] == 0:
		return Encoding{utf16: little}
	case head[0] == 0 && head[1] != 0 && head[2] == 0 && head[3] != 0:
		return Encoding{utf16: big}
	}
	return Encoding{}
}

// Decode returns data as UTF-8 without a byte order mark, and how it was
// stored. Line ends are kept. An error wraps [ErrNotText] and names the line;
// the text then holds what could be read, for callers that tolerate bad bytes.
func Decode(data []byte) ([]byte, Encoding, error) {
	e := sniff(data)
	text := data[len(e.mark):]
	if e.utf16 != nil {
		decoded, err := e.utf16.NewDecoder().Bytes(text)
		if err != nil || !bytes.Equal(e.Encode(decoded), data) {
			return decoded, e, fmt.Errorf("broken UTF-16: %w", ErrNotText)
		}
		text = decoded
	}
	if !utf8.Valid(text) {
		return text, e, fmt.Errorf("line %d: %w", firstInvalidLine(text), ErrNotText)
	}
	return text, e, nil
}

func firstInvalidLine(text []byte) int {
	number := 0
	for line := range bytes.Lines(text) {
		if number++; !utf8.Valid(line) {
			break
		}
	}
	return number
}

// DecodeToEdit is [Decode] for a file of which only some lines will change. It
// accepts a legacy code page, whose bytes pass through, and refuses with
// [ErrNotText] what is binary or would not be saved back as it was.
func DecodeToEdit(data []byte) ([]byte, Encoding, error) {
	text, e, err := Decode(data)
	if bytes.IndexByte(text, 0) >= 0 || err != nil && e.utf16 != nil {
		return nil, e, ErrNotText
	}
	return text, e, nil
}

// Encode is the inverse of [Decode].
func (e Encoding) Encode(text []byte) []byte {
	if e.utf16 != nil {
		text, _ = e.utf16.NewEncoder().Bytes(text) // cannot fail: bad bytes become U+FFFD
	}
	return append([]byte(e.mark), text...)
}

// Clean returns data as UTF-8 with "\n" line ends. With an [ErrNotText] error
// it still returns the text, with U+FFFD for the bytes that it could not read.
func Clean(data []byte) (string, error) {
	text, _, err := Decode(data)
	if err != nil {
		text = bytes.ToValidUTF8(text, []byte("\ufffd"))
	}
	return WithLF(string(text)), err
}

// WithLF turns each CRLF and lone CR into "\n".
func WithLF(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Read is [files.Read] followed by [Clean]. Its errors name the file.
func Read(path string, limit int64) (string, error) {
	data, err := files.Read(path, limit)
	if err != nil {
		return "", err
	}
	text, err := Clean(data)
	if err != nil {
		return text, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

// NewReader streams r as UTF-8 without a byte order mark. It reads the first
// bytes at once. Line ends are kept, and UTF-8 is not checked.
func NewReader(r io.Reader) (io.Reader, error) {
	buffered := bufio.NewReader(r)
	head, err := buffered.Peek(sniffLength)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	e := sniff(head)
	if _, err := buffered.Discard(len(e.mark)); err != nil {
		return nil, err
	}
	if e.utf16 != nil {
		return e.utf16.NewDecoder().Reader(buffered), nil
	}
	return buffered, nil
}
