package tiers

import (
	"slices"
	"strings"

	"github.com/base/base/internal/git"
	"github.com/base/base/internal/tiers/ops"
)

// Config is the defaults, overlaid key by key with the global base.toml and
// then the workspace's.
type Config struct {
	// Project is the default project of a new handoff or fork. In a repository
	// below the workspace's root it is that repository's name. Elsewhere, when no
	// file sets it, it is the workspace folder's name, or "" outside a workspace.
	Project   string
	Worktrees Worktrees
	Signal    SignalConfig
	Handoff   HandoffConfig
	Nexus     NexusConfig
	Session   SessionConfig
	// Problems names each value or line that could not be used, with its file.
	Problems []string

	namespace string // the original's namespace.uri
}

// Worktrees says which workspace a linked git worktree uses.
type Worktrees string

// The values of worktrees.
const (
	WorktreesShared   Worktrees = "shared"   // the main checkout's
	WorktreesSeparate Worktrees = "separate" // its own
)

// SignalConfig is the [signal] table: what a session is told when it starts.
type SignalConfig struct {
	Enabled   bool
	MaxChars  int // the characters that ordinary signals share
	HostLimit int // the bytes that the host passes on whole; 0 for no limit
	Dedup     Dedup
	Custom    []CustomSignal
}

// Dedup says who must have had an ordinary signal for it to count as delivered.
type Dedup string

// The values of signal.dedup.
const (
	DedupWorkspace Dedup = "workspace"
	DedupSession   Dedup = "session"
	DedupOff       Dedup = "off"
)

// CustomSignal is a [[signal.custom]] table: a query, and a template for the
// line that each solution gives. A workspace's replaces a global one of its name.
type CustomSignal struct {
	Name, Query, Template string
	Priority              int
	OfWorkspace           bool // it comes from the workspace's config, and not from the user's own
}

// SessionConfig is the [session] table.
type SessionConfig struct {
	Inbox bool // the hooks of a running session do anything
}

// HandoffConfig is the [handoff] table.
type HandoffConfig struct {
	// Dir holds authored documents. [Tier.HandoffDir] resolves it.
	Dir string
}

// NexusConfig is the [nexus] table: the subagents that must end with a valid
// report, and those that are only warned.
type NexusConfig struct {
	Hard, Soft []string
}

// DefaultMaxChars is the default of signal.max_chars.
const DefaultMaxChars = 2000

const defaultSignalPriority = 50

// defaultConfig returns the config that applies when no file sets anything.
func defaultConfig() Config {
	return Config{
		Worktrees: WorktreesShared,
		Signal:    SignalConfig{Enabled: true, MaxChars: DefaultMaxChars, HostLimit: 10_000, Dedup: DedupWorkspace},
		Session:   SessionConfig{Inbox: true},
		Handoff:   HandoffConfig{Dir: tierFolder + "/handoffs"},
		Nexus: NexusConfig{
			Hard: []string{"feature-stream", "coordinator"},
			Soft: strings.Fields("architect planner implementer reviewer verifier security debugger researcher doc-writer tester"),
		},
		namespace: ops.Namespace,
	}
}

// A setting is a config key and the function that checks and stores its value.
type setting struct {
	key string
	set func(value tomlValue) error
}

func (c *Config) settings() []setting {
	return []setting{
		{"project", text(&c.Project)},
		{"worktrees", oneOf(&c.Worktrees, WorktreesShared, WorktreesSeparate)},
		{"signal.enabled", boolean(&c.Signal.Enabled)},
		{"signal.max_chars", count(&c.Signal.MaxChars)},
		{"signal.host_limit", count(&c.Signal.HostLimit)},
		{"signal.dedup", oneOf(&c.Signal.Dedup, DedupWorkspace, DedupSession, DedupOff)},
		{"signal.custom", customSignals(&c.Signal.Custom)},
		{"session.inbox", boolean(&c.Session.Inbox)},
		{"handoff.dir", localPath(&c.Handoff.Dir)},
		{"nexus.hard", texts(&c.Nexus.Hard)},
		{"nexus.soft", texts(&c.Nexus.Soft)},
		{"namespace.uri", text(&c.namespace)},
	}
}

// forWorkspace returns c overlaid with the config of the workspace at root.
func (c Config) forWorkspace(root, checkout string) Config {
	global := c.Signal.Custom
	c.Problems, c.Signal.Custom = slices.Clone(c.Problems), slices.Clone(global)
	if path, err := workspaceFile(configRoot(root, checkout), configFile); err != nil {
		c.Problems = append(c.Problems, err.Error()+"; it was not read")
	} else {
		c.overlay(path)
	}
	for i, signal := range c.Signal.Custom {
		c.Signal.Custom[i].OfWorkspace = !slices.Contains(global, signal)
	}
	if c.Project == "" {
		c.Project = git.FolderName(root)
	}
	return c
}
