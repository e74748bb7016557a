package pages

import (
	"errors"
	"path/filepath"
	"testing"
)

func TestManifestIsReadForItsMeaning(t *testing.T) {
	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"id, then level":        {framed([]byte("\x0a\x04\x08\x07\x18\x01")), nil},
		"level, default op, id": {framed([]byte("\x0a\x06\x18\x01\x10\x00\x08\x07")), nil},
		"another table":         {framed([]byte("\x0a\x04\x08\x08\x18\x01")), ErrDamaged},
		"no table":              {framed(nil), ErrDamaged},
		"cut short":             {[]byte("Bdgr"), ErrDamaged},
	} {
		dir := t.TempDir()
		if err := writeNew(filepath.Join(dir, "MANIFEST"), c.file); err != nil {
			t.Fatal(err)
		}
		if err := verifyManifest(dir, []tableInfo{{id: 7}}); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}
