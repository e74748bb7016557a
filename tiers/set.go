// Package tiers finds and opens the two places where base keeps a graph: the
// workspace tier, in the nearest .base folder, and the global tier, under the
// user's home.
//
// Call [Find], then [Set.Reading] or [Set.Writing] for the tiers to use, and
// [Tier.View] or [Tier.Update] on those. [Scaffold] makes a new workspace.
//
// An error that has a next step gives it through a method Hint() string.
package tiers

import (
	"context"
	"os"

	"github.com/base/base/graph"
	internal "github.com/base/base/internal/tiers"
)

// ErrNoWorkspace refuses a write that has no workspace to go to.
var ErrNoWorkspace = internal.ErrNoWorkspace

// Set is the tiers seen from one folder; [Find] makes one. It is safe for
// concurrent use, and holds no lock between calls.
type Set internal.Handle

func (s *Set) inner() *internal.Set { return (*internal.Handle)(s).Set() }

// Find returns the tiers for dir. It runs no command, opens no store and
// creates nothing. The global tier is under $BASE_HOME, or else the home folder.
func Find(dir string) (*Set, error) {
	set, err := internal.Find(dir, home())
	if err != nil {
		return nil, err
	}
	return (*Set)(set.Handle()), nil
}

// Scaffold makes dir a workspace, with a config that names its project after
// the folder. It returns the workspace's root and whether that was not one
// already, and keeps whatever is there. The store is made by the first write.
// In a linked git worktree the root is the same place in the main checkout.
func Scaffold(dir string) (root string, created bool, err error) {
	return internal.Scaffold(dir, home())
}

func home() internal.Home {
	user, _ := os.UserHomeDir() // Find says so, if it needs one and there is none
	return internal.Home{User: user, Base: os.Getenv("BASE_HOME")}
}

// Reading returns the tiers that a read covers: the workspace, if there is one
// and globalOnly is false, and then the global tier.
func (s *Set) Reading(globalOnly bool) []*Tier {
	var tiers []*Tier
	for _, t := range s.inner().Reading(globalOnly) {
		tiers = append(tiers, (*Tier)(t))
	}
	return tiers
}

// Writing returns the tier that a write goes to. Outside a workspace it fails
// with [ErrNoWorkspace] rather than fall back to the global tier.
func (s *Set) Writing(global bool) (*Tier, error) {
	t, err := s.inner().Writing(global)
	return (*Tier)(t), err
}

// View calls fn with a read transaction on each tier of [Set.Reading], for a
// query that treats them as one dataset.
func (s *Set) View(ctx context.Context, globalOnly bool, fn func(txs ...*graph.Tx) error) error {
	return s.inner().View(ctx, globalOnly, fn)
}

// Warnings returns what the user should hear of: a store that has vanished and
// so reads as empty, the config's problems, and what using the tiers has
// brought up so far.
func (s *Set) Warnings() []string { return s.inner().Warnings() }

// Close releases the stores that were opened.
func (s *Set) Close() error { return s.inner().Close() }
