package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/base/base/internal/storage/pages"
)

// Each testdata/format-N holds a workspace's store as a release wrote it, and
// its export. Never regenerate one: users have stores just like it.
func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	for version := 1; version <= pages.FormatVersion; version++ {
		fixture, root, home := filepath.Join("testdata", fmt.Sprint("format-", version)), t.TempDir(), t.TempDir()
		if err := os.CopyFS(filepath.Join(root, ".base", "store"), os.DirFS(filepath.Join(fixture, "store"))); err != nil {
			t.Fatal(err)
		}
		says := func(want string, args ...string) {
			t.Helper()
			base := exec.Command("base", append([]string{"-C", root}, args...)...)
			base.Env = []string{"HOME=" + home, "BASE_HOME=" + home}
			if out, err := base.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
				t.Fatalf("format %d: base %q: %v\n%.2000s", version, args, err, out)
			}
		}
		says(gunzip(t, filepath.Join(fixture, "expected.nq.gz")), "export")
		says("1 open handoff, 1 open fork, 1 due reminder", "brief")
		says("Sell gift cards.", "fork", "show", "gift cards")
		says("true", "query", `ASK { GRAPH <http://example.org/empty> {} ?s ?p "colour"@en-GB, "01"^^xsd:integer, -7 }`)
		if version >= 2 {
			says("true", "query", `ASK { <urn:cat> <urn:name> "Tom"@en-GB--ltr ~ ?r . ?r <urn:says> <<( ?r <urn:p> <<( <urn:a> <urn:b> "c"@en )>> )>> }`)
		}
		says("archived: checkout", "handoff", "create", "--project", "shop", "--doc", "next.md", "--force")
		says("", "doctor")
	}
}

func gunzip(t *testing.T, path string) string {
	t.Helper()
	packed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	text, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}
