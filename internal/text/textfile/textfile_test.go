package textfile

import (
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	const want = "a\né"
	for name, saved := range map[string]string{
		"plain":            want,
		"BOM":              "\xef\xbb\xbfa\né",
		"CRLF":             "a\r\né",
		"CR":               "a\ré",
		"UTF-16LE":         "\xff\xfea\x00\r\x00\n\x00\xe9\x00",
		"UTF-16BE":         "\xfe\xff\x00a\x00\n\x00\xe9",
		"UTF-16LE, no BOM": "a\x00\n\x00\xe9\x00",
		"UTF-16BE, no BOM": "\x00a\x00\n\x00\xe9",
	} {
		t.Run(name, func(t *testing.T) {
			if got, err := Clean([]byte(saved)); got != want || err != nil {
				t.Errorf("Clean = %q, %v", got, err)
			}
			text, encoding, _ := Decode([]byte(saved))
			if got := encoding.Encode(text); string(got) != saved {
				t.Errorf("saved again as %q", got)
			}
			r, err := NewReader(iotest.OneByteReader(strings.NewReader(saved)))
			if err != nil {
				t.Fatal(err)
			}
			if got, err := io.ReadAll(r); string(got) != string(text) || err != nil {
				t.Errorf("streamed %q, %v", got, err)
			}
		})
	}
}

func TestOtherEncodingsAreNamed(t *testing.T) {
	got, err := Clean([]byte("ok\ncaf\xe9\n"))
	if !errors.Is(err, ErrNotText) || !strings.HasPrefix(err.Error(), "line 2:") || got != "ok\ncaf\ufffd\n" {
		t.Errorf("Latin-1: %q, %v", got, err)
	}
	if _, err := Clean([]byte("\xff\xfea\x00b")); !errors.Is(err, ErrNotText) {
		t.Errorf("cut UTF-16: %v", err)
	}
}

func TestDecodeToEditKeepsEveryByteOrRefuses(t *testing.T) {
	for data, editable := range map[string]bool{
		"caf\xe9\r\n": true, "\xef\xbb\xbfa": true, "\xff\xfea\x00": true, "": true,
		"\xff\xfea\x00b": false, "\x89PNG\x00\x01": false,
	} {
		text, encoding, err := DecodeToEdit([]byte(data))
		if editable != (err == nil) || editable && string(encoding.Encode(text)) != data {
			t.Errorf("%q: got %q, %v", data, text, err)
		}
	}
}
