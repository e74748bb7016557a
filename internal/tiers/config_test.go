package tiers

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

func configOf(t *testing.T, global, workspace string) Config {
	t.Helper()
	layOut(t, map[string]string{"home/.base-gbl/base.toml": global, "shop/.base/base.toml": workspace})
	return find(t, "shop").Config
}

func TestConfigOverlaysKeyByKey(t *testing.T) {
	got := configOf(t, `
[signal]
max_chars = 500
dedup = "off"
scope = "global"
[[signal.custom]]
name = "a"
query = "global"
[[signal.custom]]
name = "b"
query = "kept"
priority = 5
[[workspace]]
path = "/somewhere"
[flow]
enabled = true
[graph]
auto_compact = true
[namespace]
prefix = "ops"
`, "\ufeffsignal.host_limit = 0\r\nsignal.max_chars\u00a0= 900\r\n[[signal.custom]]\r\nname = 'a'\r\nquery = 'ours'\r\n[nexus]\r\nhard = []")
	want := defaultConfig()
	want.Project, want.Nexus.Hard = "shop", []string{}
	want.Signal = SignalConfig{Enabled: true, MaxChars: 900, Dedup: DedupOff,
		Custom: []CustomSignal{{Name: "a", Query: "ours", Priority: 50, OfWorkspace: true}, {Name: "b", Query: "kept", Priority: 5}}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestABadSettingIsNamedAndTheRestApplies(t *testing.T) {
	for bad, want := range map[string]string{
		`max_chars = "lots"`:              `signal.max_chars must be a whole number, 0 or more, not "lots"`,
		`max_chars = -1`:                  "signal.max_chars must be",
		`max_chars = 2,000`:               "line 4 (max_chars)",
		`dedup = off`:                     "line 4 (dedup)",
		`dedup = "never"`:                 `["workspace" "session" "off"]`,
		`dedup = “off”`:                   "line 4 (dedup)",
		`host_limit = 8`:                  "line 4 (host_limit)",
		`max-char = 5`:                    "did you mean signal.max_chars?",
		`worktrees = "separate"`:          "above the first [table]",
		"[nexus]\nsoft = [\"a\",":         "line 5 (soft)",
		"[nexus]\nsoft = [1]":             "nexus.soft entry 1",
		"[oops\nenabled = false":          "line 4 ([oops)",
		"[[signal.custom]]\nname = \"a\"": "entry 1: it needs a name and a query",
		"# caf\xe9":                       "line 4: not UTF-8",
	} {
		t.Run(bad, func(t *testing.T) {
			got := configOf(t, "", "project = 'p'\n[signal]\nhost_limit = 7\n"+bad+"\n[handoff]\ndir = 'notes'\n")
			if len(got.Problems) != 1 || !strings.Contains(got.Problems[0], want) || !strings.Contains(got.Problems[0], "base.toml") {
				t.Errorf("problems %q, want one with %q", got.Problems, want)
			}
			if got.Project != "p" || got.Signal.HostLimit != 7 || got.Signal.MaxChars != 2000 || !got.Signal.Enabled || got.Handoff.Dir != "notes" {
				t.Errorf("the rest did not apply: %+v", got)
			}
		})
	}
}

func TestHandoffDirStaysInside(t *testing.T) {
	got := configOf(t, "", `handoff.dir = "../elsewhere"`)
	if got.Handoff.Dir != ".base/handoffs" || len(got.Problems) != 1 {
		t.Errorf("%+v", got)
	}
}

func TestAWorkspaceDoesNotMoveGlobalHandoffs(t *testing.T) {
	top := layOut(t, map[string]string{"shop/.base/base.toml": `handoff.dir = "notes"`})
	s := find(t, "shop")
	for tier, want := range map[*Tier]string{s.Workspace: "shop/notes", s.Global: "home/.base-gbl/.base/handoffs"} {
		if got, err := tier.HandoffDir(); got != filepath.Join(top, want) || err != nil {
			t.Errorf("%s: %s, %v", tier.Name(), got, err)
		}
	}
}

func TestScaffoldNamesTheProjectForGood(t *testing.T) {
	const folder = `it's "é"`
	for _, existing := range []string{"", "\ufeff# mine\r\n[signal]\r\nmax_chars = 5"} {
		layOut(t, nil)
		if existing != "" {
			write(t, folder+"/.base/base.toml", existing)
		}
		for run := range 2 {
			_, created, err := Scaffold(folder, testHome())
			if want := run == 0 && existing == ""; created != want || err != nil {
				t.Fatalf("run %d: created %v, %v", run, created, err)
			}
		}
		must(t, os.Rename(folder, "renamed"))
		saved, _ := os.ReadFile("renamed/.base/base.toml")
		if c := find(t, "renamed").Config; c.Project != folder || len(c.Problems) > 0 || !strings.HasSuffix(string(saved), strings.TrimPrefix(existing, "\ufeff")) {
			t.Errorf("%+v from %q", c, saved)
		}
	}
}
