package pages

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// FormatVersion is the latest version of the whole stored format, the contents
// of pages included. Each so far only adds to the one before.
const FormatVersion = 2

const (
	formatFile = "FORMAT"
	formatText = "base store format "
	// committedFile tells a store that lost its generations from one that never had any.
	committedFile = "COMMITTED"
	lockFile      = "LOCK"
	holderFile    = "HOLDER"
	ignoreFile    = ".gitignore"

	unfinishedPrefix = "unfinished-"
	displacedPrefix  = "displaced-"
	// replacedPrefix names an empty file that says a generation has a successor here. Any
	// other that is not current comes from a copy of the store, and may have work of its own.
	replacedPrefix = "replaced-"
)

// Dir is a store's folder, which need not exist.
type Dir struct {
	Path string
	// BeforeStep, when set, is called before each change to the file system,
	// and its error is taken as that step's. Tests inject faults through it.
	BeforeStep func(step string) error
	// AfterSync, when set, hears of each file or folder that has been synced.
	AfterSync func(path string)
}

// Revision returns the name of the current generation, or "" when nothing has
// been committed.
func (d Dir) Revision() (string, error) {
	// Looked for first, since it is written after the generation that it vouches for.
	_, neverCommitted := os.Lstat(filepath.Join(d.Path, committedFile))
	name, err := d.newest()
	if err != nil {
		return "", err
	}
	if name == "" && neverCommitted != nil {
		return "", d.refuseNewerFormat()
	}
	if _, err := d.format(); err != nil {
		return "", err
	}
	if name == "" {
		return "", Damaged(d.Path + " has lost its data")
	}
	return name, nil
}

// newest returns the highest generation. A listing that overlaps a commit can
// miss both the old one and the new, so it takes two that agree.
func (d Dir) newest() (string, error) {
	for previous := "no listing yet"; ; {
		names, err := d.names()
		newest := highest(names)
		if err != nil || newest == previous {
			return newest, err
		}
		previous = newest
	}
}

func highest(names []string) (generation string) {
	for _, name := range names {
		if Sequence(name) > Sequence(generation) {
			generation = name
		}
	}
	return generation
}

// Exists reports whether anything has been committed, readable or not.
func (d Dir) Exists() bool {
	name, err := d.Revision()
	return name != "" || err != nil
}

func (d Dir) names() ([]string, error) {
	entries, err := os.ReadDir(d.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the store: %w", err)
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names, nil
}

// format returns the version that the store is marked with.
func (d Dir) format() (int, error) {
	data, err := readRegular(filepath.Join(d.Path, formatFile))
	if err != nil {
		return 0, unreadable(err)
	}
	digits, found := strings.CutPrefix(strings.TrimSpace(string(data)), formatText)
	version, err := strconv.Atoi(digits)
	if !found || err != nil || version < 1 {
		return 0, Damaged(filepath.Join(d.Path, formatFile) + " does not name a format")
	}
	if version > FormatVersion {
		return 0, fmt.Errorf("%w: %s is format %d, and this build reads up to format %d", ErrNewerFormat, d.Path, version, FormatVersion)
	}
	return version, nil
}

func (d Dir) refuseNewerFormat() error {
	if _, err := d.format(); errors.Is(err, ErrNewerFormat) {
		return err
	}
	return nil
}

// Size returns the bytes that the current generation takes.
func (d Dir) Size() (int64, error) {
	for {
		name, err := d.newest()
		if name == "" {
			return 0, err
		}
		size, err := folderSize(filepath.Join(d.Path, name))
		if now, _ := d.newest(); now == name {
			return size, err
		}
	}
}

func folderSize(path string) (total int64, err error) {
	entries, err := os.ReadDir(path)
	if err != nil {
		return 0, unreadable(err)
	}
	for _, entry := range entries {
		info, err := entry.Info()
		if err != nil {
			return 0, unreadable(err)
		}
		total += info.Size()
	}
	return total, nil
}
