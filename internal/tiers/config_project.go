package tiers

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/text/textfile"
	"github.com/base/base/internal/tiers/ops"
)

// A ConfigEdit is a config file's new content.
type ConfigEdit struct {
	Path string
	data []byte
}

// Apply writes it.
func (e ConfigEdit) Apply() error { return files.Write(e.Path, e.data, 0o666) }

// PlanProjectRename returns the edit that changes the tier's default project from
// old to name, or nil if that is not its default. The rest of the file stays.
func (t *Tier) PlanProjectRename(old, name string) (*ConfigEdit, error) {
	path, current := filepath.Join(t.root, configFile), ""
	if !t.global {
		var err error
		if path, err = workspaceFile(configRoot(t.root, t.set.Checkout), configFile); err != nil {
			return nil, err
		}
		current = git.FolderName(t.root)
	}
	data, err := files.Read(path, maxConfigBytes)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	source, encoding, err := textfile.Decode(data)
	var config struct{ Project *string }
	if err = errors.Join(err, toml.Unmarshal(source, &config)); err != nil {
		return nil, fmt.Errorf("mend %s first: %w", path, err)
	}
	edited := slices.Concat([]byte("project = "+tomlString(name)+"\n"), source)
	if config.Project != nil {
		at := regexp.MustCompile(`(?m)^\s*["']?project["']?\s*=\s*("""(?s:.*?)"""|'''(?s:.*?)'''|"(?:[^"\\]|\\.)*"|'[^']*')`).FindSubmatchIndex(source)
		if at == nil {
			return nil, fmt.Errorf("cannot find the line that sets project in %s", path)
		}
		current, edited = *config.Project, slices.Concat(source[:at[2]], []byte(tomlString(name)), source[at[3]:])
	}
	if ops.Caseless(current) != ops.Caseless(old) {
		return nil, nil
	}
	return &ConfigEdit{path, encoding.Encode(edited)}, nil
}

// configRoot returns the root whose config a workspace has. Where it has none of
// its own, as in a bare repository, the checkout's serves.
func configRoot(root, checkout string) string {
	if files.IsRegular(filepath.Join(root, tierFolder, configFile)) {
		return root
	}
	return checkout
}
