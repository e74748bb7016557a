package node

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A node package says what went wrong with a Fault, and leaves what to type next to internal/app.
func TestNodePackagesNameNoCommandOrFlag(t *testing.T) {
	wording := regexp.MustCompile(`(^"|[^\x60])\bbase (handoff|fork|reminder|note|task|plan|packet|lock|nexus|scaffold)\b|^"base"$|[ "(]--[a-z]{2}| -g\b`)
	exempt := []string{"issue.go", "overnight_markdown.go"} // one runs gh, and the other writes a document
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go") || slices.Contains(exempt, filepath.Base(path)) {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		ast.Inspect(file, func(n ast.Node) bool {
			if text, ok := n.(*ast.BasicLit); ok && wording.MatchString(text.Value) {
				t.Errorf("%s has %s", path, text.Value)
			}
			return true
		})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
