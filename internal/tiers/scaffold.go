package tiers

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
	"github.com/base/base/internal/text/plain"
	"github.com/base/base/internal/text/textfile"
)

// configGuide follows the project's line in a new base.toml. It opens no table,
// so that a key appended to the file means what it seems to.
const configGuide = `
# Each key here overrides the same key in ~/.base-gbl/base.toml. The defaults:
#
# worktrees = "shared"     # "separate" gives each git worktree its own workspace
#
# [signal]
# max_chars = 2000         # what notes, tasks and other ordinary signals share
# host_limit = 10000       # bytes that the agent host passes on; 0 for no limit
# dedup = "workspace"      # or "session", or "off"
#
# [handoff]
# dir = ".base/handoffs"   # where authored handoffs are written
`

// Scaffold makes dir a workspace, with a config that names its project after
// the folder. It returns the workspace's root and whether that was not one
// already, and keeps whatever is there. The store is made by the first write.
//
// In a linked git worktree the root is the same place in the main checkout,
// since a store in the worktree would be removed with it.
func Scaffold(dir string, home Home) (root string, created bool, err error) {
	s, err := Find(dir, home)
	if err != nil {
		return "", false, err
	}
	if _, inGlobal := files.Within(s.Global.Dir(), s.Dir); inGlobal || s.isGlobalRoot(s.Dir) {
		return "", false, plain.WithHint(fmt.Errorf("%s is the global tier, which cannot be a workspace", s.Dir), "add -g to a command to use it")
	}
	if s.Workspace != nil {
		if _, inside := files.Within(s.Workspace.Dir(), s.Dir); inside {
			return "", false, plain.WithHint(fmt.Errorf("%s is the workspace's own folder", s.Workspace.Dir()), s.Workspace.Root()+" is a workspace already")
		}
	}
	root = s.Dir
	if s.link != nil {
		if root, _ = s.link.toMain(s.Dir); isWorkspace(s.Dir) {
			return root, false, nil // a second config would be in the way of the branch's
		}
	}
	created = !isWorkspace(root)
	if err := errors.Join(os.MkdirAll(filepath.Join(root, tierFolder), 0o777), s.recordCheckout()); err != nil {
		return "", false, fmt.Errorf("cannot make a workspace: %w", err)
	}
	return root, created, nameProject(root)
}

// nameProject sets project to the folder's name in a workspace's config, so
// that renaming the folder changes nothing. A config that has the key, or that
// does not parse, is left alone.
func nameProject(root string) error {
	path, err := workspaceFile(root, configFile)
	if err != nil {
		return err
	}
	line := projectLine(root)
	data, err := files.Read(path, maxConfigBytes)
	if errors.Is(err, fs.ErrNotExist) {
		if err = files.Create(path, []byte(line+configGuide), 0o666); errors.Is(err, fs.ErrExist) {
			return nil // another process was first
		}
		return err
	}
	if err != nil {
		return err
	}
	source, encoding, err := textfile.Decode(data)
	if err != nil || !lacksProject(source) {
		return nil //nolint:nilerr // Find reports what is wrong with the file
	}
	if bytes.Contains(source, []byte("\r\n")) {
		line = strings.Replace(line, "\n", "\r\n", 1)
	}
	return files.Write(path, encoding.Encode(append([]byte(line), source...)), 0o666)
}

func projectLine(root string) string { return "project = " + tomlString(git.FolderName(root)) + "\n" }

func lacksProject(source []byte) bool {
	var table tomlTable
	return toml.Unmarshal(source, &table) == nil && table["project"] == nil
}

// tomlString quotes text as a basic string, which the library's encoder avoids.
func tomlString(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(plain.Line(text)) + `"`
}
