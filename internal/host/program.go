package host

import (
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/base/base/internal/text/plain"
)

const (
	programName = "base"

	// cursorFlag tells Cursor's own entry from Claude Code's, which Cursor runs too.
	cursorFlag = " --host cursor"
)

// Program returns the words by which a hook can start this binary: its bare
// name when PATH leads here, and otherwise its full path, with a warning. A
// host says nothing when a hook's program is not found.
func (e Env) Program() (program, warning string) {
	self, err := os.Executable()
	found, lookErr := exec.LookPath(programName)
	if err == nil && lookErr == nil && sameFile(self, found) {
		return programName, ""
	}
	problem := "base is not on PATH"
	if lookErr == nil {
		problem = fmt.Sprintf("the base on PATH is another program (%s)", found)
	}
	if err != nil || strings.Contains(filepath.ToSlash(self), "/go-build") {
		return programName, problem + ", and this binary is temporary: the hooks will not run it until you `go install ./cmd/base` into a folder on PATH"
	}
	self = e.stableLink(self)
	return quoteProgram(self), fmt.Sprintf("%s, so the hooks name %s in full; put its folder first on PATH, for the agent runs `base` commands too", problem, self)
}

// stableLink returns a link to the binary that an upgrade would keep, if there is one.
// A package manager keeps each version in a folder of its own.
func (e Env) stableLink(self string) string {
	var links []string
	if prefix, keg, ok := strings.Cut(self, "/Cellar/"); ok { // Homebrew's NAME/VERSION/bin/base
		name, _, _ := strings.Cut(keg, "/")
		links = []string{path.Join(prefix, "bin", path.Base(self)), path.Join(prefix, "opt", name, "bin", path.Base(self))}
	}
	if invoked, err := exec.LookPath(e.Invoked); err == nil {
		invoked, _ = filepath.Abs(invoked)
		links = append(links, invoked)
	}
	for _, link := range links {
		if sameFile(link, self) {
			return link
		}
	}
	return self
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func quoteProgram(file string) string {
	if runtime.GOOS != "windows" {
		return plain.Quote(file)
	}
	if file = filepath.ToSlash(file); strings.ContainsAny(file, shellSpecials) {
		return `"` + file + `"`
	}
	return file
}

func (h Host) command(program, hook string) string {
	if h.Name == cursor.Name {
		return program + " hook " + hook + cursorFlag
	}
	return program + " hook " + hook
}

// programOf returns the program of a command that runs one hook of base and
// nothing else. Any other command is the user's, even if it mentions base.
func programOf(command, hook, own string) (program string, ok bool) {
	program, ok = strings.CutSuffix(strings.TrimSuffix(strings.TrimSpace(command), cursorFlag), " hook "+hook)
	if !ok || program == own {
		return program, ok
	}
	name := path.Base(strings.ReplaceAll(unquote(program), `\`, "/"))
	return program, strings.TrimSuffix(strings.ToLower(name), ".exe") == programName
}

const shellSpecials = " \t\n;&|<>()`"

// unquote returns the text of one shell word, and "" for anything longer.
func unquote(word string) string {
	var text strings.Builder
	var quote rune
	for _, r := range strings.ReplaceAll(word, `'\''`, `'"'"'`) {
		switch {
		case quote == 0 && (r == '\'' || r == '"'):
			quote = r
		case quote == r:
			quote = 0
		case quote == 0 && strings.ContainsRune(shellSpecials, r):
			return ""
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

// runnable reports whether a shell would find a program as a hook names it.
func (e Env) runnable(program string) bool {
	file := os.Expand(unquote(program), e.Get)
	if rest, ok := strings.CutPrefix(file, "~/"); ok {
		file = filepath.Join(e.Home, rest)
	}
	_, err := exec.LookPath(file)
	return err == nil
}
