package cli

import (
	"os"
	"os/exec"
	"strings"

	"github.com/base/base/internal/app"
	"github.com/base/base/internal/host"
)

// caller describes this process to the application layer, which reads no environment.
func (c *call) caller(dir string) app.Caller {
	return app.Caller{
		Dir: dir, Global: c.global, Store: c.store, Now: c.now, Log: c.log, Background: inBackground,
		SessionIDs: sessionIDs(), InHost: os.Getenv("GEMINI_CLI") != "",
		NoPacket: os.Getenv("BASE_RESTORE") == "0" || os.Getenv("SD_HANDOFF_RESTORE") == "0",
		BaseHome: os.Getenv("BASE_HOME"), Env: environment(),
		Lane: strings.TrimSpace(os.Getenv("BASE_LANE")), Agent: strings.TrimSpace(os.Getenv("BASE_AGENT")),
	}
}

func sessionIDs() (ids []string) {
	for _, name := range []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "CODEX_SESSION_ID", "GEMINI_SESSION_ID", "CURSOR_CONVERSATION_ID"} {
		if id := os.Getenv(name); id != "" {
			ids = append(ids, id)
		}
	}
	return ids
}

func environment() host.Env {
	home, _ := os.UserHomeDir() // what needs one says that there is none
	return host.Env{Home: home, Invoked: os.Args[0], Get: os.Getenv}
}

// withApp makes ready what a command asks for, and runs it. The App is closed
// by run, after the output.
func withApp(action func(*call) error) func(*call) error {
	return func(c *call) (err error) {
		if c.zoneErr != nil {
			return c.zoneErr
		}
		if err := c.expandProse(); err != nil {
			return err
		}
		if err := moveTo(c.String("cwd")); err != nil {
			return err
		}
		if !c.command.noApp {
			if c.app, err = app.Open(c.caller(".")); err != nil {
				return err
			}
		}
		return action(c)
	}
}

func inBackground(args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	child := exec.Command(self, args...)
	child.SysProcAttr = detached()
	if err := child.Start(); err != nil {
		return err
	}
	go func() { _ = child.Wait() }() // so that a server leaves no zombies
	return nil
}
