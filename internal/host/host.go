// Package host knows the coding agents that run base's hooks: what each sends
// to a hook, what it expects back, and where it keeps its settings.
//
// A hook calls ReadPayload and then Payload.Reply. An installer calls
// Host.PlanInstall or Host.PlanUninstall, and then Plan.Apply.
package host

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/base/base/internal/files"
)

// Host is one coding agent.
type Host struct {
	Name  string // as --host takes it
	Title string // as its makers write it

	env          Env
	folder       string // holds the settings and skills, under the home or the project
	folderEnv    string // names a folder to use in place of the one under the home
	homeEnv      string // names a folder to use in place of the home
	settingsName string
	programs     []string
	timeout      int    // in the host's own unit
	flat         bool   // an event lists handlers, not groups of them
	comments     bool   // the settings may hold comments
	exactMatcher bool   // a matcher is one source, not a pattern
	trustsByPos  bool   // approval of a hook is tied to its index
	hookSwitch   string // the setting that switches every hook off
	offWhen      bool   // when it has this value
	leftToUser   string
}

const timeoutSeconds = 30

var (
	claude = Host{
		Name: "claude", Title: "Claude Code", folder: ".claude", folderEnv: "CLAUDE_CONFIG_DIR",
		settingsName: "settings.json", programs: []string{"claude"}, timeout: timeoutSeconds, hookSwitch: "disableAllHooks", offWhen: true,
	}
	codex = Host{
		Name: "codex", Title: "Codex", folder: ".codex", folderEnv: "CODEX_HOME",
		settingsName: "hooks.json", programs: []string{"codex"}, timeout: timeoutSeconds, trustsByPos: true, hookSwitch: "features.hooks",
		leftToUser: "start Codex and approve the hooks with /hooks; until then it skips them without a word",
	}
	gemini = Host{
		Name: "gemini", Title: "Gemini CLI", folder: ".gemini", homeEnv: "GEMINI_CLI_HOME",
		settingsName: "settings.json", programs: []string{"gemini"}, timeout: timeoutSeconds * 1000, comments: true, exactMatcher: true,
		hookSwitch: "hooksConfig.enabled", leftToUser: "trust the project's folder when Gemini CLI asks; it runs hooks nowhere else",
	}
	cursor = Host{
		Name: "cursor", Title: "Cursor", folder: ".cursor",
		settingsName: "hooks.json", programs: []string{"cursor", "cursor-agent"}, timeout: timeoutSeconds, flat: true,
	}
)

// Env is the user's environment, which says where the hosts keep their files.
type Env struct {
	Home    string // "" if there is none
	Invoked string // the name or path by which this program was started
	Get     func(variable string) string
}

// Hosts returns every host that base can set up.
func (e Env) Hosts() []Host { return []Host{claude.in(e), codex.in(e), gemini.in(e), cursor.in(e)} }

func (h Host) in(e Env) Host {
	h.env = e
	return h
}

// Named returns the host that --host calls name.
func (e Env) Named(name string) (Host, error) {
	var names []string
	for _, h := range e.Hosts() {
		if strings.EqualFold(h.Name, name) {
			return h, nil
		}
		names = append(names, h.Name)
	}
	return Host{}, fmt.Errorf("unknown host %q: use one of %s", name, strings.Join(names, ", "))
}

// Present reports whether the user seems to have this host: its folder
// exists, in the home or the project, or its program is on PATH.
func (h Host) Present(project string) bool {
	for _, scope := range []string{"", project} {
		if dir, err := h.dir(scope); err == nil && files.IsDir(dir) {
			return true
		}
	}
	for _, program := range h.programs {
		if _, err := exec.LookPath(program); err == nil {
			return true
		}
	}
	return false
}

// dir returns the host's folder in a project, or the user's when project is "".
func (h Host) dir(project string) (string, error) {
	if project != "" {
		return filepath.Join(project, h.folder), nil
	}
	if dir := h.env.Get(h.folderEnv); dir != "" {
		return filepath.Abs(dir)
	}
	if home := h.env.Get(h.homeEnv); home != "" {
		return filepath.Abs(filepath.Join(home, h.folder))
	}
	if h.env.Home == "" {
		return "", fmt.Errorf("cannot find %s's settings: there is no home folder", h.Title)
	}
	return filepath.Join(h.env.Home, h.folder), nil
}
