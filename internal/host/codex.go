package host

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"
	"github.com/tidwall/gjson"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/textfile"
)

// codexConfig holds Codex's switches and approvals, and may hold hooks.
const codexConfig = "config.toml"

// hooksProject returns the project folder from which the host reads hooks. In a
// linked worktree, Codex takes the main checkout's.
func (h Host) hooksProject(project string) string {
	if h.Name != codex.Name || project == "" {
		return project
	}
	if repo := git.Find(project); repo != nil && repo.Worktree != "" && files.IsDir(filepath.Join(repo.Main(), ".git")) {
		place, _ := files.Within(repo.Root, project)
		return filepath.Join(repo.Main(), place)
	}
	return project
}

// readTOML reads a config.toml as settings, which must not be edited.
func (h Host) readTOML(path string) (*settings, error) {
	source, err := textfile.Read(path, maxSettings)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var config struct {
		Features map[string]any `json:"features"`
		Hooks    map[string]any `json:"hooks"`
	}
	if err := toml.Unmarshal([]byte(source), &config); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	text, err := json.Marshal(config)
	return &settings{jsonText: jsonText{text: string(text)}, host: h, path: path}, err
}

// unapproved returns why Codex would skip a hook that it has read. It records
// approval in the user's config, by the hook's file and place.
func (h Host) unapproved(hook handler) error {
	dir, err := h.dir("")
	if err != nil || h.Name != codex.Name {
		return nil //nolint:nilerr // reading the user's settings reports that
	}
	config, err := h.readTOML(filepath.Join(dir, codexConfig))
	if err != nil {
		return err
	}
	resolved, _ := files.Resolve(hook.file.path)
	for _, path := range []string{hook.file.path, resolved} {
		state := config.hooks().member("state").member(fmt.Sprintf("%s:%s:%d:%d", path, snakeCase(hook.at.event), hook.group, hook.index))
		if state.member("trusted_hash").Str != "" && state.member("enabled").Type != gjson.False {
			return nil
		}
	}
	return plain.WithHint(fmt.Errorf("`%s` in %s is not approved, or is switched off, so it is skipped", hook.member("command").Str, hook.file.path),
		"start Codex and approve it with /hooks")
}

// snakeCase spells an event as Codex's approvals do: session_start.
func snakeCase(event string) string {
	var name strings.Builder
	for i, r := range event {
		if i > 0 && unicode.IsUpper(r) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(r))
	}
	return name.String()
}
