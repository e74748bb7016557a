package app

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/base/base/internal/host"
	"github.com/base/base/internal/text/plain"
)

// withOtherRoots is for a session with several folders open. It returns a deliver
// that starts the session in their workspaces too, and adds each one's brief.
func (a *App) withOtherRoots(ctx context.Context, p host.Payload, deliver func(string) error) func(string) error {
	if len(p.Roots) < 2 || a.Global || a.Tiers.Workspace == nil {
		return deliver
	}
	roots, c, seen := p.Roots, a.Caller, []string{a.Tiers.Workspace.Root()}
	p.Roots = nil
	for _, c.Dir = range slices.Backward(roots) {
		other, err := Open(c)
		if err != nil || other.Tiers.Workspace == nil || slices.Contains(seen, other.Tiers.Workspace.Root()) {
			continue
		}
		other.globalTold, seen = true, append(seen, other.Tiers.Workspace.Root())
		next := deliver
		deliver = func(text string) error {
			return other.StartSession(ctx, p, func(brief string) error {
				if brief != "" {
					text += plain.Inert(fmt.Sprintf("\n\nThis session has another workspace open. Run its commands as `%s …`.\n", plain.Command("base", "-C", other.Tiers.Dir))) + brief
				}
				return next(strings.TrimSpace(text))
			})
		}
	}
	return deliver
}
