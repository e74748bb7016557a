package host

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/base/base/internal/files"
)

// Options says where and what to install.
type Options struct {
	Project string // the project's folder, or "" for the user's own settings
	Program string // from Program
	Nexus   bool   // also check subagents' reports, where the host can
}

// Plan is what setting up a host, or undoing that, would change.
type Plan struct {
	Host     string   `json:"host"`
	Title    string   `json:"-"`
	Settings string   `json:"settings"`
	Changes  []Change `json:"changes"`
	Notes    []string `json:"notes"` // what is left to the user

	folder string // holds the skills
}

// Change is one file to write or delete.
type Change struct {
	Path   string `json:"path"`
	Delete bool   `json:"delete"`
	text   string
}

// PlanInstall works out how to add the hooks and skills. It writes nothing,
// and its plan has no changes when they are there already.
func (h Host) PlanInstall(o Options) (*Plan, error) {
	l, err := h.readLevel(o.Project)
	if err != nil {
		return nil, err
	}
	hooks := []string{sessionStart, restore, inbox, sessionEnd}
	if h.Name == claude.Name && (o.Nexus || len(l.handlers(h.first(subagentStop), o.Program)) > 0) {
		hooks = append(hooks, subagentStop)
	}
	for _, hook := range h.hooksAt(hooks...) {
		if len(l[1:].handlers(hook, o.Program)) == 0 {
			l[0].addHook(hook, o.Program)
		} else if h.Name == codex.Name { // which would run both
			l[0].removeHook(hook, o.Program)
		}
	}
	p := l[0].plan(o.Project)
	p.Notes = append(p.Notes, h.installNotes(l, o)...)
	return p, p.addSkills()
}

func (h Host) installNotes(l level, o Options) (notes []string) {
	if h.leftToUser != "" {
		notes = append(notes, h.leftToUser)
	}
	if err := h.switchedOff(o.Project); err != nil {
		notes = append(notes, "change a setting: "+err.Error())
	}
	for _, hook := range h.hooksAt(sessionStart, restore) {
		if found := l.handlers(hook, o.Program); len(found) > 0 {
			if err := found[0].file.hindrance(found[0]); err != nil {
				notes = append(notes, err.Error())
			}
		}
	}
	if o.Nexus && h.Name != claude.Name {
		notes = append(notes, "run `base nexus record` on subagents' reports yourself; the hook for them is Claude Code's alone")
	}
	if h.Name == codex.Name && o.Project != "" && h.hasHook("") {
		notes = append(notes, "run `base uninstall --host codex`, or Codex runs both your own hooks and the project's")
	}
	return notes
}

// PlanUninstall works out how to remove what PlanInstall adds, and only that.
func (h Host) PlanUninstall(o Options) (*Plan, error) {
	l, err := h.readLevel(o.Project)
	if err != nil {
		return nil, err
	}
	moved := false
	for _, hook := range slices.Backward(h.hooksAt(sessionStart, restore, inbox, sessionEnd, subagentStop)) {
		moved = l[0].removeHook(hook, o.Program) || moved
	}
	p := l[0].plan(o.Project)
	for _, left := range l[1:].handlers(h.first(sessionStart), o.Program) {
		p.Notes = append(p.Notes, fmt.Sprintf("remove base's hooks from %s, which base does not edit", left.file.path))
	}
	if moved {
		p.Notes = append(p.Notes, "approve your other hooks again with /hooks: one of them has moved up in its group")
	}
	return p, p.removeSkills()
}

func (s *settings) plan(project string) *Plan {
	p := &Plan{Host: s.host.Name, Title: s.host.Title, Settings: s.path, Changes: []Change{}, Notes: []string{}}
	p.folder, _ = s.host.dir(project) // reading the settings has found it
	if s.text != s.original {
		p.Changes = append(p.Changes, Change{Path: s.path, text: s.text})
	}
	return p
}

// Apply makes the changes, each file atomically.
func (p *Plan) Apply() error {
	for _, change := range p.Changes {
		if err := change.apply(); err != nil {
			return fmt.Errorf("cannot change %s's files: %w", p.Title, err)
		}
	}
	return nil
}

func (c Change) apply() error {
	if !c.Delete {
		return files.Write(c.Path, []byte(c.text), 0o644)
	}
	if err := os.Remove(c.Path); err != nil {
		return err
	}
	skill := filepath.Dir(c.Path)
	removeIfEmpty(skill)
	removeIfEmpty(filepath.Dir(skill))
	return nil
}

// removeIfEmpty removes an empty folder, but not a symlink to one.
func removeIfEmpty(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		_ = os.Remove(dir) // fails, as it should, when the folder holds anything
	}
}
