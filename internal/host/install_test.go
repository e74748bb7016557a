package host

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/base/base/internal/files"
)

// project is a folder with one host's settings in it.
type project struct {
	*testing.T
	host     Host
	options  Options
	settings string
}

func newProject(t *testing.T, h Host, settings string) project {
	h = h.in(Env{Home: t.TempDir(), Get: func(string) string { return "" }})
	dir := t.TempDir()
	p := project{t, h, Options{Project: dir, Program: "base"}, filepath.Join(dir, h.folder, h.settingsName)}
	p.check(os.Mkdir(filepath.Dir(p.settings), 0o700))
	p.write(settings)
	return p
}

func (p project) check(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) write(text string) { p.check(os.WriteFile(p.settings, []byte(text), 0o600)) }

func (p project) apply(plan *Plan, err error) string {
	p.Helper()
	p.check(err)
	p.check(plan.Apply())
	data, err := os.ReadFile(p.settings)
	p.check(err)
	return string(data)
}

func (p project) install() string   { return p.apply(p.host.PlanInstall(p.options)) }
func (p project) uninstall() string { return p.apply(p.host.PlanUninstall(p.options)) }

func TestUninstallGivesBackEveryByte(t *testing.T) {
	const theirs = `{"hooks": [{"type": "command", "command": "echo base hook session-start"}]}`
	samples := []string{
		"{}",
		`{"z":1,"a":1.50,"s":"\u003c\"//"}`,
		"\n {\n\t\"z\": [1,\n 2]\n}\n\n",
		byteOrderMark + "{\r\n    \"z\": 1\r\n}\r\n",
		`{"hooks":{"Notification":[]},"z":1}`,
		`{"hooks":{"Notification":[]},"hooks":{"SessionStart":[` + theirs + `]}}`,
		"{\n  \"hooks\": {\n    \"SessionStart\": [\n      " + theirs + "\n    ]\n  }\n}\n",
	}
	commented := []string{
		"// top\n{\n  \"a\": 1 // why, \"one\"\n}\n",
		"{\n  /* a */ \"hooks\": { \"Stop\": [] /* b */ }\n  // end\n}\n",
		"{\n  // nothing yet\n}\n",
	}
	for _, h := range []Host{claude, codex, gemini} {
		inputs := samples
		if h.comments {
			inputs = append(commented, samples...)
		}
		for _, before := range inputs {
			p := newProject(t, h, before)
			p.options.Nexus = true
			installed := p.install()
			if !h.hasHook(p.options.Project) {
				t.Errorf("%s: no hook in %s", h.Name, installed)
			}
			if strings.Contains(before, "\r\n") && strings.Count(installed, "\n") != strings.Count(installed, "\r\n") {
				t.Errorf("%s: mixed line ends in %q", h.Name, installed)
			}
			if plan, err := p.host.PlanInstall(p.options); err != nil || len(plan.Changes) > 0 {
				t.Errorf("%s: a second install of %s gives %+v, %v", h.Name, installed, plan, err)
			}
			if after := p.uninstall(); after != before {
				t.Errorf("%s: %q became %q", h.Name, before, after)
			}
		}
	}
}

func TestInstallFillsBlankAndNullSettings(t *testing.T) {
	for _, before := range []string{"", " \r\n", byteOrderMark, "// only this", `{"hooks":null}`, `{"hooks":{"SessionStart":null}}`} {
		p := newProject(t, gemini, before)
		if after := p.install(); !gemini.hasHook(p.options.Project) {
			t.Errorf("%q became %q", before, after)
		}
	}
}

func TestSettingsThatCannotBeEditedAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"a\": 1,\n}":               "line 3",
		"{} // comment":                 "line 1",
		`{"a": `:                        "not valid JSON",
		"\xff\xfe{\x00}\x00":            "UTF-16",
		"[]":                            "JSON object",
		`{"hooks":[]}`:                  `"hooks" is not an object`,
		`{"hooks":{"SessionStart":{}}}`: `"hooks.SessionStart" is not an array`,
	} {
		p := newProject(t, claude, text)
		if _, err := p.host.PlanInstall(p.options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestUninstallKeepsTheOthersInOurGroup(t *testing.T) {
	p := newProject(t, claude, `{"hooks":{"SessionStart":[{"hooks":[{"command":"/old/base hook session-start"},{"command":"other"}]}]}}`)
	if after := p.install(); strings.Contains(after, "/old/") || strings.Count(after, "session-start") != 1 {
		t.Errorf("the old entry was not taken over: %s", after)
	}
	if after, want := p.uninstall(), `{"hooks":{"SessionStart":[{"hooks":[{"command":"other"}]}]}}`; after != want {
		t.Errorf("got %s", after)
	}
}

func TestCodexHooksAfterOursKeepTheirPlace(t *testing.T) {
	p := newProject(t, codex, `{"hooks":{"SessionStart":[{"hooks":[{"command":"base hook session-start"}]},{"hooks":[{"command":"other"}]}]}}`)
	if after, want := p.uninstall(), `{"hooks":{"SessionStart":[{"hooks":[]},{"hooks":[{"command":"other"}]}]}}`; after != want {
		t.Errorf("got %s", after)
	}
}

func TestOnlyOurOwnCommandsAreOurs(t *testing.T) {
	for program, want := range map[string]bool{
		`base`: true, `/opt/base`: true, `'/my apps/base'`: true, `'/it'\''s/base'`: true, `"C:\Program Files\base.exe"`: true,
		`database`: false, `echo base`: false, `other;/bin/base`: false, `nice /bin/base`: false, `"a" && "/b/base"`: false,
	} {
		if _, got := programOf(program+" hook restore", restore, ""); got != want {
			t.Errorf("%s: got %t", program, got)
		}
	}
}

func TestAnEntryThatCannotRunIsPointedOut(t *testing.T) {
	for _, c := range []struct {
		host                   Host
		matcher, timeout, want string
	}{
		{claude, "startup|resume", "10", ""},
		{claude, "compact", "10", `remove "matcher"`},
		{gemini, "startup|resume", "10000", `remove "matcher"`},
		{gemini, "startup", "10", `change "timeout": 10 to 30000`},
		{gemini, "*", "10000", ""},
	} {
		p := newProject(t, c.host, `{"hooks":{"SessionStart":[{"matcher":"`+c.matcher+`","hooks":[{"command":"base hook session-start","timeout":`+c.timeout+`}]}]}}`)
		plan, err := p.host.PlanInstall(p.options)
		if err != nil {
			t.Fatal(err)
		}
		if notes := strings.Join(plan.Notes, "\n"); !strings.Contains(notes, c.want) || strings.Contains(notes, "base's hook") != (c.want != "") {
			t.Errorf("%s, %s, %s: got %q, want %q", c.host.Name, c.matcher, c.timeout, notes, c.want)
		}
	}
}

func TestHooksNameHomebrewsStableLink(t *testing.T) {
	prefix := filepath.ToSlash(t.TempDir())
	keg, link := prefix+"/Cellar/base/0.1.0/bin/base", prefix+"/bin/base"
	err := errors.Join(files.Write(keg, nil, 0o755), os.Mkdir(prefix+"/bin", 0o755), os.Symlink(keg, link))
	if got := (Env{Invoked: keg}).stableLink(keg); err != nil || got != link {
		t.Errorf("got %s, %v", got, err)
	}
}
