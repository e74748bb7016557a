package host

import (
	"fmt"
	"path/filepath"

	"github.com/tidwall/gjson"

	"github.com/base/base/internal/files"
	"github.com/base/base/internal/git"
)

// A level is the files in which a host finds hooks for the user, or for one
// project. base edits the first alone. A later one's switches win.
type level []*settings

// readLevel reads the user's level, or a project's.
func (h Host) readLevel(project string) (level, error) {
	dir, err := h.dir(h.hooksProject(project))
	if err != nil {
		return nil, err
	}
	own, err := h.readSettings(filepath.Join(dir, h.settingsName))
	if err != nil {
		return nil, err
	}
	var other *settings
	switch {
	case h.Name == codex.Name:
		other, err = h.readTOML(filepath.Join(dir, codexConfig))
	case h.Name == claude.Name && project != "":
		if repo := git.Find(project); repo != nil && !files.IsRegular(filepath.Join(dir, claudeLocal)) {
			dir = filepath.Join(repo.Root, h.folder)
		}
		other, err = h.readSettings(filepath.Join(dir, claudeLocal))
	default:
		return level{own}, nil
	}
	if err != nil {
		return nil, err
	}
	return level{own, other}, nil
}

const claudeLocal = "settings.local.json"

func (l level) handlers(hook hookAt, own string) (found []handler) {
	for _, s := range l {
		found = append(found, s.handlers(hook, own)...)
	}
	return found
}

// switchedOff returns the setting that keeps every hook from running in a project.
func (h Host) switchedOff(project string) (off error) {
	for _, scope := range h.scopes(project) {
		l, _ := h.readLevel(scope) // a file that cannot be read is reported apart
		for _, s := range l {
			switch value := gjson.Get(s.strict(), h.hookSwitch); {
			case value.IsBool() && value.Bool() == h.offWhen:
				off = fmt.Errorf("%q in %s switches every hook off", h.hookSwitch, s.path)
			case value.IsBool():
				off = nil
			}
		}
	}
	return off
}

// scopes returns "" for the user's level, and the project unless its level is that one.
func (h Host) scopes(project string) []string {
	user, _ := h.dir("")
	if project == "" || sameFile(user, filepath.Join(project, h.folder)) && !files.IsRegular(filepath.Join(user, claudeLocal)) {
		return []string{""}
	}
	return []string{"", project}
}
