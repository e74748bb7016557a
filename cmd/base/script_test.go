package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/base/base/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"base": func() { os.Exit(cli.Main(os.Args[1:], scriptClock)) },
	})
}

// scriptClock stands still at $NOW (RFC 3339) when a script has set it.
func scriptClock() time.Time {
	if now, err := time.Parse(time.RFC3339, os.Getenv("NOW")); err == nil {
		return now.Local()
	}
	return time.Now()
}

// scriptCommands are what scripts can use beyond testscript's own commands.
// Other test files add to it from init.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"exits": exits,
}

// TestScripts runs testdata/script, the specification of the command line. Each
// script starts in $WORK, outside any workspace, with an empty home in $WORK/home.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:           filepath.Join("testdata", "script"),
		Setup:         isolate,
		Cmds:          scriptCommands,
		UpdateScripts: os.Getenv("UPDATE_SCRIPTS") != "",
	})
}

func isolate(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, "home")
	for _, name := range []string{"HOME", "USERPROFILE", "BASE_HOME"} {
		env.Setenv(name, home)
	}
	for _, role := range []string{"AUTHOR", "COMMITTER"} {
		env.Setenv("GIT_"+role+"_NAME", "test")
		env.Setenv("GIT_"+role+"_EMAIL", "test@example.com")
	}
	env.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	env.Setenv("TZ", "UTC")
	return os.MkdirAll(home, 0o700)
}

// exits runs a program and wants one exit code: exits 2 base frobnicate
func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}
