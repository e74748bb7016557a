package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const timeout = 30 * time.Second

// errNo is git's exit status 1, with which its queries answer "no" or "none".
var errNo = errors.New("git found nothing")

// run returns what git printed. Settings are "key=value" and override the config.
func (r *Repo) run(ctx context.Context, settings []string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	options := []string{"--no-pager", "--work-tree", r.Root}
	safe := []string{"core.fsmonitor=", "core.hooksPath=" + os.DevNull, "log.showSignature=false", "color.ui=false"}
	for _, setting := range append(safe, settings...) {
		options = append(options, "-c", setting)
	}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Root, environment(), time.Second
	out, err := cmd.Output()
	if err == nil {
		return string(out), nil
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		switch {
		case ctx.Err() != nil:
			err = ctx.Err()
		case exit.ExitCode() == 1:
			err = errNo
		case len(exit.Stderr) > 0:
			message, _, _ := bytes.Cut(exit.Stderr, []byte("\n"))
			err = errors.New(string(message))
		}
	}
	return "", fmt.Errorf("git %s: %w", args[0], err)
}

func (r *Repo) line(ctx context.Context, args ...string) (string, error) {
	out, err := r.run(ctx, nil, args...)
	return strings.TrimSpace(out), err
}

// Environment drops the variables with which a calling git hook would point git at another repository.
func Environment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_QUARANTINE_PATH"}, name)
	})
}

// environment has an empty protocol list, which stops a partial clone's fetches.
func environment() []string {
	return append(Environment(), "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=", "LC_ALL=C")
}

// withoutFilters returns settings that switch off the content filters of the
// repository's own config, which git status would run. The user's stay on.
func (r *Repo) withoutFilters(ctx context.Context) ([]string, error) {
	out, err := r.run(ctx, nil, "config", "-z", "--show-scope", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !errors.Is(err, errNo) {
		return nil, err
	}
	var settings []string
	for fields := records(out); len(fields) >= 2; fields = fields[2:] {
		scope, key := fields[0], fields[1]
		if scope == "global" || scope == "system" {
			continue
		}
		if strings.Contains(key, "=") {
			return nil, fmt.Errorf("git status would run %q from the repository's config", key)
		}
		settings = append(settings, key+"=", key[:strings.LastIndexByte(key, '.')]+".required=false")
	}
	return settings, nil
}

// records splits the output of a command run with -z.
func records(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}
