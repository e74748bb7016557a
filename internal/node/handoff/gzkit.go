package handoff

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/secret"
	"github.com/base/base/internal/text/textfile"
	"github.com/base/base/internal/tiers/ops"
)

const (
	rulingsFile  = "rulings.jsonl"
	rulingsLimit = 64 << 20
	// bookmarkAgent signs what gzkit writes by itself when a session exits.
	bookmarkAgent = "gzkit-session-exit"
)

// gzFolder is a folder of gzkit handoffs, read into memory.
type gzFolder struct {
	docs     []entry // oldest first
	rulings  []Ruling
	skipped  []string // names of Markdown files that are no handoffs
	warnings []string
	secrets  int // redacted
}

// isMarker is true of what gzkit writes without anyone having authored it.
func (e *entry) isMarker() bool {
	return e.Agent == bookmarkAgent || e.front.Abandoned
}

// readGzFolder makes each document an entry like template. It takes the folder of
// handoffs itself, or .gzkit or the project above it.
func readGzFolder(dir string, template entry) (*gzFolder, error) {
	for _, below := range []string{".gzkit", "handoffs"} {
		if (below == ".gzkit" || filepath.Base(dir) == ".gzkit") && files.IsDir(filepath.Join(dir, below)) {
			dir = filepath.Join(dir, below)
		}
	}
	listing, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot import: %w", err)
	}
	folder := &gzFolder{}
	for _, file := range listing {
		path := filepath.Join(dir, file.Name())
		switch {
		case strings.EqualFold(file.Name(), rulingsFile):
			err = folder.readRulings(path)
		case strings.EqualFold(filepath.Ext(path), ".md") && !file.IsDir():
			folder.readDocument(path, template)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(folder.docs)+len(folder.rulings) == 0 {
		return nil, errors.New(strings.Join(append([]string{dir + " holds no gzkit handoff and no ruling"}, folder.warnings[:min(3, len(folder.warnings))]...), "; "))
	}
	slices.SortStableFunc(folder.docs, func(a, b entry) int { return a.created.Compare(b.created) })
	return folder, nil
}

func (f *gzFolder) readDocument(path string, template entry) {
	skip := func(why string) {
		f.skipped = append(f.skipped, filepath.Base(path))
		f.warnings = append(f.warnings, fmt.Sprintf("skipped %s: %s", filepath.Base(path), why))
	}
	text, err := textfile.Read(path, documentLimit)
	if err = cmp.Or(err, checkName("name", path)); err != nil {
		skip(err.Error())
		return
	}
	text, secrets := secret.Redact(text)
	f.secrets += secrets
	doc := template
	doc.warn = func(error) {} // history cannot be mended
	if doc.setText(text); doc.front.Mode == "" {
		skip("it has no front matter with a mode")
		return
	}
	doc.Slug, doc.Doc, doc.created = plain.Name(stem(path)), path, doc.front.Timestamp
	doc.position = git.Position{Branch: doc.front.Branch, Head: doc.front.Commit}
	for i := range doc.rulings {
		doc.rulings[i].Booked = doc.created
	}
	f.docs = append(f.docs, doc)
}

func (f *gzFolder) readRulings(path string) error {
	text, err := textfile.Read(path, rulingsLimit)
	if errors.Is(err, fs.ErrNotExist) { // a dangling link
		return nil
	} else if err != nil {
		return fmt.Errorf("cannot import the rulings: %w", err)
	}
	var bad []int
	for i, line := range strings.Split(text, "\n") {
		var record struct{ TS, Source, Text string }
		if strings.TrimSpace(line) == "" {
			continue
		}
		// A field of the wrong type is an error that leaves the others read.
		_ = json.Unmarshal([]byte(line), &record)
		if record.Text = strings.TrimSpace(record.Text); record.Text == "" {
			bad = append(bad, i+1)
			continue
		}
		text, secrets := secret.Redact(record.Text)
		f.secrets += secrets
		booked, _ := ops.ParseTime(record.TS)
		f.rulings = append(f.rulings, Ruling{Booked: booked, Source: record.Source, Text: text})
	}
	if len(bad) > 0 {
		f.warnings = append(f.warnings, fmt.Sprintf("%s: skipped %d of its lines, starting at line %d: each must be a JSON object with a text", path, len(bad), bad[0]))
	}
	return nil
}

// newest returns the place of the latest document that someone authored, or
// failing that of the latest. It is -1 when there are none.
func (f *gzFolder) newest() int {
	for i := range slices.Backward(f.docs) {
		if !f.docs[i].isMarker() {
			return i
		}
	}
	return len(f.docs) - 1
}

// parents returns the places of the documents that each one continues. A
// bookmark that names none stands for the authored handoff before it.
func (f *gzFolder) parents() [][]int {
	places := make(map[string]int, len(f.docs))
	for i := range f.docs {
		places[stem(f.docs[i].Doc)] = i
		places[filepath.Base(f.docs[i].Doc)] = i
	}
	parents, lastAuthored := make([][]int, len(f.docs)), -1
	for i := range f.docs {
		doc := &f.docs[i]
		for _, ref := range doc.front.ContinuesFrom {
			if place, ok := places[ref[strings.LastIndexAny(ref, `/\`)+1:]]; ok && place != i {
				parents[i] = append(parents[i], place)
			}
		}
		if doc.Agent != bookmarkAgent {
			lastAuthored = i
		} else if len(doc.front.ContinuesFrom) == 0 && lastAuthored >= 0 {
			parents[i] = []int{lastAuthored}
		}
	}
	return parents
}
