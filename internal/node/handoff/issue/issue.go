// Package issue asks GitHub's gh whether an issue is closed. Make a [Tracker]
// for each command.
package issue

import (
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"strings"
	"time"
)

// State is what is known of an issue.
type State string

// The states. Unknown is a lack of evidence, and never means closed.
const (
	Live    State = "live"
	Settled State = "settled"
	Unknown State = "unknown"
)

const timeout = 10 * time.Second

// Tracker looks up the issues of one checkout's repository, each once.
type Tracker struct {
	dir      string
	states   map[string]State
	unusable bool // gh cannot answer for any issue, so it is not asked again
}

// NewTracker returns a tracker for the repository that holds dir.
func NewTracker(dir string) *Tracker {
	return &Tracker{dir: dir, states: map[string]State{}}
}

// State returns the state of the issue with a number, given as digits.
func (t *Tracker) State(ctx context.Context, number string) State {
	if _, asked := t.states[number]; !asked {
		t.states[number] = t.ask(ctx, number)
	}
	return t.states[number]
}

func (t *Tracker) ask(ctx context.Context, number string) State {
	if t.unusable {
		return Unknown
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	gh := exec.CommandContext(ctx, "gh", "issue", "view", number, "--json", "state")
	gh.Dir, gh.WaitDelay = t.dir, time.Second
	out, err := gh.Output()
	if err != nil {
		t.unusable = ctx.Err() != nil || stopsEveryLookup(err)
		return Unknown
	}
	var reply struct {
		State string `json:"state"`
	}
	if json.Unmarshal(out, &reply) != nil {
		return Unknown
	}
	switch strings.ToUpper(reply.State) {
	case "OPEN":
		return Live
	case "CLOSED", "MERGED": // gh answers for a pull request too
		return Settled
	}
	return Unknown
}

// stopsEveryLookup tells a gh that is missing, logged out, offline or outside a
// repository from one that failed for this number alone.
func stopsEveryLookup(err error) bool {
	const needsLogin, notFound = 4, 127 // gh's exit code, and a wrapper script's
	exit, ran := errors.AsType[*exec.ExitError](err)
	if !ran || exit.ExitCode() == needsLogin || exit.ExitCode() == notFound {
		return true
	}
	complaint := strings.ToLower(string(exit.Stderr))
	for _, sign := range []string{
		"auth", "login", "logged in", "credentials", "http 401", "http 403", "rate limit", "connect", "dial tcp", "network", "offline",
		"git remote", "not a git repository", "to a repository", "default remote",
	} {
		if strings.Contains(complaint, sign) {
			return true
		}
	}
	return false
}
